package io.tagus.be.node.write;

import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.api.write.Staged;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Task;
import io.tagus.be.node.scan.ScanSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compares rows that are to be all of some tablets' with those that the tablets have. The comparison also shows where the
 * old rows are, which saves the commit its lookup.
 */
record Replacements(Function<Task, ScanSql> scans, DeleteWriter deletes) {
    /**
     * The rows to write, and the keys to delete.
     *
     * @param table has them as routed rows
     * @param onlySlot that of its row, if it has just one
     * @param old by tablet id, the rows that they replace; empty if there are too many to list
     */
    record Difference(String table, OptionalLong onlySlot, Map<Long, List<DeleteWriter.Position>> old) {}

    private record Listed(long slot, DeleteWriter.@Nullable Position old) {}

    /** @param table of routed rows */
    Difference compare(Task task, StageRequest request, List<TabletFiles> replaced, StageSql sql, String table) {
        String differing = task.keep(differing(task, request, replaced, sql, table));
        List<Listed> listed = task.first(
                DeleteWriter.FEW_ROWS + 1,
                "SELECT %s, segment, pos FROM %s".formatted(ParquetWriter.SLOT, differing),
                row -> new Listed(
                        row.getLong(1),
                        row.getString(2) == null ? null : new DeleteWriter.Position(row.getString(2), row.getLong(3))));
        Map<Long, List<DeleteWriter.Position>> old = new TreeMap<>();
        for (Listed row : listed) {
            if (row.old() != null && listed.size() <= DeleteWriter.FEW_ROWS) {
                old.computeIfAbsent(sql.tabletId(row.slot()), id -> new ArrayList<>())
                        .add(row.old());
            }
        }
        return new Difference(
                differing, listed.size() == 1 ? OptionalLong.of(listed.get(0).slot()) : OptionalLong.empty(), old);
    }

    /** Writes the delete files on a connection of their own, while {@code write} makes the segments and key files. */
    List<Staged.Tablet> write(
            Task task, StageRequest request, Difference difference, Supplier<List<Staged.Tablet>> write) {
        Map<Long, WrittenDeletes> found = new HashMap<>();
        CompletableFuture<Boolean> aside = task.aside(other -> {
            difference.old().forEach((id, old) -> found.put(id, deletes.writeFew(other, request.operationId(), old)));
            return true;
        });
        List<Staged.Tablet> tablets;
        try {
            tablets = write.get();
        } finally {
            // Without a delete file, the commit looks the keys up and reports whatever is still wrong.
            aside.exceptionally(failure -> false).join();
        }
        return tablets.stream()
                .map(tablet -> new Staged.Tablet(
                        tablet.tabletId(), tablet.segment(), tablet.deletedKeys(), found.get(tablet.tabletId())))
                .toList();
    }

    private String differing(Task task, StageRequest request, List<TabletFiles> replaced, StageSql sql, String table) {
        List<Field> fields = new ArrayList<>();
        request.columns().forEach(column -> fields.add(column.field()));
        int width = fields.size();
        fields.add(Field.Meta.TABLET_ID);
        String values = Sql.list(
                width,
                i -> (i < request.keyCount() ? "coalesce(fresh.c%s, held.c%1$s) AS c%1$s" : "fresh.c%s").formatted(i));
        return """
                SELECT %1$s, coalesce(fresh.%2$s, %3$s + 1) AS %2$s, held.c%4$s AS segment, held.c%5$s AS pos
                FROM %6$s fresh FULL JOIN (%7$s) held ON %8$s
                WHERE fresh.%2$s IS NULL OR held.c%5$s IS NULL OR NOT (%9$s)
                """.formatted(
                        values,
                        ParquetWriter.SLOT,
                        sql.slotOf("held.c" + width),
                        width + 1,
                        width + 2,
                        table,
                        scans.apply(task).locatedRows(new Input.Scan(fields, replaced)),
                        Sql.sameKey(request.keyCount(), "fresh", "held"),
                        Sql.sameKey(width, "fresh", "held"));
    }
}
