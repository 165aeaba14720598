package io.tagus.fe.cluster.allocator;

/**
 * How full a disk may be.
 *
 * @param highPercent above it, other nodes are preferred
 * @param floodPercent above it, with less than {@code floodFreeBytes} left, the node takes no replica
 */
public record DiskLimits(long highPercent, long floodPercent, long floodFreeBytes) {}
