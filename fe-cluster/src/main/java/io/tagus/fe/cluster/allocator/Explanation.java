package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.decider.NodeDecision;
import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.allocator.model.Priority;
import java.util.List;

/**
 * Why a tablet's replicas are where they are.
 *
 * @param nodes for each node of the cluster: whether its replica may stay, or if it has none, whether it may take one
 */
public record Explanation(long tabletId, Health health, Priority priority, List<NodeDecision> nodes) {}
