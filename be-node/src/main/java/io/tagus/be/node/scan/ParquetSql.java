package io.tagus.be.node.scan;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.store.FileStore;
import io.tagus.common.type.ValueText;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** The FROM item that reads stored files. It is always one list: a UNION ALL of files is three times slower. */
public final class ParquetSql {
    /** The place in the list of the file that a row is from, from 0. */
    static final String FILE = "CAST(file_index AS BIGINT)";
    /** The place of a row in its file, from 0. */
    static final String ROW = "file_row_number";

    private final FileStore store;
    private final AtomicLong scanned = new AtomicLong();

    public ParquetSql(FileStore store) {
        this.store = store;
    }

    /** Reads one file or more. */
    public String read(List<DataFile> files, List<FileColumn> columns) {
        return read(files, columns, Map.of());
    }

    /** Reads one file or more, and tells the optimizer how many rows and distinct values they hold. */
    String read(List<DataFile> files, List<FileColumn> columns, Map<FileColumn, Long> distinctValues) {
        scanned.addAndGet(files.size());
        String statistics = columns.stream()
                .filter(distinctValues::containsKey)
                .map(column -> "'%s': MAP {'distinct_count': %s}".formatted(column.name(), distinctValues.get(column)))
                .collect(Collectors.joining(", "));
        return "read_parquet([%s], schema = MAP {%s}, hive_partitioning = false, explicit_cardinality = %s%s)"
                .formatted(
                        Sql.list(files, file -> Sql.path(store.locate(file))),
                        Sql.list(columns, ParquetSql::definition),
                        files.stream().mapToLong(DataFile::rows).sum(),
                        statistics.isEmpty() ? "" : ", column_statistics = MAP {" + statistics + "}");
    }

    public long filesScanned() {
        return scanned.get();
    }

    /** An expression that yields, for each row, the number given for its file. */
    static String byFile(List<Long> numbers) {
        if (numbers.stream().distinct().count() == 1) {
            return "CAST(" + numbers.get(0) + " AS BIGINT)";
        }
        return "CAST([" + Sql.list(numbers, String::valueOf) + "] AS BIGINT[])[" + FILE + " + 1]";
    }

    private static String definition(FileColumn column) {
        Object missing = column.missing();
        return "%s: {name: '%s', type: '%s', default_value: %s}"
                .formatted(
                        column.id(),
                        column.name(),
                        DuckDbSql.type(column.type()),
                        missing == null ? "NULL" : DuckDbSql.text(ValueText.of(missing)));
    }
}
