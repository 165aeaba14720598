package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Node;
import org.jspecify.annotations.Nullable;

/**
 * What the allocator knows of one node.
 *
 * @param failure why it is not alive, or null if it is
 * @param diskTotalBytes 0 if not known
 * @param replicas how many it holds, of all tables
 */
public record NodeState(Node node, @Nullable String failure, long diskTotalBytes, long diskFreeBytes, int replicas) {
    public boolean isAlive() {
        return failure == null;
    }

    public long diskUsedPercent() {
        return diskTotalBytes <= 0 ? 0 : (long) (100.0 * (diskTotalBytes - diskFreeBytes) / diskTotalBytes);
    }
}
