package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.allocator.model.NodeState;

/** A node holds at most one replica of a tablet. */
record SameTabletDecider() implements Decider {
    private static final Decision YES = new Decision(Verdict.YES, "same_tablet", "it has no replica of the tablet");
    private static final Decision STAYS = new Decision(Verdict.YES, YES.decider(), "it has one replica of the tablet");
    private static final Decision NO =
            new Decision(Verdict.NO, YES.decider(), "it already takes one replica of the tablet");

    @Override
    public Decision canPlace(Replica replica, NodeState target, Traffic traffic) {
        for (Node peer : replica.peers()) {
            if (peer.id() == target.node().id()) {
                return NO;
            }
        }
        return YES;
    }

    @Override
    public Decision canRemain(Replica replica, NodeState holder, Traffic traffic) {
        return STAYS;
    }
}
