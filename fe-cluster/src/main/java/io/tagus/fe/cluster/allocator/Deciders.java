package io.tagus.fe.cluster.allocator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The rules that every placement obeys. Where two would avoid different nodes, the earlier one has its way. */
public record Deciders(List<Decider> inOrder) {
    public static Deciders standard(DiskLimits limits) {
        return new Deciders(List.of(
                new TagDecider(),
                new PoolDecider(),
                new LivenessDecider(),
                new DecommissionDecider(),
                new SameTabletDecider(),
                new HostDecider(),
                new DiskDecider(limits)));
    }

    public NodeDecision ask(Replica replica, NodeState target, ClusterState state) {
        List<Decision> decisions = new ArrayList<>(inOrder.size());
        for (Decider decider : inOrder) {
            decisions.add(decider.canPlace(replica, target, state));
        }
        return new NodeDecision(target.node(), Collections.unmodifiableList(decisions));
    }
}
