package io.tagus.fe.cluster.allocator.decider;

/** A decider's answer, from the best to the worst. */
public enum Verdict {
    YES,
    /** Allowed, but not now. */
    THROTTLE,
    /** Allowed, but only if no better node is left. */
    AVOID,
    NO
}
