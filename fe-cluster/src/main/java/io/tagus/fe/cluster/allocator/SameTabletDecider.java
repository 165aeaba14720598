package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Node;

/** A node holds at most one replica of a tablet. */
record SameTabletDecider() implements Decider {
    private static final Decision YES = new Decision(Verdict.YES, "same_tablet", "it has no replica of the tablet");
    private static final Decision NO =
            new Decision(Verdict.NO, YES.decider(), "it already takes one replica of the tablet");

    @Override
    public Decision canPlace(Replica replica, NodeState target, ClusterState state) {
        for (Node peer : replica.peers()) {
            if (peer.id() == target.node().id()) {
                return NO;
            }
        }
        return YES;
    }
}
