package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.cluster.allocator.model.NodeState;

/** A replica goes to the resource group that it counts toward. */
record TagDecider() implements Decider {
    private static final Decision YES = new Decision(Verdict.YES, "tag", "it is in the wanted group");

    @Override
    public Decision canPlace(Replica replica, NodeState target, Traffic traffic) {
        String group = target.node().group();
        return group.equals(replica.group())
                ? YES
                : new Decision(Verdict.NO, YES.decider(), "it is in group '" + group + "'");
    }

    @Override
    public Decision canRemain(Replica replica, NodeState holder, Traffic traffic) {
        return canPlace(replica, holder, traffic);
    }
}
