package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.allocator.decider.Deciders;
import io.tagus.fe.cluster.allocator.decider.NodeDecision;
import io.tagus.fe.cluster.allocator.decider.Replica;
import io.tagus.fe.cluster.allocator.decider.Traffic;
import io.tagus.fe.cluster.allocator.model.ClusterState;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Pool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Places one table's new, empty tablets. A replica usually costs one round of the deciders and O(log nodes). */
final class NewTablets {
    private record Rank(double weight, NodeState node, int replicas, int tableReplicas) {
        static Rank of(NodeState node, int replicas, int tableReplicas) {
            return new Rank(Weight.LOCAL.of(replicas, tableReplicas), node, replicas, tableReplicas);
        }
    }

    private static final Comparator<Rank> LIGHTEST_FIRST = Comparator.comparingDouble(Rank::weight)
            .thenComparingLong(rank -> rank.node().id());

    private final ClusterState state;
    private final Pool pool;
    private final Deciders deciders;
    private final Traffic traffic = new Traffic();
    private final Map<String, NavigableSet<Rank>> groups = new HashMap<>();

    NewTablets(ClusterState state, Pool pool, Deciders deciders, Map<Long, Integer> tableReplicas) {
        this.state = state;
        this.pool = pool;
        this.deciders = deciders;
        for (NodeState node : state.nodes()) {
            if (pool.includes(node.node())) {
                queue(node.group()).add(Rank.of(node, node.replicas(), tableReplicas.getOrDefault(node.id(), 0)));
            }
        }
    }

    Placement place(List<Allocation> tablets) {
        List<List<NodeDecision>> placed = new ArrayList<>(tablets.size());
        for (Allocation allocation : tablets) {
            List<NodeDecision> chosen = new ArrayList<>();
            List<Node> peers = new ArrayList<>();
            for (String group : tightestFirst(allocation)) {
                for (int found = 0; found < allocation.replicas().getOrDefault(group, 0); found++) {
                    Replica replica = new Replica(group, pool, peers);
                    NodeDecision best = take(replica);
                    if (best == null) {
                        return new Placement.Refused(allocation, group, found, explain(replica));
                    }
                    chosen.add(best);
                    peers.add(best.node());
                }
            }
            placed.add(List.copyOf(chosen));
        }
        return new Placement.Placed(Collections.unmodifiableList(placed));
    }

    private @Nullable NodeDecision take(Replica replica) {
        NavigableSet<Rank> queue = queue(replica.group());
        Choice choice = new Choice(false);
        Rank taken = null;
        for (Rank rank : queue) {
            boolean settled = choice.offer(deciders.canPlace(replica, rank.node(), traffic));
            NodeDecision best = choice.best();
            taken = best != null && best.node().id() == rank.node().id() ? rank : taken;
            if (settled) {
                break;
            }
        }
        if (taken != null) {
            queue.remove(taken);
            queue.add(Rank.of(taken.node(), taken.replicas() + 1, taken.tableReplicas() + 1));
        }
        return choice.best();
    }

    private List<NodeDecision> explain(Replica replica) {
        return state.nodes().stream()
                .map(node -> deciders.canPlace(replica, node, traffic))
                .toList();
    }

    /** The group with the fewest nodes to spare chooses first, so that the others can keep off its hosts. */
    private List<String> tightestFirst(Allocation allocation) {
        return allocation.replicas().entrySet().stream()
                .sorted(Comparator.comparingInt(wanted -> queue(wanted.getKey()).size() - wanted.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private NavigableSet<Rank> queue(String group) {
        return groups.computeIfAbsent(group, name -> new TreeSet<>(LIGHTEST_FIRST));
    }
}
