package io.tagus.fe.cluster.allocator.decider;

/** One decider's verdict on one node, with a reason that a user can read. */
public record Decision(Verdict verdict, String decider, String reason) {
    Decision orWorse(Decision other) {
        return other.verdict.compareTo(verdict) > 0 ? other : this;
    }

    /** The same decision, where a better node is always left because the replica can stay where it is. */
    Decision strictly() {
        return verdict == Verdict.AVOID ? new Decision(Verdict.NO, decider, reason) : this;
    }
}
