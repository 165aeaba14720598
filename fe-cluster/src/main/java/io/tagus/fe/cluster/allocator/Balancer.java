package io.tagus.fe.cluster.allocator;

/** Plans one round for the tablets of one pool. The three steps are called once each, in this order. */
interface Balancer {
    /** Gives tablets the replicas that they lack, the most urgent first. */
    void allocateUnassigned();

    /** Replaces the replicas that may not stay where they are, and drops those that are not needed. */
    void moveShards();

    /** Evens the load inside each group. */
    void balance();
}
