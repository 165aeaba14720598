package io.tagus.be.node.write;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.write.Routing;
import io.tagus.be.api.write.RowDeletion;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.api.write.Staged;
import io.tagus.be.api.write.Tally;
import io.tagus.be.node.duck.Task;
import io.tagus.be.node.query.Fragments;
import io.tagus.be.node.scan.FileColumn;
import io.tagus.be.node.text.RecordCounts;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Evaluates a write's rows into files. The rows never pass through the Java heap, and DuckDB spills its sort. */
public final class Stager {
    private final Fragments fragments;
    private final ParquetWriter writer;
    private final Replacements replacements;
    private final RandomGenerator random;

    public Stager(Fragments fragments, ParquetWriter writer, RandomGenerator random) {
        this.replacements = new Replacements(fragments::files, new DeleteWriter(fragments::files, writer));
        this.fragments = fragments;
        this.writer = writer;
        this.random = random;
    }

    public Staged stage(Task task, StageRequest request) {
        RecordCounts counts = new RecordCounts(request.maxFilterRatio().isPresent());
        try {
            return stageCounting(task, request, counts);
        } catch (TagusException e) {
            boolean badRecord = request.recordNumber().isPresent()
                    && e.code().kind() == ErrorCode.Kind.USER
                    && e.code() != ErrorCode.INTERRUPTED;
            throw badRecord ? e.code().causedBy(e, "%s", counts.advised(e.getMessage())) : e;
        }
    }

    private Staged stageCounting(Task task, StageRequest request, RecordCounts counts) {
        String rows = LenientRows.of(request, fragments.select(task, request.rows(), counts));
        CountedRows source = CountedRows.of(task, request, rows);
        Staged staged = request.maxFilterRatio().isEmpty()
                ? stageAll(task, request, source.select(), counts)
                : stageSound(task, request, source.select(), counts);
        return new Staged(staged.rows(), staged.tablets(), staged.tally(), source.numbers(), staged.unrouted());
    }

    /** Fails at the first bad row. */
    private Staged stageAll(Task task, StageRequest request, String source, RecordCounts counts) {
        StageSql sql = new StageSql(request);
        String rows = sql.select(source, firstRandomBucket());
        if (request.routing().growth() != null) {
            String routed = task.keep(rows);
            Optional<Staged> wanting = wantingPartitions(task, request, sql, routed);
            if (wanting.isPresent()) {
                return wanting.get();
            }
            rows = "FROM " + routed;
        }
        Staged staged = stage(task, request, sql, rows);
        return request.recordNumber().isEmpty()
                ? staged
                : new Staged(staged.rows(), staged.tablets(), counts.tally(staged.rows()));
    }

    /** Counts the bad rows, and leaves them out. */
    private Staged stageSound(Task task, StageRequest request, String source, RecordCounts counts) {
        StageSql sql = new StageSql(request);
        String checked = task.keep(sql.checked(source));
        reject(task, checked, counts);
        String routed = task.keep(sql.routed(checked, firstRandomBucket()));
        long converted = task.count(routed);
        task.run("DROP TABLE " + checked);
        Optional<Staged> wanting = wantingPartitions(task, request, sql, routed);
        Tally tally = counts.tally(wanting.isPresent() ? converted : converted - reject(task, routed, counts));
        if (tally.exceeds(request.maxFilterRatio().orElseThrow())) {
            return new Staged(0, List.of(), tally);
        }
        return wanting.orElseGet(() -> {
            Staged staged =
                    stage(task, request, sql, "SELECT * EXCLUDE (fault) FROM " + routed + " WHERE fault IS NULL");
            return new Staged(staged.rows(), staged.tablets(), tally);
        });
    }

    private int firstRandomBucket() {
        return random.nextInt(1 << 20);
    }

    private static Optional<Staged> wantingPartitions(Task task, StageRequest request, StageSql sql, String routed) {
        Routing.Growth growth = request.routing().growth();
        if (growth == null) {
            return Optional.empty();
        }
        List<List<@Nullable String>> tuples = task.list(sql.unrouted(routed, growth), row -> {
            List<@Nullable String> tuple = new ArrayList<>();
            for (int i = 1; i <= request.routing().partitionColumns().size(); i++) {
                tuple.add(row.getString(i));
            }
            return tuple;
        });
        return tuples.isEmpty()
                ? Optional.empty()
                : Optional.of(new Staged(0, List.of(), Tally.NONE, Staged.Numbers.NONE, tuples));
    }

    /** Notes the table's rows that have a fault, and returns how many they are. */
    private static long reject(Task task, String table, RecordCounts counts) {
        String faulty = table + " WHERE fault IS NOT NULL";
        long count = task.count(faulty);
        counts.rejected(
                count,
                task.list(
                        "SELECT %s, fault FROM %s ORDER BY 1 LIMIT %s"
                                .formatted(StageSql.RECORD, faulty, Tally.MOST_REASONS),
                        row -> Map.entry(row.getLong(1), row.getString(2))));
        return count;
    }

    private Staged stage(Task task, StageRequest request, StageSql sql, String rows) {
        if (!request.unique() && !isMadeOfOneRow(request)) {
            SortedMap<Long, DataFile> files = write(task, request, rows);
            return new Staged(rowCount(files.values()), byTablet(files, sql));
        }
        // The table numbers the rows in the fragment's order, and counts them before duplicates are dropped.
        String table = task.keep(rows);
        List<TabletFiles> replaced = request.replaced();
        if (replaced == null) {
            long[] totals = task.list("SELECT count(*), min(%s) FROM %s".formatted(ParquetWriter.SLOT, table), row ->
                            new long[] {row.getLong(1), row.getLong(2)})
                    .get(0);
            OptionalLong onlySlot = totals[0] == 1 ? OptionalLong.of(totals[1]) : OptionalLong.empty();
            return new Staged(totals[0], writeKept(task, request, sql, table, onlySlot));
        }
        Replacements.Difference difference = replacements.compare(task, request, replaced, sql, table);
        List<Staged.Tablet> tablets = replacements.write(
                task,
                request,
                difference,
                () -> writeKept(task, request, sql, difference.table(), difference.onlySlot()));
        return new Staged(
                rowCount(tablets.stream()
                        .flatMap(tablet -> Stream.ofNullable(tablet.segment()))
                        .toList()),
                tablets);
    }

    private List<Staged.Tablet> writeKept(
            Task task, StageRequest request, StageSql sql, String table, OptionalLong onlySlot) {
        if (onlySlot.isPresent()) {
            // For one row, setting up the sort and the split costs more than the file.
            DataFile file = writer.writeUnsorted(task, request.operationId(), table, layout(request));
            return byTablet(new TreeMap<>(Map.of(onlySlot.getAsLong(), file)), sql);
        }
        String order = request.recordNumber().isPresent() ? StageSql.RECORD : "rowid";
        FoldSql folds = FoldSql.of(request);
        if (request.deleteSign().isPresent()
                && folds.deletionsUndone(table, order)
                        .filter(check -> !task.list(check, row -> true).isEmpty())
                        .isPresent()) {
            throw ErrorCode.UNSUPPORTED.error(
                    "Deleting a key of table '%s' and then updating part of it, in one write, is not supported. Nothing was written. Use two writes.",
                    request.table());
        }
        String kept = request.unique() ? folds.ofStatement(table, order) : "FROM " + table;
        return byTablet(write(task, request, kept), sql);
    }

    public Staged stageDeletion(Task task, RowDeletion request) {
        String rows = "SELECT tso AS c0, lsn AS c1, tablet AS %s FROM (%s) _rows(tablet, tso, lsn)"
                .formatted(ParquetWriter.SLOT, fragments.select(task, request.rows()));
        List<FileColumn> identity = List.of(FileColumn.TSO, FileColumn.LSN);
        SortedMap<Long, DataFile> files =
                writer.writeBySlot(task, request.operationId(), rows, new ParquetWriter.Layout(identity, identity));
        return new Staged(
                rowCount(files.values()),
                files.entrySet().stream()
                        .map(file -> new Staged.Tablet(file.getKey(), null, file.getValue()))
                        .toList());
    }

    private SortedMap<Long, DataFile> write(Task task, StageRequest request, String rows) {
        return writer.writeBySlot(task, request.operationId(), rows, layout(request));
    }

    private static ParquetWriter.Layout layout(StageRequest request) {
        List<FileColumn> columns = request.columns().stream()
                .map(column -> FileColumn.of(column.field()))
                .toList();
        return new ParquetWriter.Layout(columns, columns.subList(0, request.keyCount()));
    }

    /** Such a write most likely gives one row, so it is worth counting its rows first. */
    private static boolean isMadeOfOneRow(StageRequest request) {
        Collection<Input> inputs = request.rows().inputs().values();
        return inputs.size() == 1
                && inputs.iterator().next() instanceof Input.Rows given
                && given.rows().size() == 1;
    }

    private static List<Staged.Tablet> byTablet(SortedMap<Long, DataFile> files, StageSql sql) {
        Map<Long, Staged.Tablet> tablets = new TreeMap<>();
        // In slot order, a tablet's rows come before its deletions.
        files.forEach((slot, file) -> {
            long id = sql.tabletId(slot);
            Staged.Tablet soFar = tablets.getOrDefault(id, new Staged.Tablet(id, null, null));
            tablets.put(
                    id,
                    StageSql.holdsDeletions(slot)
                            ? new Staged.Tablet(id, soFar.segment(), file)
                            : new Staged.Tablet(id, file, null));
        });
        return List.copyOf(tablets.values());
    }

    private static long rowCount(Collection<DataFile> files) {
        return files.stream().mapToLong(DataFile::rows).sum();
    }
}
