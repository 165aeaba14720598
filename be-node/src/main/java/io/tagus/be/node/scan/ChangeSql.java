package io.tagus.be.node.scan;

import io.tagus.be.api.file.ChangeFile;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.Stamp;
import io.tagus.be.api.query.Input;
import io.tagus.be.node.duck.Sql;
import io.tagus.common.ErrorCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SELECT for the changes in some TSO ranges. It opens only the files that a range reaches. */
final class ChangeSql {
    /** Narrowing by position pays when at most one row in this many is wanted. */
    private static final int SPARSE = 8;

    private final FileSource parquet;
    private final Function<List<DataFile>, Optional<String>> elsewhere;
    private final List<Field> fields;
    private final List<Input.ChangeRange> ranges;

    ChangeSql(FileSource parquet, Function<List<DataFile>, Optional<String>> elsewhere, Input.Changes changes) {
        this.elsewhere = elsewhere;
        this.parquet = parquet;
        this.fields = changes.fields();
        this.ranges = changes.ranges();
    }

    String select() {
        List<String> parts = Stream.of(written(), deleted(), folded())
                .flatMap(Optional::stream)
                .toList();
        return parts.isEmpty()
                ? Sql.noRows(fields.stream().map(Field::type).toList())
                : String.join(" UNION ALL ", parts);
    }

    /** Every row of the segments that were committed in a range. */
    private Optional<String> written() {
        Segments segments = new Segments();
        ranges.forEach(range -> segments.add(range.tablet(), segment -> covers(range, segment.stamp())));
        if (segments.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(project(segments::value) + parquet.byName(segments.files()));
    }

    /** The before-images: the rows at which the delete files that were committed in a range point. */
    private Optional<String> deleted() {
        List<DataFile> deletes = new ArrayList<>();
        List<Stamp> stamps = new ArrayList<>();
        List<Long> tabletIds = new ArrayList<>();
        Segments segments = new Segments();
        for (Input.ChangeRange range : ranges) {
            Set<String> targets = new HashSet<>();
            for (DeleteFile delete : range.tablet().deletes()) {
                Stamp stamp = delete.stamp();
                if (stamp != null && covers(range, stamp)) {
                    deletes.add(delete.file());
                    stamps.add(stamp);
                    tabletIds.add(range.tablet().tabletId());
                    targets.addAll(delete.segmentIds());
                }
            }
            segments.add(
                    range.tablet(), segment -> targets.contains(segment.file().id()));
            if (!targets.stream().allMatch(segments::contains)) {
                throw ErrorCode.INTERNAL.error(
                        "Tablet %s has a delete file that points into a segment which it lacks",
                        range.tablet().tabletId());
            }
        }
        if (segments.isEmpty()) {
            return Optional.empty();
        }
        String positions =
                "SELECT %s AS gone_id, %s AS gone_at, %s AS gone_tso, %s AS gone_lsn, %s AS gone_tablet FROM %s"
                        .formatted(
                                FileColumn.SEGMENT.name(),
                                FileColumn.POSITION.name(),
                                byFile(stamps, Stamp::tso),
                                byFile(stamps, Segments::firstLsn),
                                ParquetSql.byFile(tabletIds),
                                parquet.byName(deletes));
        return Optional.of(
                fields.stream().allMatch(Field.Meta.class::isInstance)
                        ? project(field -> beforeImage(field, segments)) + "(" + positions + ")"
                        : rowsAt(positions, rows(deletes), segments));
    }

    /**
     * DuckDB hands a scan a Bloom filter only from a join on one plain column, so the rows are first narrowed by their
     * position alone: that skips row groups, and decodes only rows that may match. It takes the result for a share of
     * the segments, until the LIMIT, which cuts nothing, tells it the exact count.
     */
    private String rowsAt(String positions, long count, Segments segments) {
        String narrowed = count * SPARSE > rows(segments.files())
                ? ""
                : " WHERE %s IN (SELECT gone_at FROM gone)".formatted(ParquetSql.ROW);
        String all = elsewhere
                .apply(segments.files())
                .map(rows -> "SELECT * FROM " + rows)
                .orElseGet(() ->
                        "SELECT *, file_index, %s FROM %s".formatted(ParquetSql.ROW, parquet.byName(segments.files())));
        return "(WITH gone AS NOT MATERIALIZED (%s) %s(%s) JOIN (SELECT * FROM gone JOIN %s ON gone_id = listed_id) ON %s = %s LIMIT %s)"
                .formatted(
                        positions,
                        project(field -> beforeImage(field, segments)),
                        all + narrowed,
                        segments.places(),
                        ParquetSql.address(ParquetSql.FILE, ParquetSql.ROW),
                        ParquetSql.address("listed_at", "gone_at"),
                        count);
    }

    private static long rows(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::rows).sum();
    }

    private static String beforeImage(Field field, Segments segments) {
        if (field instanceof Field.Meta meta) {
            return switch (meta) {
                case TABLET_ID -> "gone_tablet";
                case TSO -> "gone_tso";
                case LSN -> "gone_lsn";
                case SIGN -> "CAST(-1 AS BIGINT)";
                case ROW_GROUP ->
                    ParquetSql.address(
                            "CAST(list_position(%s, gone_id) AS BIGINT)".formatted(segments.idList()),
                            "gone_at // " + Field.Meta.ROW_GROUP_ROWS);
            };
        }
        return segments.value(field);
    }

    /** The rows of change files. A range may take only part of a file. */
    private Optional<String> folded() {
        Segments files = new Segments();
        List<Input.ChangeRange> rangeOfFile = new ArrayList<>();
        for (Input.ChangeRange range : ranges) {
            for (ChangeFile changes : range.tablet().changes()) {
                if (changes.lastTso() > range.afterTso() && changes.firstTso() <= range.throughTso()) {
                    files.add(range.tablet().tabletId(), new SegmentFile(changes.file(), null, changes.lastFieldId()));
                    rangeOfFile.add(range);
                }
            }
        }
        if (files.isEmpty()) {
            return Optional.empty();
        }
        // Row groups are skipped only by a bound that is the same for all files.
        long earliest = rangeOfFile.stream()
                .mapToLong(Input.ChangeRange::afterTso)
                .min()
                .orElseThrow();
        return Optional.of(project(field -> field == Field.Meta.SIGN ? FileColumn.SIGN.name() : files.value(field))
                + "%s WHERE %s > %s AND %2$s > %s AND %2$s <= %s"
                        .formatted(
                                parquet.byName(files.files()),
                                FileColumn.TSO.name(),
                                earliest,
                                byFile(rangeOfFile, Input.ChangeRange::afterTso),
                                byFile(rangeOfFile, Input.ChangeRange::throughTso)));
    }

    private String project(Function<Field, String> value) {
        return "SELECT " + Sql.list(fields.size(), i -> value.apply(fields.get(i)) + " AS c" + i) + " FROM ";
    }

    private static <T> String byFile(List<T> ofFile, ToLongFunction<T> number) {
        return ParquetSql.byFile(ofFile.stream().map(number::applyAsLong).toList());
    }

    private static boolean covers(Input.ChangeRange range, @Nullable Stamp stamp) {
        return stamp != null && stamp.tso() > range.afterTso() && stamp.tso() <= range.throughTso();
    }
}
