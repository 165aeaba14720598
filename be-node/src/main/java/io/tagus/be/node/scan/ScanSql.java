package io.tagus.be.node.scan;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.Input;
import io.tagus.be.node.duck.Sql;
import io.tagus.common.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/**
 * The SELECTs that read tablets, with the columns {@code c0, c1, ...}. Whatever reads table data does so through this
 * class, so that nothing else knows how rows are laid out in files.
 */
public final class ScanSql {

    /** Where the files of a scan are read. */
    public interface Source {
        /** A FROM item like {@link ParquetSql#byName}. */
        String segments(List<DataFile> files);

        /** The same, for a scan that does not ask which file a row is from. */
        default String anySegments(List<DataFile> files) {
            return segments(files);
        }

        /** A SELECT like {@link ScanSql#positions}. */
        String positions(List<DeleteFile> deletes);
    }

    private final FileSource stored;

    /** Reads the files on this backend's disk. */
    public ScanSql(ParquetSql parquet) {
        this((FileSource) parquet);
    }

    ScanSql(FileSource stored) {
        this.stored = stored;
    }

    private Source whole(Input.Scan scan) {
        FileSource narrow = stored.narrowed(scan.tablets(), columnsOf(scan));
        return new Source() {
            @Override
            public String segments(List<DataFile> files) {
                return narrow.byName(files);
            }

            @Override
            public String positions(List<DeleteFile> deletes) {
                return new ScanSql(narrow).positions(deletes);
            }
        };
    }

    /** The columns that a scan reads of its segments. */
    static List<FileColumn> columnsOf(Input.Scan scan) {
        return columnsOf(scan.fields(), scan.writtenBy().isEmpty() ? List.of() : List.of(FileColumn.TSO));
    }

    private static List<FileColumn> columnsOf(List<Field> fields, List<FileColumn> more) {
        Map<Integer, FileColumn> columns = new TreeMap<>();
        fields.stream()
                .filter(field -> field instanceof Field.Stored || field == Field.Meta.TSO || field == Field.Meta.LSN)
                .map(FileColumn::of)
                .forEach(column -> columns.put(column.id(), column));
        more.forEach(column -> columns.put(column.id(), column));
        return List.copyOf(columns.values());
    }

    public String liveRows(Input.Scan scan) {
        return liveRows(scan, whole(scan));
    }

    public String liveRows(Input.Scan scan, Source source) {
        return live(scan, false, source);
    }

    /** The live rows, followed by two more columns: the id of each one's segment, and its position there. */
    public String locatedRows(Input.Scan scan) {
        return live(scan, true, whole(scan));
    }

    public String changes(Input.Changes changes) {
        return changes(changes, segments -> Optional.empty());
    }

    /** @param elsewhere may give a quicker FROM item for all rows of some segments, from which before-images are then taken */
    public String changes(Input.Changes changes, Function<List<DataFile>, Optional<String>> elsewhere) {
        List<TabletFiles> tablets =
                changes.ranges().stream().map(Input.ChangeRange::tablet).toList();
        List<FileColumn> columns = columnsOf(
                changes.fields(), List.of(FileColumn.TSO, FileColumn.SIGN, FileColumn.SEGMENT, FileColumn.POSITION));
        return new ChangeSql(stored.narrowed(tablets, columns), elsewhere, changes).select();
    }

    /** The (segment id, position) pairs of one delete file or more. */
    public String positions(List<DeleteFile> deletes) {
        return columns(deletes.stream().map(DeleteFile::file).toList(), FileColumn.OF_DELETES);
    }

    /** Columns of one file or more, with no regard to deletes or stamps. */
    public String columns(List<DataFile> files, List<FileColumn> columns) {
        return columns(files, columns, "");
    }

    /** The same, followed by {@code place}: where in the list each row's file is. */
    public String columnsAndPlace(List<DataFile> files, List<FileColumn> columns) {
        return columns(files, columns, ", " + ParquetSql.FILE + " AS place");
    }

    private String columns(List<DataFile> files, List<FileColumn> columns, String more) {
        return "SELECT %s%s FROM %s"
                .formatted(
                        Sql.list(columns.size(), i -> columns.get(i).name() + " AS c" + i),
                        more,
                        stored.byFieldId(files, columns));
    }

    private static String live(Input.Scan scan, boolean located, Source source) {
        Segments segments = new Segments();
        LongUnaryOperator lastTso = tabletId -> scan.writtenBy().getOrDefault(tabletId, Long.MAX_VALUE);
        scan.tablets()
                .forEach(tablet -> segments.add(
                        tablet,
                        segment -> segment.stamp() == null
                                || segment.stamp().tso() <= lastTso.applyAsLong(tablet.tabletId())));
        List<ColumnType> types =
                new ArrayList<>(scan.fields().stream().map(Field::type).toList());
        if (segments.isEmpty()) {
            if (located) {
                types.addAll(List.of(FileColumn.SEGMENT.type(), FileColumn.POSITION.type()));
            }
            return Sql.noRows(types);
        }
        List<String> values =
                new ArrayList<>(scan.fields().stream().map(segments::value).toList());
        if (located) {
            values.addAll(List.of(segments.segmentId(), ParquetSql.ROW));
        }
        List<String> conditions = new ArrayList<>();
        notDeleted(segments, scan.tablets(), source).ifPresent(conditions::add);
        if (!scan.writtenBy().isEmpty() && segments.hasMerged()) {
            conditions.add(segments.value(Field.Meta.TSO) + " <= " + segments.byTablet(lastTso));
        }
        boolean placed =
                Stream.concat(values.stream(), conditions.stream()).anyMatch(sql -> sql.contains(ParquetSql.FILE));
        return "SELECT %s FROM %s%s"
                .formatted(
                        Sql.list(values.size(), i -> values.get(i) + " AS c" + i),
                        placed ? source.segments(segments.files()) : source.anySegments(segments.files()),
                        conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
    }

    /** NOT IN stays a filter on the scan. An anti join would take part in join ordering, and ruin it. */
    private static Optional<String> notDeleted(Segments segments, List<TabletFiles> tablets, Source source) {
        List<DeleteFile> deletes = tablets.stream()
                .flatMap(tablet -> tablet.deletes().stream())
                .filter(delete -> delete.segmentIds().stream().anyMatch(segments::contains))
                .toList();
        if (deletes.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("%s NOT IN (SELECT %s FROM (%s) gone JOIN %s ON gone.c0 = listed_id)"
                .formatted(
                        ParquetSql.address(ParquetSql.FILE, ParquetSql.ROW),
                        ParquetSql.address("listed_at", "gone.c1"),
                        source.positions(deletes),
                        segments.places()));
    }
}
