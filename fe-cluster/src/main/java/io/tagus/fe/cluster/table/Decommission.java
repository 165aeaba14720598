package io.tagus.fe.cluster.table;

import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.change.MarkDecommissioning;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Starts to empty backends, unless their groups would be too small for some partition. */
public record Decommission(ReplicaPlacer placer, List<String> backends) implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        CatalogState before = draft.state();
        new MarkDecommissioning(backends, true).applyTo(draft);
        CatalogState after = draft.state();
        List<String> groups = after.nodes().stream()
                .filter(node -> !node.equals(before.get(Node.class, node.id())))
                .map(Node::group)
                .toList();
        Set<Allocation> checked = new HashSet<>();
        for (Table table : after.tables()) {
            for (Partition partition : after.storedPartitions(table)) {
                partition.allocation().replicas().forEach((group, replicas) -> {
                    Allocation share = Allocation.of(group, replicas);
                    if (groups.contains(group) && checked.add(share)) {
                        check(after, table, partition, share);
                    }
                });
            }
        }
    }

    private void check(CatalogState state, Table table, Partition partition, Allocation share) {
        try {
            placer.checkRoom(state, share);
        } catch (TagusException e) {
            throw e.code()
                    .causedBy(
                            e,
                            "After decommission, partition '%s' of table '%s.%s' would lack a replica. %s",
                            partition.name(),
                            state.databaseOf(table).name(),
                            table.name(),
                            e.getMessage());
        }
    }
}
