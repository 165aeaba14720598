package io.tagus.be.api;

/** Who gives an order: a cluster, and the epoch of its leader, which grows with each start. */
public record Authority(String clusterId, long epoch) {}
