package io.tagus.fe.cluster.allocator.model;

/** The tablets with one index in every partition of a colocation group's tables. */
public record Bucket(long colocationId, int index) {}
