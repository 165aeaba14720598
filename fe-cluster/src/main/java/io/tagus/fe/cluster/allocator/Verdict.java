package io.tagus.fe.cluster.allocator;

/** A decider's answer. */
public enum Verdict {
    YES,
    /** Allowed, but only if no better node is left. */
    AVOID,
    NO
}
