package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** The nodes of one pool, kept in order of weight within each group while one table's replicas are placed. */
final class NodeQueues {
    private record Rank(long weight, long nodeId) {}

    private static final Comparator<Rank> ORDER =
            Comparator.comparingLong(Rank::weight).thenComparingLong(Rank::nodeId);

    private final Weight weight;
    private final Map<String, NavigableMap<Rank, NodeState>> groups = new HashMap<>();
    private final Map<Long, Rank> ranks = new HashMap<>();

    NodeQueues(ClusterState state, Pool pool, Weight weight, Map<Long, Integer> tableReplicas) {
        this.weight = weight;
        for (NodeState node : state.nodes()) {
            if (pool.includes(node.node())) {
                enqueue(
                        node,
                        weight.of(
                                node.replicas(),
                                tableReplicas.getOrDefault(node.node().id(), 0)));
            }
        }
    }

    Collection<NodeState> lightestFirst(String group) {
        return queue(group).values();
    }

    /** The group with the fewest nodes to spare chooses first, so that the others can keep off its hosts. */
    List<String> tightestFirst(Allocation allocation) {
        return allocation.replicas().entrySet().stream()
                .sorted(Comparator.comparingInt(wanted -> queue(wanted.getKey()).size() - wanted.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    void addReplica(Node node) {
        Rank rank = Objects.requireNonNull(ranks.get(node.id()));
        enqueue(Objects.requireNonNull(queue(node.group()).remove(rank)), rank.weight() + weight.of(1, 1));
    }

    private void enqueue(NodeState state, long load) {
        Rank rank = new Rank(load, state.node().id());
        ranks.put(rank.nodeId(), rank);
        queue(state.node().group()).put(rank, state);
    }

    private NavigableMap<Rank, NodeState> queue(String group) {
        return groups.computeIfAbsent(group, name -> new TreeMap<>(ORDER));
    }
}
