package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.cluster.allocator.model.NodeState;

/** A node that is being emptied takes no replica. */
record DecommissionDecider() implements Decider {
    private static final Decision YES = new Decision(Verdict.YES, "decommission", "it is in service");
    private static final Decision NO = new Decision(Verdict.NO, YES.decider(), "it is being decommissioned");

    @Override
    public Decision canPlace(Replica replica, NodeState target, Traffic traffic) {
        return target.node().decommissioning() ? NO : YES;
    }

    @Override
    public Decision canRemain(Replica replica, NodeState holder, Traffic traffic) {
        return canPlace(replica, holder, traffic);
    }
}
