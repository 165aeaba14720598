package io.tagus.be.node.write;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.write.Fold;
import io.tagus.be.api.write.RowMerge;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Task;
import io.tagus.be.node.scan.FileColumn;
import io.tagus.be.node.scan.ScanSql;
import io.tagus.common.ErrorCode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out a {@link RowMerge}, and compacts the tombstones that it leaves. */
public final class Merger {
    private final Function<Task, ScanSql> scans;
    private final ParquetWriter writer;
    private final DeleteWriter deletes;

    public Merger(Function<Task, ScanSql> scans, ParquetWriter writer, DeleteWriter deletes) {
        this.scans = scans;
        this.writer = writer;
        this.deletes = deletes;
    }

    public RowMerge.Result merge(Task task, RowMerge request) {
        return new Run(task, request).result();
    }

    public DataFile compact(Task task, RowMerge.Tombstones request) {
        ParquetWriter.Layout layout = tombstoneLayout(request.key(), request.sequence());
        return writer.write(task, request.operationId(), latest(task, request.files(), layout), layout)
                .orElseThrow();
    }

    private static ParquetWriter.Layout tombstoneLayout(List<Field.Stored> key, Field.Stored sequence) {
        List<FileColumn> columns = Stream.concat(key.stream(), Stream.of(sequence))
                .map(FileColumn::of)
                .toList();
        return new ParquetWriter.Layout(columns, columns.subList(0, key.size()));
    }

    /** Each key of the tombstone files, with its sequence in the last file that has it. */
    private String latest(Task task, List<DataFile> files, ParquetWriter.Layout layout) {
        int width = layout.order().size();
        return "SELECT %s, arg_max_null(c%s, place) AS c%2$s FROM (%s) GROUP BY %1$s"
                .formatted(Sql.columns(width), width, scans.apply(task).columnsAndPlace(files, layout.columns()));
    }

    /** One merge. Both of its tables have the table's columns as {@code c0, c1, ...}. */
    private final class Run {
        private final Task task;
        private final RowMerge request;
        private final RowMerge.Rules rules;
        private final FoldSql folds;
        private final List<Field.Stored> fields;
        private final List<FileColumn> columns;

        /** The staged rows, each with a flag {@code deletion}. */
        private final String staged;

        /** The live rows with the staged keys, each with its {@code segment} and {@code pos}. */
        private final String live;

        Run(Task task, RowMerge request) {
            this.task = task;
            this.request = request;
            this.rules = request.rules();
            this.folds = new FoldSql(rules.table(), rules.columns(), rules.keyCount());
            this.fields = rules.columns().stream().map(RowMerge.Column::field).toList();
            this.columns = fields.stream().map(FileColumn::of).toList();
            this.staged = task.keep(stagedRows());
            this.live = task.keep(liveRows());
        }

        RowMerge.Result result() {
            long matched = task.count(live);
            long changed =
                    rules.sequence().stream().mapToLong(this::applySequence).sum();
            checkNewKeys();
            boolean combines = matched > 0
                    && rules.columns().stream().anyMatch(column -> column.fold().readsEarlier());
            String positions =
                    "SELECT segment AS c0, pos AS c1 FROM %s a SEMI JOIN %s b ON %s".formatted(live, staged, sameKey());
            return new RowMerge.Result(
                    combines || changed > 0 ? writeRows() : request.segment(),
                    matched == 0
                            ? null
                            : deletes.write(task, request.operationId(), positions)
                                    .orElse(null),
                    rules.sequence().isPresent() && request.deletedKeys() != null
                            ? writeTombstones(rules.sequence().getAsInt())
                            : null);
        }

        private String stagedRows() {
            return Stream.concat(rowsOf(request.segment(), false), rowsOf(request.deletedKeys(), true))
                    .collect(Collectors.joining(" UNION ALL "));
        }

        private Stream<String> rowsOf(@Nullable DataFile file, boolean deletion) {
            return Stream.ofNullable(file)
                    .map(one -> "SELECT *, %s AS deletion FROM (%s)"
                            .formatted(deletion, scans.apply(task).columns(List.of(one), columns)));
        }

        private String liveRows() {
            String located =
                    scans.apply(task).locatedRows(new Input.Scan(List.copyOf(fields), List.of(request.tablet())));
            return "SELECT %s, c%s AS segment, c%s AS pos FROM (%s) a SEMI JOIN %s b ON %s"
                    .formatted(all(), fields.size(), fields.size() + 1, located, staged, sameKey());
        }

        /** Returns how many staged rows it dropped or changed. */
        private long applySequence(int sequence) {
            if (rules.columns().get(sequence).fold() == Fold.RANK) {
                return dropOutranked(sequence);
            }
            // A row that gives no sequence keeps its key's, also if that key has been deleted.
            return request.tombstones().isEmpty()
                    ? 0
                    : task.change("UPDATE %s a SET c%s = b.c%s FROM (%s) b WHERE %s"
                            .formatted(
                                    staged,
                                    sequence,
                                    rules.keyCount(),
                                    latest(task, request.tombstones(), tombstones(sequence)),
                                    sameKey()));
        }

        /** Drops the staged rows whose sequence is below their key's: that of its live row, or else of its tombstone. */
        private long dropOutranked(int rank) {
            String keys = Sql.columns(rules.keyCount());
            String stored = "SELECT %s, c%s AS ranked FROM %s".formatted(keys, rank, live);
            if (!request.tombstones().isEmpty()) {
                stored += " UNION ALL SELECT a.* FROM (%s) a ANTI JOIN %s b ON %s"
                        .formatted(latest(task, request.tombstones(), tombstones(rank)), live, sameKey());
            }
            return task.change(
                    "DELETE FROM %s a USING (%s) b WHERE %s AND b.ranked IS NOT NULL AND (a.c%s IS NULL OR a.c%4$s < b.ranked)"
                            .formatted(staged, stored, sameKey(), rank));
        }

        /** A partial update's row may lack what a new row needs. */
        private void checkNewKeys() {
            if (!rules.addsKeys()) {
                refuseNewKey(
                        "true",
                        ErrorCode.INVALID,
                        "a partial update in strict mode adds no keys. Insert the whole row, or turn strict mode off.");
            }
            for (int i = rules.keyCount(); i < fields.size(); i++) {
                RowMerge.Column column = rules.columns().get(i);
                if (column.fold() == Fold.KEEP && !column.nullable()) {
                    refuseNewKey(
                            "a.c" + i + " IS NULL",
                            ErrorCode.NULL_NOT_ALLOWED,
                            "column '" + column.name() + "' has no default value and cannot be NULL. Give it a value.");
                }
            }
        }

        private void refuseNewKey(String condition, ErrorCode code, String reason) {
            String key = Sql.list(rules.keyCount(), i -> "coalesce(left(CAST(a.c" + i + " AS VARCHAR), 60), 'NULL')");
            List<String> found = task.list(
                    "SELECT concat_ws(', ', %s) FROM %s a ANTI JOIN %s b ON %s WHERE NOT a.deletion AND %s LIMIT 1"
                            .formatted(key, staged, live, sameKey(), condition),
                    row -> row.getString(1));
            if (!found.isEmpty()) {
                throw code.error(
                        "Key (%s) is not in table '%s', and %s Nothing was written.",
                        found.get(0), rules.table(), reason);
            }
        }

        private @Nullable DataFile writeRows() {
            String both = """
                    SELECT %1$s, 1 AS later FROM %2$s WHERE NOT deletion
                    UNION ALL SELECT %1$s, 0 FROM %3$s a SEMI JOIN (FROM %2$s WHERE NOT deletion) b ON %4$s
                    """.formatted(all(), staged, live, sameKey());
            ParquetWriter.Layout layout = new ParquetWriter.Layout(columns, columns.subList(0, rules.keyCount()));
            return writer.write(task, request.operationId(), folds.select(both, "later"), layout)
                    .orElse(null);
        }

        /** A deletion that gives no sequence takes that of the row which it deletes. */
        private @Nullable DataFile writeTombstones(int sequence) {
            String deleted = rules.columns().get(sequence).fold() == Fold.KEEP
                    ? "%s a SEMI JOIN (FROM %s WHERE deletion) b ON %s".formatted(live, staged, sameKey())
                    : staged + " WHERE deletion";
            String rows = "SELECT %s, c%s AS c%s FROM %s"
                    .formatted(Sql.columns(rules.keyCount()), sequence, rules.keyCount(), deleted);
            return writer.write(task, request.operationId(), rows, tombstones(sequence))
                    .orElse(null);
        }

        private ParquetWriter.Layout tombstones(int sequence) {
            return tombstoneLayout(fields.subList(0, rules.keyCount()), fields.get(sequence));
        }

        private String all() {
            return Sql.columns(fields.size());
        }

        /** Compares the rows {@code a} and {@code b}. */
        private String sameKey() {
            return Sql.sameKey(rules.keyCount(), "a", "b");
        }
    }
}
