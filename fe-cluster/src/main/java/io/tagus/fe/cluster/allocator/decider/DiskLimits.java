package io.tagus.fe.cluster.allocator.decider;

/**
 * How full a disk may be.
 *
 * @param highPercent above it, other nodes are preferred
 * @param relocatePercent above it, replicas move to nodes that are under {@code highPercent}
 * @param floodPercent above it, with less than {@code floodFreeBytes} left, the node takes no replica
 */
public record DiskLimits(long highPercent, long relocatePercent, long floodPercent, long floodFreeBytes) {}
