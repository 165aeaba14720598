package io.tagus.fe.cluster.allocator.model;

import io.tagus.fe.catalog.model.Node;
import org.jspecify.annotations.Nullable;

/**
 * What the allocator knows of one node.
 *
 * @param failure why it is not alive, or null if it is
 * @param deadMillis for how long it has not been alive
 * @param diskTotalBytes 0 if not known
 * @param replicas how many local ones it holds, of all tables
 */
public record NodeState(
        Node node, @Nullable String failure, long deadMillis, long diskTotalBytes, long diskFreeBytes, int replicas) {
    public long id() {
        return node.id();
    }

    public String group() {
        return node.group();
    }

    public boolean isAlive() {
        return failure == null;
    }

    NodeState plus(int moreReplicas, long moreBytes) {
        return new NodeState(
                node, failure, deadMillis, diskTotalBytes, diskFreeBytes - moreBytes, replicas + moreReplicas);
    }

    /** Whether it is alive, and is meant to stay. */
    public boolean inService() {
        return isAlive() && !node.decommissioning();
    }
}
