package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * The nodes of one group and pool that are in service, and how uneven they are. The unevenness is a weighted sum of
 * squares: of each node's replicas, of its replicas of each table, and of its bytes beyond a tolerance around the mean.
 * Every move for balance lowers that sum, so balancing comes to an end.
 */
final class GroupLoad {
    private final List<NodeLoad> nodes;
    private final Weight weight;
    private final double byteTolerance;
    private final double fairShare;
    private final double unitBytes;
    private final double totalUnits;
    private double meanUnits;

    /** The last table asked about, and its replicas by position in {@link #nodes}. */
    private long countedTable = -1;

    private final int[] counted;

    /** @param replicas how many the allocations ask of the group, and {@code bytes} how large those are */
    GroupLoad(List<NodeLoad> nodes, Weight weight, double byteTolerance, long replicas, long bytes) {
        this.nodes = nodes;
        this.weight = weight;
        this.byteTolerance = byteTolerance;
        this.fairShare = (double) replicas / nodes.size();
        this.unitBytes = Math.max((double) weight.leastUnitBytes(), (double) bytes / Math.max(1, replicas));
        this.totalUnits = bytes / unitBytes;
        this.meanUnits = totalUnits / nodes.size();
        this.counted = new int[nodes.size()];
    }

    List<NodeLoad> nodes() {
        return nodes;
    }

    double fairShare() {
        return fairShare;
    }

    void handicap(ToIntFunction<NodeState> handicap) {
        nodes.forEach(load -> load.setHandicap(handicap.applyAsInt(load.node())));
        meanUnits = (totalUnits + nodes.stream().mapToInt(NodeLoad::handicap).sum()) / nodes.size();
    }

    /** How loaded a node is, whatever the table. */
    double weigh(NodeLoad node) {
        return weight.of(node.replicas() + node.handicap(), 0) + weight.bytes() * excess(node, 0);
    }

    /** Whether one node has more replicas than another, or more bytes, by enough that a move might help. */
    boolean isHeavier(NodeLoad node, NodeLoad other) {
        return node.replicas() + node.handicap() > other.replicas() + other.handicap() + 1
                || excess(node, 0) > excess(other, 0);
    }

    /** How much the unevenness falls if a replica moves, given how many of its table each node holds. */
    double gain(long bytes, NodeLoad from, int onFrom, NodeLoad to, int onTo) {
        boolean spreads = weight.movesForTable();
        return weight.of(from.replicas() + from.handicap() - 1, spreads ? onFrom - 1 : 0)
                - byteCost(from, -bytes)
                - cost(bytes, to, spreads ? onTo : 0);
    }

    /** How much the unevenness rises if a node takes a replica. */
    double cost(TabletState tablet, NodeLoad node) {
        return cost(tablet.bytes(), node, node.tabletsOf(tablet.tableId()).size());
    }

    /** The nodes, from the best for a new replica of a tablet to the worst. The first usually does, so the rest are lazy. */
    Iterable<NodeLoad> cheapestFirst(TabletState tablet) {
        return () -> new Iterator<>() {
            private final double[] costs = costs(tablet);
            private int left = costs.length;

            @Override
            public boolean hasNext() {
                return left > 0;
            }

            @Override
            public NodeLoad next() {
                int best = 0;
                for (int i = 1; i < costs.length; i++) {
                    best = costs[i] < costs[best] ? i : best;
                }
                costs[best] = Double.POSITIVE_INFINITY;
                left--;
                return nodes.get(best);
            }
        };
    }

    /** Notes that the count of a table's replicas on a node has changed. */
    void changed(NodeLoad node, long tableId) {
        int index = tableId == countedTable ? nodes.indexOf(node) : -1;
        if (index >= 0) {
            counted[index] = node.tabletsOf(tableId).size();
        }
    }

    private double[] costs(TabletState tablet) {
        if (countedTable != tablet.tableId()) {
            countedTable = tablet.tableId();
            Arrays.setAll(counted, i -> nodes.get(i).tabletsOf(countedTable).size());
        }
        double[] costs = new double[counted.length];
        for (int i = 0; i < costs.length; i++) {
            costs[i] = cost(tablet.bytes(), nodes.get(i), counted[i]);
        }
        return costs;
    }

    private double cost(long bytes, NodeLoad node, int tableReplicas) {
        return weight.of(node.replicas() + node.handicap(), tableReplicas) + byteCost(node, bytes);
    }

    private double byteCost(NodeLoad node, long change) {
        double before = excess(node, 0);
        double after = excess(node, change);
        return weight.bytes() * (after * after - before * before) / 2;
    }

    /** By how many units a node's bytes would be outside the tolerance; negative if under it. */
    private double excess(NodeLoad node, long change) {
        double offset = (node.bytes() + change) / unitBytes + node.handicap() - meanUnits;
        double slack = byteTolerance * meanUnits;
        return offset > slack ? offset - slack : offset < -slack ? offset + slack : 0;
    }
}
