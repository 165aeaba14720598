package io.tagus.fe.cluster.allocator;

import java.util.List;

/** Every node at one moment, in id order. */
public record ClusterState(List<NodeState> nodes) {
    public List<NodeState> group(String name) {
        return nodes.stream().filter(state -> state.node().group().equals(name)).toList();
    }
}
