package io.tagus.fe.cluster.allocator.model;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** All that an allocation round looks at.  */
public record Layout(ClusterState cluster, List<TabletState> tablets, List<Colocation> colocations, Activity activity) {
    /** The layout once every move of a plan has succeeded. */
    public Layout after(Plan plan) {
        Map<Long, Move> moves = plan.moves().stream().collect(Collectors.toMap(Move::tabletId, move -> move));
        return new Layout(
                cluster,
                tablets.stream()
                        .map(tablet -> moves.containsKey(tablet.id()) ? after(tablet, moves.get(tablet.id())) : tablet)
                        .toList(),
                colocations.stream()
                        .map(group -> group.remapped(plan.buckets()))
                        .toList(),
                activity);
    }

    private static TabletState after(TabletState tablet, Move move) {
        return switch (move.action()) {
            case DROP -> tablet.without(move.backendId());
            case COPY ->
                (move.replaces() == null ? tablet : tablet.without(move.replaces()))
                        .with(Copy.complete(move.backendId()));
        };
    }
}
