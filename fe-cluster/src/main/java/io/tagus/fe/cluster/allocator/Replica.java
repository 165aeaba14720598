package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Node;
import java.util.List;

/**
 * A replica that needs a node.
 *
 * @param group the resource group that it counts toward
 * @param peers the nodes that hold the tablet's other replicas
 */
public record Replica(String group, Pool pool, List<Node> peers) {}
