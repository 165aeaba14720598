package io.tagus.fe.cluster.allocator.model;

import java.util.List;

/** Every node at one moment, in id order. */
public record ClusterState(List<NodeState> nodes) {}
