package io.tagus.be.node.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Task;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Estimates how many distinct values a scan's columns have, which Parquet does not record and a good join order needs.
 * Each file is measured once, and the files' measures are combined for whichever list a scan reads.
 */
final class DistinctValues {
    private static final int REMEMBERED_MEASURES = 200_000;
    /** Any order of joins is quick below this size, and a small file tells little about a large table. */
    private static final long LEAST_ROWS = 1000;
    /** Longer text is rarely a join key, and is costly to measure. */
    private static final int LONGEST_KEY_BYTES = 64;

    private record Key(String fileId, int fieldId) {}

    /** Of one column of one file. The least and greatest values are those of an integer column, else 0. */
    private record Measure(long rows, long distinct, long least, long greatest) {}

    private final ParquetSql parquet;
    private final Cache<Key, Measure> measures =
            Caffeine.newBuilder().maximumSize(REMEMBERED_MEASURES).build();

    DistinctValues(ParquetSql parquet) {
        this.parquet = parquet;
    }

    Map<FileColumn, Long> estimate(Task task, List<DataFile> files, List<FileColumn> columns) {
        List<DataFile> large =
                files.stream().filter(file -> file.rows() >= LEAST_ROWS).toList();
        List<FileColumn> keys =
                columns.stream().filter(column -> mayBeKey(column.type())).toList();
        measure(
                task,
                large.stream()
                        .filter(file -> keys.stream().anyMatch(column -> isUnknown(file, column)))
                        .toList(),
                keys.stream()
                        .filter(column -> large.stream().anyMatch(file -> isUnknown(file, column)))
                        .toList());
        Map<FileColumn, Long> estimates = new HashMap<>();
        for (FileColumn column : keys) {
            List<Measure> known = large.stream()
                    .map(file -> measures.getIfPresent(new Key(file.id(), column.id())))
                    .filter(Objects::nonNull)
                    .toList();
            if (!known.isEmpty()) {
                estimates.put(column, Math.max(1, combine(known, column.type())));
            }
        }
        return estimates;
    }

    /**
     * Files may share values or not. Integers cannot outnumber their range; other values are taken to be shared if they
     * repeat a lot within each file.
     */
    private static long combine(List<Measure> files, ColumnType type) {
        long sum = files.stream().mapToLong(Measure::distinct).sum();
        long rows = files.stream().mapToLong(Measure::rows).sum();
        if (type.kind().isInteger()) {
            double least = (double) files.stream().mapToLong(Measure::least).min().orElseThrow();
            double greatest = (double) files.stream().mapToLong(Measure::greatest).max().orElseThrow();
            return Math.min(Math.min(sum, rows), (long) (greatest - least + 1));
        }
        return sum * 10 < rows
                ? files.stream().mapToLong(Measure::distinct).max().orElseThrow()
                : Math.min(sum, rows);
    }

    private boolean isUnknown(DataFile file, FileColumn column) {
        return measures.getIfPresent(new Key(file.id(), column.id())) == null;
    }

    private void measure(Task task, List<DataFile> files, List<FileColumn> columns) {
        if (files.isEmpty() || columns.isEmpty()) {
            return;
        }
        String aggregates = Sql.list(
                columns,
                column -> column.type().kind().isInteger()
                        ? "approx_count_distinct(%1$s), min(%1$s), max(%1$s)".formatted(column.name())
                        : "approx_count_distinct(%s), 0, 0".formatted(column.name()));
        String sql = "SELECT %s, %s FROM %s GROUP BY 1"
                .formatted(ParquetSql.FILE, aggregates, parquet.read(files, columns));
        task.list(sql, row -> {
                    DataFile file = files.get(row.getInt(1));
                    Map<Key, Measure> ofFile = new HashMap<>();
                    for (int i = 0; i < columns.size(); i++) {
                        int first = 2 + 3 * i;
                        ofFile.put(
                                new Key(file.id(), columns.get(i).id()),
                                new Measure(
                                        file.rows(), row.getLong(first), row.getLong(first + 1), row.getLong(first + 2)));
                    }
                    return ofFile;
                })
                .forEach(measures::putAll);
    }

    private static boolean mayBeKey(ColumnType type) {
        TypeKind kind = type.kind();
        return kind.isInteger() || kind == TypeKind.DATE || (kind.isText() && type.precision() <= LONGEST_KEY_BYTES);
    }
}
