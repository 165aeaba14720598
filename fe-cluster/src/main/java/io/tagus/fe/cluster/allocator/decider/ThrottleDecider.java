package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.cluster.allocator.model.Failure;
import io.tagus.fe.cluster.allocator.model.NodeState;

/** Limits the copies that a node receives and sends at once, and pauses after one that failed. */
record ThrottleDecider(int copiesPerNode) implements Decider {
    private static final Decision YES = new Decision(Verdict.YES, "throttle", "a copy could start now");
    private static final Decision RECEIVING =
            new Decision(Verdict.THROTTLE, YES.decider(), "it is receiving as many copies as it may");

    @Override
    public Decision canPlace(Replica replica, NodeState target, Traffic traffic) {
        Failure failure = replica.failures().get(target.id());
        if (failure != null && failure.backingOff()) {
            return wait("a copy to it has just failed (" + failure.error() + ")");
        }
        if (traffic.incoming(target.id()) >= copiesPerNode) {
            return RECEIVING;
        }
        Long source = replica.sourceId();
        return source != null && traffic.outgoing(source) >= copiesPerNode
                ? wait("backend " + source + " is sending as many copies as it may")
                : YES;
    }

    @Override
    public Decision canRemain(Replica replica, NodeState holder, Traffic traffic) {
        return YES;
    }

    private static Decision wait(String reason) {
        return new Decision(Verdict.THROTTLE, YES.decider(), reason);
    }
}
