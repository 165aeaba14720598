package io.tagus.fe.cluster.allocator;

/**
 * How much each kind of load counts.
 *
 * @param overall the share of a node's replica count
 * @param table the share of its count of one table's replicas
 * @param bytes the share of its bytes, in units of the group's mean replica
 * @param leastUnitBytes the smallest such unit, so that small tables do not move for their size
 * @param movesForTable whether the table's share also moves replicas, and does not only place new ones
 */
record Weight(double overall, double table, double bytes, long leastUnitBytes, boolean movesForTable) {
    static final Weight LOCAL = new Weight(0.45, 0.55, 0.5, 64L << 20, true);
    static final Weight REMOTE = new Weight(0.5, 0.1, 0.5, 1, false);

    /** The weight of a node for an empty replica. The lightest node of a group takes the next one. */
    double of(double replicas, int tableReplicas) {
        return overall * replicas + table * tableReplicas;
    }
}
