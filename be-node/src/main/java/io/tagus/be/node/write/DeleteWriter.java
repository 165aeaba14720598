package io.tagus.be.node.write;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.write.Compaction;
import io.tagus.be.api.write.KeyLookup;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Task;
import io.tagus.be.node.scan.FileColumn;
import io.tagus.be.node.scan.ScanSql;
import io.tagus.common.ErrorCode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Writes delete files. */
public final class DeleteWriter {
    /** So many positions are written from the text of a statement. */
    static final int FEW_ROWS = 256;

    private static final ParquetWriter.Layout LAYOUT =
            new ParquetWriter.Layout(FileColumn.OF_DELETES, FileColumn.OF_DELETES);
    private static final List<Field> IDENTITY = List.of(Field.Meta.TSO, Field.Meta.LSN);

    /** Where a row is. */
    record Position(String segmentId, long row) {}

    private final Function<Task, ScanSql> scans;
    private final ParquetWriter writer;

    public DeleteWriter(Function<Task, ScanSql> scans, ParquetWriter writer) {
        this.scans = scans;
        this.writer = writer;
    }

    /** Writes the positions of the live rows that have the probes' keys. */
    public Optional<WrittenDeletes> resolve(Task task, KeyLookup lookup) {
        if (lookup.probes().isEmpty() || lookup.tablet().segments().isEmpty()) {
            return Optional.empty();
        }
        int width = lookup.key().size();
        String positions = "SELECT live.c%s AS c0, live.c%s AS c1 FROM (%s) live SEMI JOIN (%s) probe ON %s"
                .formatted(
                        width,
                        width + 1,
                        scans.apply(task).locatedRows(new Input.Scan(lookup.key(), List.of(lookup.tablet()))),
                        scans.apply(task)
                                .columns(
                                        lookup.probes(),
                                        lookup.key().stream()
                                                .map(FileColumn::of)
                                                .toList()),
                        Sql.sameKey(width, "live", "probe"));
        if (lookup.probes().stream().mapToLong(DataFile::rows).sum() > FEW_ROWS) {
            return write(task, lookup.operationId(), positions);
        }
        List<Position> found = task.list(positions, row -> new Position(row.getString(1), row.getLong(2)));
        return found.isEmpty() ? Optional.empty() : Optional.of(writeFew(task, lookup.operationId(), found));
    }

    /** Like {@link #write}, without the temporary table and the sort, which cost more than a small file. */
    WrittenDeletes writeFew(Task task, String operationId, List<Position> positions) {
        List<Position> sorted = positions.stream()
                .distinct()
                .sorted(Comparator.comparing(Position::segmentId).thenComparingLong(Position::row))
                .toList();
        String rows = "(SELECT c0, CAST(c1 AS BIGINT) AS c1 FROM (VALUES %s) _rows(c0, c1))"
                .formatted(Sql.list(sorted, at -> "(%s, %s)".formatted(DuckDbSql.text(at.segmentId()), at.row())));
        return new WrittenDeletes(
                writer.writeUnsorted(task, operationId, rows, LAYOUT),
                sorted.stream().map(Position::segmentId).distinct().toList());
    }

    /** Follows each deleted row from a replaced segment to the merged one, by its (TSO, LSN). */
    public WrittenDeletes remap(Task task, Compaction.Remap request) {
        String positions = """
                WITH gone AS (%s)
                SELECT merged.c2 AS c0, merged.c3 AS c1
                FROM gone JOIN (%s) replaced ON replaced.c2 = gone.c0 AND replaced.c3 = gone.c1
                    JOIN (%s) merged ON merged.c0 = replaced.c0 AND merged.c1 = replaced.c1
                UNION ALL SELECT c0, c1 FROM gone WHERE %s
                """.formatted(
                        scans.apply(task).positions(List.of(request.deletes())),
                        identities(
                                task,
                                request.replaced().stream()
                                        .filter(segment -> request.deletes()
                                                .segmentIds()
                                                .contains(segment.file().id()))
                                        .toList()),
                        identities(task, List.of(request.merged())),
                        "NOT " + pointsInto(request.replaced()));
        return write(task, request.operationId(), positions)
                .filter(written ->
                        written.file().rows() == request.deletes().file().rows())
                .orElseThrow(() -> ErrorCode.INTERNAL.error(
                        "Delete file %s names rows that merged segment %s lacks",
                        request.deletes().file().id(), request.merged().file().id()));
    }

    /** Writes the (segment id, position) pairs that a SELECT yields as {@code c0, c1}, unless there are none. */
    Optional<WrittenDeletes> write(Task task, String operationId, String positions) {
        String table = task.keep(positions);
        List<Position> first =
                task.first(FEW_ROWS + 1, "FROM " + table, row -> new Position(row.getString(1), row.getLong(2)));
        if (first.size() <= FEW_ROWS) {
            return first.isEmpty() ? Optional.empty() : Optional.of(writeFew(task, operationId, first));
        }
        List<String> segmentIds =
                task.list("SELECT DISTINCT c0 FROM " + table + " ORDER BY c0", row -> row.getString(1));
        return writer.write(task, operationId, "FROM " + table, LAYOUT)
                .map(file -> new WrittenDeletes(file, segmentIds));
    }

    /** Whether the position in {@code c0, c1} is in one of the segments. */
    static String pointsInto(List<SegmentFile> segments) {
        return segments.isEmpty()
                ? "false"
                : "(c0 IN ("
                        + Sql.list(
                                segments,
                                segment -> DuckDbSql.text(segment.file().id())) + "))";
    }

    private String identities(Task task, List<SegmentFile> segments) {
        return scans.apply(task)
                .locatedRows(new Input.Scan(IDENTITY, List.of(new TabletFiles(0, segments, List.of(), List.of()))));
    }
}
