package io.tagus.fe.cluster.allocator.decider;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The copies that are running or planned, by node. */
public final class Traffic {
    private final Map<Long, Integer> incoming = new HashMap<>();
    private final Map<Long, Integer> outgoing = new HashMap<>();
    private final Map<Long, Long> growth = new HashMap<>();

    public void startCopy(@Nullable Long sourceId, long targetId) {
        incoming.merge(targetId, 1, Integer::sum);
        if (sourceId != null) {
            outgoing.merge(sourceId, 1, Integer::sum);
        }
    }

    /** Notes that a node's disk will gain bytes, or lose them if negative. */
    public void grow(long nodeId, long bytes) {
        growth.merge(nodeId, bytes, Long::sum);
    }

    public int incoming(long nodeId) {
        return incoming.getOrDefault(nodeId, 0);
    }

    public int outgoing(long nodeId) {
        return outgoing.getOrDefault(nodeId, 0);
    }

    long growth(long nodeId) {
        return growth.getOrDefault(nodeId, 0L);
    }
}
