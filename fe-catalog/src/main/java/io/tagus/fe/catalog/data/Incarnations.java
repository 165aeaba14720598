package io.tagus.fe.catalog.data;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Incarnation;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells which backends have restarted between two catalog values, and so may have lost uncommitted files. */
public final class Incarnations {
    private Incarnations() {}

    public static Optional<Incarnation> of(CatalogState state, long nodeId) {
        return state.ownedBy(nodeId, Incarnation.class).stream().findFirst();
    }

    public static boolean anyRestarted(CatalogState then, CatalogState now) {
        return now.nodes().stream().anyMatch(node -> !isSameRun(node.id(), then, now));
    }

    /** Those of the backends that took a file while the catalog was {@code then} which are still in the same run. */
    public static Set<Long> stillHolding(Set<Long> holders, CatalogState then, CatalogState now) {
        return holders.stream().filter(id -> isSameRun(id, then, now)).collect(Collectors.toSet());
    }

    private static boolean isSameRun(long nodeId, CatalogState then, CatalogState now) {
        return of(then, nodeId).equals(of(now, nodeId));
    }
}
