package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.cluster.allocator.model.NodeState;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** The rules that every placement obeys. Where two would avoid different nodes, the earlier one has its way. */
public record Deciders(List<Decider> inOrder) {
    /**
     * @param copiesPerNode how many copies a node may receive at once, and how many it may send
     * @param mostAttempts how many copies of a tablet to a node may fail in a row
     */
    public static Deciders standard(DiskLimits disk, int copiesPerNode, int mostAttempts, boolean sharesHosts) {
        return new Deciders(List.of(
                new TagDecider(),
                new PoolDecider(),
                new LivenessDecider(),
                new DecommissionDecider(),
                new SameTabletDecider(),
                new ColocationDecider(),
                new RetriesDecider(mostAttempts),
                new HostDecider(sharesHosts),
                new DiskDecider(disk),
                new ThrottleDecider(copiesPerNode)));
    }

    public NodeDecision canPlace(Replica replica, NodeState target, Traffic traffic) {
        return ask(target, decider -> decider.canPlace(replica, target, traffic));
    }

    public NodeDecision canRemain(Replica replica, NodeState holder, Traffic traffic) {
        return ask(holder, decider -> decider.canRemain(replica, holder, traffic));
    }

    /** The worst of {@link #canRemain}. Every round asks this of every replica. */
    public Decision worstToRemain(Replica replica, NodeState holder, Traffic traffic) {
        Decision worst = inOrder.get(0).canRemain(replica, holder, traffic);
        for (int i = 1; i < inOrder.size(); i++) {
            worst = worst.orWorse(inOrder.get(i).canRemain(replica, holder, traffic));
        }
        return worst;
    }

    public NodeDecision canRebalance(Replica replica, NodeState from, NodeState target, Traffic traffic) {
        return ask(target, decider -> decider.canRebalance(replica, from, target, traffic));
    }

    private NodeDecision ask(NodeState node, Function<Decider, Decision> question) {
        Decision[] decisions = new Decision[inOrder.size()];
        for (int i = 0; i < decisions.length; i++) {
            decisions[i] = question.apply(inOrder.get(i));
        }
        return new NodeDecision(node.node(), Arrays.asList(decisions));
    }
}
