package io.tagus.fe.engine.view;

import com.google.common.hash.Hashing;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.MaterializedView.Baseline;
import io.tagus.fe.catalog.model.MaterializedView.Input;
import io.tagus.fe.catalog.model.MaterializedView.PlainView;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.View;
import io.tagus.fe.catalog.stream.Streams;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Compares what a view's rows stand for with the catalog. No statement has to mark a view when it truncates, drops or
 * replaces an input, so none can forget to.
 */
final class Baselines {
    private Baselines() {}

    /** @param partitions by id, the last commit that the view takes in */
    static Input input(Table table, Map<Long, Long> partitions, boolean followed, List<Long> skipped) {
        long tso = partitions.values().stream().reduce(Partition.NO_TSO, Math::max);
        return new Input(
                table.id(),
                tso,
                partitions.size(),
                table.name(),
                table.schema().version(),
                droppedColumns(table),
                partitions,
                followed,
                skipped);
    }

    /** By id, the last commit of each partition that has had one. */
    static Map<Long, Long> written(CatalogState state, Table table) {
        Map<Long, Long> written = new TreeMap<>();
        state.partitions(table).stream()
                .filter(partition -> partition.tso() != Partition.NO_TSO)
                .forEach(partition -> written.put(partition.id(), partition.tso()));
        return written;
    }

    static List<PlainView> plainViews(List<Relation> relations) {
        return relations.stream()
                .filter(View.class::isInstance)
                .map(view -> plainView((View) view))
                .toList();
    }

    /** Why only a rebuild of the whole view can bring it up to date, if that is so. */
    static Optional<String> invalidation(CatalogState state, MaterializedView view) {
        Baseline baseline = view.baseline();
        if (baseline == null || baseline.invalidation() != null) {
            return Optional.ofNullable(baseline).map(Baseline::invalidation);
        }
        for (PlainView seen : baseline.plainViews()) {
            if (!state.find(View.class, seen.viewId()).map(Baselines::plainView).equals(Optional.of(seen))) {
                return Optional.of("A view that the query reads was dropped or redefined");
            }
        }
        return baseline.inputs().stream()
                .flatMap(input -> invalidation(state, view, input).stream())
                .findFirst();
    }

    /** Whether the view has been refreshed, and no table that it reads has changed since, excluded ones aside. */
    static boolean isCurrent(CatalogState state, MaterializedView view) {
        Baseline baseline = view.baseline();
        if (baseline == null || invalidation(state, view).isPresent()) {
            return false;
        }
        ViewOptions options = ViewOptions.of(view.definition().properties());
        boolean allBuilt = view.definition().partitionBy() == null
                || state.partitions(state.get(Table.class, view.tableId())).stream()
                        .allMatch(partition -> baseline.partitions().containsKey(partition.name()));
        return allBuilt
                && baseline.inputs().stream()
                        .allMatch(seen -> options.excludes(state, state.get(Table.class, seen.tableId()))
                                || isUnchanged(state, seen));
    }

    static boolean isUnchanged(CatalogState state, Input seen) {
        Table table = state.get(Table.class, seen.tableId());
        Input now = input(table, written(state, table), seen.followed(), List.of());
        return seen.partitions() == null
                ? seen.tso() == now.tso() && seen.writtenPartitions() == now.writtenPartitions()
                : seen.partitions().equals(now.partitions());
    }

    private static Optional<String> invalidation(CatalogState state, MaterializedView view, Input seen) {
        Table table = state.find(Table.class, seen.tableId()).orElse(null);
        if (table == null) {
            return Optional.of("A table that the query reads was dropped or replaced");
        }
        if (seen.name() != null && !seen.name().equals(table.name())) {
            return Optional.of("Table '%s' was renamed or replaced".formatted(seen.name()));
        }
        if (seen.droppedColumns() != droppedColumns(table)) {
            return Optional.of("A column of table '%s' was dropped".formatted(table.name()));
        }
        if (view.incremental() && !seen.followed() && lostPartition(state, view, table, seen)) {
            return Optional.of("A partition of table '%s' was truncated, dropped or replaced".formatted(table.name()));
        }
        // Deltas since may have joined or regrouped the skipped rows, so applying their changes late could count them
        // twice.
        if (!seen.skipped().isEmpty()
                && !Collections.disjoint(
                        seen.skipped(),
                        PartitionWindow.of(
                                state, table, ViewOptions.of(view.definition().properties())))) {
            return Optional.of(
                    "A partition of table '%s' with skipped changes came back into its window".formatted(table.name()));
        }
        return Optional.empty();
    }

    private static boolean lostPartition(CatalogState state, MaterializedView view, Table table, Input seen) {
        if (ViewOptions.of(view.definition().properties()).excludes(state, table)) {
            return false;
        }
        if (seen.partitions() != null) {
            return !written(state, table).keySet().containsAll(seen.partitions().keySet());
        }
        // A refresh leaves an offset in each partition that was ever written, and an offset goes with its partition.
        return Streams.internal(state, view.tableId(), table.id())
                .filter(stream -> state.ownedBy(stream.id(), StreamOffset.class).size() != seen.writtenPartitions())
                .isPresent();
    }

    private static int droppedColumns(Table table) {
        return table.schema().lastFieldId() - table.schema().columns().size();
    }

    private static PlainView plainView(View view) {
        List<String> columns = view.columns().stream().map(View.Output::name).toList();
        String definition = String.join("\0", view.sql(), view.defaultDatabase(), String.join("\0", columns));
        return new PlainView(
                view.id(),
                Hashing.sha256().hashString(definition, StandardCharsets.UTF_8).toString());
    }
}
