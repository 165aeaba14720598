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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Compares what a view's rows stand for with the catalog. No statement has to mark a view when it truncates, drops or
 * replaces an input, so none can forget to.
 */
final class Baselines {
    private Baselines() {}

    static Baseline of(CatalogState state, List<Relation> relations) {
        List<Input> inputs = new ArrayList<>();
        List<PlainView> plainViews = new ArrayList<>();
        for (Relation relation : relations) {
            if (relation instanceof Table table) {
                inputs.add(input(state, table));
            } else if (relation instanceof View view) {
                plainViews.add(plainView(view));
            }
        }
        return new Baseline(inputs, plainViews);
    }

    /** Why no delta can bring the view up to date, if that is so. */
    static Optional<String> invalidation(CatalogState state, MaterializedView view) {
        Baseline baseline = view.baseline();
        if (baseline == null) {
            return Optional.empty();
        }
        for (PlainView seen : baseline.plainViews()) {
            if (!state.find(View.class, seen.viewId()).map(Baselines::plainView).equals(Optional.of(seen))) {
                return Optional.of("A view that the query reads was dropped or redefined");
            }
        }
        for (Input input : baseline.inputs()) {
            Optional<Table> table = state.find(Table.class, input.tableId());
            if (table.isEmpty()) {
                return Optional.of("A table that the query reads was dropped");
            }
            if (lostPartition(state, view, input)) {
                return Optional.of("A partition of table '%s' was truncated, dropped or replaced"
                        .formatted(table.get().name()));
            }
        }
        return Optional.empty();
    }

    /** Whether the view has been refreshed, and no table that it reads has changed since. */
    static boolean isCurrent(CatalogState state, MaterializedView view) {
        Baseline baseline = view.baseline();
        return baseline != null
                && invalidation(state, view).isEmpty()
                && baseline.inputs().stream()
                        .allMatch(seen -> seen.equals(input(state, state.get(Table.class, seen.tableId()))));
    }

    /** Whether the query's names stood for the same objects both times. */
    static boolean sameSources(Baseline before, Baseline now) {
        return tableIds(before).equals(tableIds(now)) && before.plainViews().equals(now.plainViews());
    }

    /** A refresh leaves an offset in each partition that was ever written, and an offset goes with its partition. */
    private static boolean lostPartition(CatalogState state, MaterializedView view, Input input) {
        return Streams.internal(state, view.tableId(), input.tableId())
                .filter(stream -> state.ownedBy(stream.id(), StreamOffset.class).size() != input.writtenPartitions())
                .isPresent();
    }

    private static List<Long> tableIds(Baseline baseline) {
        return baseline.inputs().stream().map(Input::tableId).toList();
    }

    private static Input input(CatalogState state, Table table) {
        List<Long> written = state.partitions(table).stream()
                .map(Partition::tso)
                .filter(tso -> tso != Partition.NO_TSO)
                .toList();
        return new Input(table.id(), written.stream().reduce(Partition.NO_TSO, Math::max), written.size());
    }

    private static PlainView plainView(View view) {
        List<String> columns = view.columns().stream().map(View.Output::name).toList();
        String definition = String.join("\0", view.sql(), view.defaultDatabase(), String.join("\0", columns));
        return new PlainView(
                view.id(),
                Hashing.sha256().hashString(definition, StandardCharsets.UTF_8).toString());
    }
}
