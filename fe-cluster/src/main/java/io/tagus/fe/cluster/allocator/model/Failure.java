package io.tagus.fe.cluster.allocator.model;

/**
 * The copies of one tablet to one node that have failed in a row.
 *
 * @param backingOff whether it is too soon for another
 * @param error why the last one failed
 */
public record Failure(int attempts, boolean backingOff, String error) {}
