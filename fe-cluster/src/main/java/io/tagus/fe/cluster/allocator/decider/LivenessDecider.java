package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.cluster.allocator.model.NodeState;

/** Only a node that answers heartbeats takes a replica. */
record LivenessDecider() implements Decider {
    private static final Decision YES = new Decision(Verdict.YES, "liveness", "it is alive");

    @Override
    public Decision canPlace(Replica replica, NodeState target, Traffic traffic) {
        return target.isAlive()
                ? YES
                : new Decision(Verdict.NO, YES.decider(), "it is not alive (" + target.failure() + ")");
    }

    @Override
    public Decision canRemain(Replica replica, NodeState holder, Traffic traffic) {
        return holder.isAlive()
                ? YES
                : new Decision(
                        Verdict.YES, YES.decider(), "it is not alive, and keeps the replica until another replaces it");
    }
}
