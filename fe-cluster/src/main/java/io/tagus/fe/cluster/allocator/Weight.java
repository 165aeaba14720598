package io.tagus.fe.cluster.allocator;

/**
 * How loaded a node is, for one table's replicas. The lightest node of a group takes the next one. The group's averages
 * are the same for each of its nodes, so they are left out.
 *
 * @param overall the share of the node's replica count
 * @param table the share of its count of this table's replicas
 */
public record Weight(int overall, int table) {
    public static final Weight STANDARD = new Weight(45, 55);

    public long of(long replicas, long tableReplicas) {
        return overall * replicas + table * tableReplicas;
    }
}
