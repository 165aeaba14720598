package io.tagus.fe.cluster.allocator;

/** One decider's verdict on one node, with a reason that a user can read. */
public record Decision(Verdict verdict, String decider, String reason) {}
