package io.tagus.fe.cluster.allocator.model;

/** A tablet that is not healthy, and for which nothing can start now. */
public record Waiting(long tabletId, Health health, Priority priority, String reason) {}
