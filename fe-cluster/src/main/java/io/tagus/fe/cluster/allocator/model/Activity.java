package io.tagus.fe.cluster.allocator.model;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What has come of earlier rounds, and what operators have asked for.
 *
 * @param running the moves that have not ended
 * @param failures by tablet, and then by node
 * @param urgent the tablets under ADMIN REPAIR
 */
public record Activity(List<Move> running, Map<Long, Map<Long, Failure>> failures, Set<Long> urgent) {
    public static final Activity NONE = new Activity(List.of(), Map.of(), Set.of());

    public Map<Long, Failure> failuresOf(long tabletId) {
        return failures.getOrDefault(tabletId, Map.of());
    }
}
