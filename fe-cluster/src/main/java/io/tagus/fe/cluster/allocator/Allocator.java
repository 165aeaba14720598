package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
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

    /** What the deciders say about each node holding a replica of a tablet, beside those on the other nodes. */
    public List<NodeDecision> explain(Tablet tablet, Allocation allocation, ClusterState state) {
        List<Node> holders = state.nodes().stream()
                .map(NodeState::node)
                .filter(node -> tablet.backendIds().contains(node.id()))
                .toList();
        List<NodeDecision> decisions = new ArrayList<>();
        for (NodeState target : state.nodes()) {
            String own = target.node().group();
            String group = allocation.replicas().containsKey(own)
                    ? own
                    : allocation.replicas().firstKey();
            List<Node> peers =
                    holders.stream().filter(node -> !node.equals(target.node())).toList();
            decisions.add(deciders.ask(new Replica(group, Pool.LOCAL, peers), target, state));
        }
        return decisions;
    }

    /** The first candidate that no decider objects to; else the least objectionable one that none refuses. */
    @Nullable
    NodeDecision best(Replica replica, Collection<NodeState> candidates, ClusterState state) {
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
