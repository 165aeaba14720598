package io.tagus.be.node.scan;

import io.tagus.be.api.file.ChangeFile;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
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
    private final ParquetSql parquet;
    private final List<Field> fields;
    private final List<Input.ChangeRange> ranges;

    ChangeSql(ParquetSql parquet, Input.Changes changes) {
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
        Segments segments = new Segments();
        for (Input.ChangeRange range : ranges) {
            Set<String> targets = new HashSet<>();
            for (DeleteFile delete : range.tablet().deletes()) {
                Stamp stamp = delete.stamp();
                if (stamp != null && covers(range, stamp)) {
                    deletes.add(delete.file());
                    stamps.add(stamp);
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
        String positions = "SELECT %s AS gone_id, %s AS gone_at, %s AS gone_tso, %s AS gone_lsn FROM %s"
                .formatted(
                        FileColumn.SEGMENT.name(),
                        FileColumn.POSITION.name(),
                        byFile(stamps, Stamp::tso),
                        byFile(stamps, Segments::firstLsn),
                        parquet.byFieldId(deletes, List.of(FileColumn.SEGMENT, FileColumn.POSITION)));
        return Optional.of(project(field -> beforeImage(field, segments))
                + "%s JOIN (SELECT * FROM (%s) JOIN %s ON gone_id = listed_id) ON %s = listed_at AND %s = gone_at"
                        .formatted(
                                parquet.byName(segments.files()),
                                positions,
                                segments.places(),
                                ParquetSql.FILE,
                                ParquetSql.ROW));
    }

    private static String beforeImage(Field field, Segments segments) {
        if (field instanceof Field.Meta meta) {
            return switch (meta) {
                case TABLET_ID -> segments.value(field);
                case TSO -> "gone_tso";
                case LSN -> "gone_lsn";
                case SIGN -> "CAST(-1 AS BIGINT)";
            };
        }
        return segments.value(field);
    }

    /** The rows of change files. A range may take only part of a file. */
    private Optional<String> folded() {
        List<DataFile> files = new ArrayList<>();
        List<Input.ChangeRange> rangeOfFile = new ArrayList<>();
        for (Input.ChangeRange range : ranges) {
            for (ChangeFile changes : range.tablet().changes()) {
                if (changes.lastTso() > range.afterTso() && changes.firstTso() <= range.throughTso()) {
                    files.add(changes.file());
                    rangeOfFile.add(range);
                }
            }
        }
        if (files.isEmpty()) {
            return Optional.empty();
        }
        List<FileColumn> columns = Stream.concat(fields.stream(), Stream.of(Field.Meta.TSO))
                .filter(field -> field != Field.Meta.TABLET_ID)
                .map(FileColumn::of)
                .distinct()
                .toList();
        String tabletId = byFile(rangeOfFile, range -> range.tablet().tabletId());
        return Optional.of(project(field -> field == Field.Meta.TABLET_ID
                        ? tabletId
                        : FileColumn.of(field).name())
                + "%s WHERE %s > %s AND %2$s <= %s"
                        .formatted(
                                parquet.byFieldId(files, columns),
                                FileColumn.TSO.name(),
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
