package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Forgets backends and their replicas. A tablet's last complete replica is given up only with a dead backend: from a
 * live one it can still be moved.
 *
 * @param backends addresses or ids
 */
public record RemoveNodes(List<String> backends, LongPredicate isAlive) implements CatalogChange {

    @Override
    public void applyTo(Draft draft) {
        CatalogState state = draft.state();
        List<Node> nodes = NodeAddress.resolve(state, backends);
        List<Long> ids = nodes.stream().map(Node::id).toList();
        state.tablets()
                .filter(tablet -> tablet.backendIds().stream().anyMatch(ids::contains))
                .forEach(tablet -> {
                    checkNothingIsLost(state, tablet, ids);
                    draft.put(tablet.withReplicas(tablet.replicas().stream()
                            .filter(replica -> !ids.contains(replica.backendId()))
                            .toList()));
                });
        nodes.forEach(draft::remove);
    }

    private void checkNothingIsLost(CatalogState state, Tablet tablet, List<Long> removed) {
        List<Long> alive =
                tablet.completeBackendIds().stream().filter(isAlive::test).toList();
        if (!alive.isEmpty()
                && removed.containsAll(alive)
                && !tablet.localFiles().isEmpty()) {
            Table table = state.get(
                    Table.class,
                    state.get(Partition.class, tablet.partitionId()).tableId());
            throw ErrorCode.INVALID.error(
                    "Dropping backend %s would leave tablet %s of table '%s.%s' with no live, complete replica. Use "
                            + "DECOMMISSION BACKEND, which moves it first. To give its rows up, stop the backend or "
                            + "drop the table, and DROPP it then.",
                    alive.get(0), tablet.id(), state.databaseOf(table).name(), table.name());
        }
    }
}
