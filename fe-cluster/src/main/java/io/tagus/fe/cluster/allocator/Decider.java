package io.tagus.fe.cluster.allocator;

/** One rule of placement. It is asked for every replica, so a YES should cost no more than a comparison. */
public interface Decider {
    Decision canPlace(Replica replica, NodeState target, ClusterState state);
}
