package io.tagus.be.node.scan;

import io.tagus.be.api.query.ColumnFilter;
import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.api.repository.ObjectKeys;
import io.tagus.be.node.cache.BlockCache;
import io.tagus.be.node.cache.Layout;
import io.tagus.be.node.cache.Lease;
import io.tagus.be.node.cache.Patience;
import io.tagus.be.node.cache.Slice;
import io.tagus.be.node.duck.Task;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads what the cache cannot hold at once. The rows go into a temporary table, which spills like any other work of a
 * query, one part at a time while the next is fetched. No part is held while the query waits for its client.
 */
final class Overflow {
    private static final long MOST_BYTES_PER_PART = 32L << 20;

    /** Row groups of one file: in one part, or in one for each column if the cache is too small for that. */
    private record Batch(int file, List<Need> parts) {}

    private final Task task;
    private final ParquetSql parquet;
    private final BlockCache cache;
    private final Executor background;
    private final Patience patience;
    private final Deque<Need> unasked = new ArrayDeque<>();
    private @Nullable CompletableFuture<Lease> next;

    Overflow(Task task, ParquetSql parquet, BlockCache cache, Executor background) {
        this.task = task;
        this.parquet = parquet;
        this.cache = cache;
        this.background = background;
        this.patience = new Patience(task::checkCancelled);
    }

    /** Returns the table's name. It has the columns, each row's place in the list of files, and its position there. */
    @SuppressWarnings("FutureReturnValueIgnored")
    String load(List<Need> needs, List<FileColumn> columns, List<ColumnFilter> filters) {
        String table = task.newTableName();
        task.run("CREATE TEMP TABLE %s (%s BIGINT, %s BIGINT%s)"
                .formatted(
                        table,
                        ParquetSql.FILE_COLUMN,
                        ParquetSql.ROW,
                        columns.stream()
                                .map(column -> ", " + column.name() + " " + DuckDbSql.type(column.type()))
                                .collect(Collectors.joining())));
        List<Batch> batches = batches(needs);
        batches.forEach(batch -> unasked.addAll(batch.parts()));
        try {
            askForNext();
            batches.forEach(batch -> insert(table, batch, filters));
        } finally {
            if (next != null) {
                next.thenAccept(Lease::close);
            }
        }
        return table;
    }

    private List<Batch> batches(List<Need> needs) {
        long mostBytes = Math.min(cache.briefRoom() / 2, MOST_BYTES_PER_PART);
        List<Batch> batches = new ArrayList<>();
        for (int file = 0; file < needs.size(); file++) {
            Need need = needs.get(file);
            for (Slice slice : need.layout().split(need.slice(), mostBytes)) {
                boolean fits = need.layout().bytes(slice) <= cache.briefRoom() / 2;
                batches.add(new Batch(
                        file,
                        (fits ? List.of(slice) : slice.byColumn())
                                .stream().map(need::of).toList()));
            }
        }
        return batches;
    }

    private void insert(String table, Batch batch, List<ColumnFilter> filters) {
        Set<String> present = batch.parts().stream()
                .flatMap(part -> part.layout().columnNames(part.slice()).stream())
                .collect(Collectors.toSet());
        String where = filters.stream()
                .filter(filter -> present.contains(FileColumn.of(filter.field()).name()))
                .flatMap(filter -> FilterSql.condition(filter).stream())
                .map(condition -> " AND " + condition)
                .collect(Collectors.joining("", " WHERE true", ""));
        String insert = "INSERT INTO %s BY NAME SELECT %s AS %s, * FROM "
                .formatted(table, batch.file(), ParquetSql.FILE_COLUMN);
        if (batch.parts().size() == 1) {
            read(batch.parts().get(0), rows -> insert + "(" + rows + ")" + where);
            return;
        }
        List<String> columns = new ArrayList<>();
        for (Need part : batch.parts()) {
            String column = task.newTableName();
            String kept = columns.isEmpty() ? "*" : "* EXCLUDE (" + ParquetSql.ROW + ")";
            // DuckDB keeps the order of a file's rows, so the columns line up.
            read(part, rows -> "CREATE TEMP TABLE %s AS SELECT %s FROM (%s)".formatted(column, kept, rows));
            columns.add(column);
        }
        task.run(insert + String.join(" POSITIONAL JOIN ", columns) + where);
        columns.forEach(column -> task.run("DROP TABLE " + column));
    }

    /** Runs a statement over the SELECT of a part's rows. Parts must be read in the order in which they are asked for. */
    private void read(Need part, UnaryOperator<String> statement) {
        try (Lease lease = patience.await(Objects.requireNonNull(next))) {
            askForNext();
            Layout layout = part.layout();
            String from = ExtractSql.withPositions(
                    parquet.byNameAt(List.of(lease.path())), List.of(layout.skippedBefore(lease.slice())));
            List<String> values = new ArrayList<>(layout.columnNames(part.slice()));
            values.add(ParquetSql.ROW);
            // An extract that was here already may have the rows of other parts too.
            task.run(statement.apply("SELECT %s FROM %s WHERE %s >= %s AND %3$s < %s"
                    .formatted(
                            String.join(", ", values),
                            from,
                            ParquetSql.ROW,
                            layout.firstRow(part.slice().rowGroups().nextSetBit(0)),
                            layout.firstRow(part.slice().rowGroups().length()))));
        }
    }

    /** Only one part is asked for ahead: a later one could take the room that an earlier one waits for. */
    private void askForNext() {
        Need part = unasked.poll();
        next = part == null
                ? null
                : CompletableFuture.supplyAsync(
                        () -> cache.lease(part.remote(), part.layout(), part.slice(), Lease.Term.BRIEF, false, patience)
                                .orElseThrow(() -> tooLarge(part)),
                        background);
    }

    private static TagusException tooLarge(Need part) {
        return ErrorCode.LIMIT_EXCEEDED.error(
                "The block cache has no room for a column chunk of %s bytes of object '%s' in repository '%s'. Raise file_cache_size_mb to four times that.",
                part.bytes(),
                ObjectKeys.data(part.remote().file().id()),
                part.remote().repository().name());
    }
}
