package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Places the replicas of new tablets: each on the lightest node of its group that the deciders accept. */
public record Allocator(Deciders deciders, Weight weight) {
    /**
     * Places new tablets of one table. A replica usually costs one round of the deciders and O(log nodes).
     *
     * @param tableReplicas how many replicas the table already has, by node id
     * @param tablets the allocation of each new tablet
     */
    public Placement place(ClusterState state, Pool pool, Map<Long, Integer> tableReplicas, List<Allocation> tablets) {
        NodeQueues queues = new NodeQueues(state, pool, weight, tableReplicas);
        List<List<NodeDecision>> placed = new ArrayList<>(tablets.size());
        for (Allocation allocation : tablets) {
            List<NodeDecision> chosen = new ArrayList<>();
            List<Node> peers = new ArrayList<>();
            for (String group : queues.tightestFirst(allocation)) {
                for (int found = 0; found < allocation.replicas().getOrDefault(group, 0); found++) {
                    Replica replica = new Replica(group, pool, List.copyOf(peers));
                    NodeDecision best = best(replica, queues.lightestFirst(group), state);
                    if (best == null) {
                        return new Placement.Refused(allocation, group, found, explain(replica, state));
                    }
                    queues.addReplica(best.node());
                    chosen.add(best);
                    peers.add(best.node());
                }
            }
            placed.add(List.copyOf(chosen));
        }
        return new Placement.Placed(Collections.unmodifiableList(placed));
    }

    /** What the deciders say about a replica on each node of the cluster. */
    public List<NodeDecision> explain(Replica replica, ClusterState state) {
        return state.nodes().stream()
                .map(node -> deciders.ask(replica, node, state))
                .toList();
    }

    private @Nullable NodeDecision best(Replica replica, Collection<NodeState> candidates, ClusterState state) {
        NodeDecision best = null;
        for (NodeState candidate : candidates) {
            NodeDecision decision = deciders.ask(replica, candidate, state);
            if (decision.reluctance() == 0) {
                return decision;
            }
            if (decision.refusal().isEmpty() && (best == null || decision.reluctance() < best.reluctance())) {
                best = decision;
            }
        }
        return best;
    }
}
