package io.tagus.fe.cluster.repair;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.cluster.allocator.Move;
import io.tagus.fe.cluster.allocator.RepairPlan;
import io.tagus.fe.cluster.allocator.TabletState;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import java.util.List;

/** Asks the allocator what to do next. */
public record MovePlanner(ReplicaPlacer placer, MoveBoard board) {

    List<Move> plan(CatalogState catalog, List<Move> open) {
        List<TabletState> tablets = catalog.tablets()
                .map(tablet -> {
                    Partition partition = catalog.get(Partition.class, tablet.partitionId());
                    return new TabletState(
                            partition.tableId(),
                            tablet,
                            partition.allocation(),
                            board.backingOff()
                                    .getOrDefault(tablet.id(), java.util.Map.of())
                                    .keySet());
                })
                .toList();
        return RepairPlan.of(placer.allocator(), placer.clusterState(catalog), tablets);
    }
}
