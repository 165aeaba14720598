package io.tagus.be.node.write;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Steps;
import io.tagus.be.node.duck.Task;
import io.tagus.be.node.scan.FileColumn;
import io.tagus.be.node.shared.CloudStore;
import io.tagus.be.node.store.FileStore;
import io.tagus.common.ErrorCode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes the rows of a SELECT as stored files. They are durable when a method returns. */
public final class ParquetWriter {
    private static final int FORMAT_VERSION = 1;
    /** The column that says which file a row goes to. */
    static final String SLOT = "slot";

    /**
     * What a file holds.
     *
     * @param columns filled from the SELECT's {@code c0, c1, ...}
     * @param order the columns that rows are sorted by, with NULL first
     */
    record Layout(List<FileColumn> columns, List<FileColumn> order) {}

    private record Output(Path path, long rows) {}

    private final FileStore store;
    private final CloudStore shared;
    private final Steps steps;

    public ParquetWriter(FileStore store, CloudStore shared, Steps steps) {
        this.store = store;
        this.shared = shared;
        this.steps = steps;
    }

    /** Writes one file, unless there are no rows. */
    Optional<DataFile> write(Task task, String operationId, String select, Layout layout) {
        return writeAsItComes(
                task,
                operationId,
                "SELECT %s FROM (%s) ORDER BY %s".formatted(named(layout), select, order(layout)),
                layout);
    }

    /** For a FROM item that has a row or more, in the layout's order. */
    DataFile writeUnsorted(Task task, String operationId, String table, Layout layout) {
        return writeAsItComes(task, operationId, "SELECT %s FROM %s".formatted(named(layout), table), layout)
                .orElseThrow();
    }

    private Optional<DataFile> writeAsItComes(Task task, String operationId, String select, Layout layout) {
        return keep(task, operationId, copy(task, select, layout, "")).stream().findFirst();
    }

    /** Writes, in one pass, one file for each value of the SELECT's BIGINT column {@link #SLOT}. */
    SortedMap<Long, DataFile> writeBySlot(Task task, String operationId, String select, Layout layout) {
        String rows = "SELECT %s, %s FROM (%s)".formatted(SLOT, named(layout), select);
        String options = ", PARTITION_BY (%s), ORDER_BY (%s)".formatted(SLOT, order(layout));
        SortedMap<Long, DataFile> files = new TreeMap<>();
        List<Output> outputs = copy(task, rows, layout, options);
        List<DataFile> kept = keep(task, operationId, outputs);
        for (int i = 0; i < outputs.size(); i++) {
            // DuckDB names each file's folder "slot=N".
            Path path = outputs.get(i).path();
            long slot = Long.parseLong(
                    path.getName(path.getNameCount() - 2).toString().substring(SLOT.length() + 1));
            if (files.put(slot, kept.get(i)) != null) {
                throw ErrorCode.INTERNAL.error("DuckDB split the rows of one tablet into several files");
            }
        }
        return files;
    }

    /** Makes finished files durable, where this cluster keeps its files. */
    private List<DataFile> keep(Task task, String operationId, List<Output> outputs) {
        DataFile[] files = new DataFile[outputs.size()];
        if (shared.isAttached()) {
            steps.forAll(files.length, i -> {
                task.checkCancelled();
                files[i] = store.name(
                        outputs.get(i).path(), operationId, outputs.get(i).rows());
                shared.put(files[i], outputs.get(i).path());
                return true;
            });
        } else if (files.length > 0) {
            for (int i = 0; i < files.length; i++) {
                task.checkCancelled();
                files[i] = store.add(
                        outputs.get(i).path(), operationId, outputs.get(i).rows());
            }
            store.sync();
        }
        return List.of(files);
    }

    private List<Output> copy(Task task, String select, Layout layout, String options) {
        Path target = store.newScratchPath();
        task.onClose(() -> store.discard(target));
        String sql = """
                COPY (%s) TO %s (FORMAT parquet, COMPRESSION lz4_raw, FIELD_IDS {%s},
                    KV_METADATA {tagus_format_version: '%s'}, RETURN_STATS%s)
                """.formatted(
                        select,
                        Sql.path(target),
                        Sql.list(layout.columns(), column -> column.name() + ": " + column.id()),
                        FORMAT_VERSION,
                        options);
        return task.list(sql, row -> new Output(Path.of(row.getString("filename")), row.getLong("count"))).stream()
                .filter(output -> output.rows() > 0)
                .toList();
    }

    private static String named(Layout layout) {
        List<FileColumn> columns = layout.columns();
        return Sql.list(
                columns.size(),
                i -> stored("c" + i, columns.get(i)) + " AS " + columns.get(i).name());
    }

    private static String stored(String value, FileColumn column) {
        return column.storedType().equals(column.type()) ? value : Sql.cast(value, column.storedType());
    }

    /** Without an order, DuckDB may write several files for a slot; so a table without keys gets one too. */
    private static String order(Layout layout) {
        List<FileColumn> order = layout.order().isEmpty() ? layout.columns().subList(0, 1) : layout.order();
        return Sql.list(order, column -> column.name() + " NULLS FIRST");
    }
}
