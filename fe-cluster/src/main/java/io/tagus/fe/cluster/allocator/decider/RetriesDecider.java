package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.cluster.allocator.model.Failure;
import io.tagus.fe.cluster.allocator.model.NodeState;

/** A node to which a tablet could not be copied is first tried again, then avoided, and then given up. */
record RetriesDecider(int mostAttempts) implements Decider {
    private static final Decision YES = new Decision(Verdict.YES, "retries", "no copies to it keep failing");

    @Override
    public Decision canPlace(Replica replica, NodeState target, Traffic traffic) {
        Failure failure = replica.failures().get(target.id());
        if (failure == null) {
            return YES;
        }
        String failed = "%s of %s attempts to copy the tablet to it failed (%s)"
                .formatted(failure.attempts(), mostAttempts, failure.error());
        if (failure.attempts() >= mostAttempts) {
            return new Decision(Verdict.NO, YES.decider(), failed + "; ADMIN REPAIR TABLE tries again");
        }
        return failure.attempts() > 1 ? new Decision(Verdict.AVOID, YES.decider(), failed) : YES;
    }

    @Override
    public Decision canRemain(Replica replica, NodeState holder, Traffic traffic) {
        return YES;
    }

    /** Balance has other tablets to choose from, and should not wait for this one. */
    @Override
    public Decision canRebalance(Replica replica, NodeState from, NodeState target, Traffic traffic) {
        Failure failure = replica.failures().get(target.id());
        return failure != null && failure.backingOff()
                ? new Decision(Verdict.NO, YES.decider(), "a copy to it has just failed (" + failure.error() + ")")
                : canPlace(replica, target, traffic).strictly();
    }
}
