package io.tagus.fe.cluster.repair;

import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.allocator.Explanation;
import io.tagus.fe.cluster.allocator.Forecast;
import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.allocator.model.ClusterState;
import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.allocator.model.Layout;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How the tablets stand and what repair will do about them, for operators to read. It starts nothing. */
public record Outlook(ReplicaPlacer placer, MoveBoard board, Settings settings) {
    /** Each tablet's state, by id. */
    public Map<Long, Health> health(CatalogState catalog) {
        return placer.allocator().health(layout(catalog));
    }

    public List<Explanation> explain(CatalogState catalog, Set<Long> tabletIds) {
        return placer.allocator().explain(layout(catalog), tabletIds);
    }

    /** What a round would plan now, beside the moves that are open. */
    public Plan nextRound(CatalogState catalog) {
        return placer.allocator().round(layout(catalog));
    }

    /** Why no move starts at all, if that is so. */
    public Optional<String> halt() {
        return settings.get(RepairSettings.DISABLED)
                ? Optional.of(RepairSettings.DISABLED.name() + " is set")
                : Optional.empty();
    }

    /** Where a catalog value that was never committed would come to rest. Its new backends count as alive and empty. */
    public Forecast forecast(CatalogState present, CatalogState supposed, Runnable checkCancelled) {
        Layout layout = placer.layout(supposed, Activity.NONE);
        List<NodeState> nodes = layout.cluster().nodes().stream()
                .map(state -> present.find(Node.class, state.id()).isPresent()
                        ? state
                        : new NodeState(state.node(), null, 0, 0, 0, 0))
                .toList();
        return placer.allocator()
                .forecast(
                        new Layout(new ClusterState(nodes), layout.tablets(), layout.colocations(), Activity.NONE),
                        checkCancelled);
    }

    private Layout layout(CatalogState catalog) {
        return placer.layout(catalog, board.activity());
    }
}
