package io.tagus.fe.cluster.allocator.model;

import java.util.List;
import java.util.Map;

/**
 * The outcome of an allocation round.
 *
 * @param buckets the buckets that have new nodes, to be stored before any move starts
 * @param moves those that may start now, the most urgent first, and at most one for a tablet
 */
public record Plan(Map<Bucket, List<Long>> buckets, List<Move> moves, List<Waiting> waiting) {
    public boolean changesNothing() {
        return buckets.isEmpty() && moves.isEmpty();
    }
}
