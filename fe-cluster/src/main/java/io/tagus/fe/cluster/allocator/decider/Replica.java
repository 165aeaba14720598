package io.tagus.fe.cluster.allocator.decider;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.allocator.model.Failure;
import io.tagus.fe.cluster.allocator.model.Pool;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A replica that is on a node, or needs one.
 *
 * @param group the resource group that it counts toward
 * @param peers the nodes that hold the tablet's other replicas
 * @param bucketNodes where its colocation group has its bucket; null if it is not colocated
 * @param sourceId the node that it would be copied from
 * @param failures earlier copies of the tablet, by node
 */
public record Replica(
        String group,
        Pool pool,
        List<Node> peers,
        long bytes,
        @Nullable List<Long> bucketNodes,
        @Nullable Long sourceId,
        Map<Long, Failure> failures) {
    /** A replica of a new tablet. */
    public Replica(String group, Pool pool, List<Node> peers) {
        this(group, pool, peers, 0, null, null, Map.of());
    }
}
