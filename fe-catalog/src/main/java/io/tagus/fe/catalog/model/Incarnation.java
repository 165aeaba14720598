package io.tagus.fe.catalog.model;

import io.tagus.fe.catalog.CatalogState;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The run of a backend whose files were last compared with the catalog. Between two runs a folder can be emptied,
 * replaced or rolled back, so a file that one run took proves nothing about the next.
 *
 * @param folderIds every folder that the backend has answered with, since an earlier one may come back
 */
public record Incarnation(long id, long nodeId, String runId, List<String> folderIds) implements Entity {
    public static Optional<Incarnation> of(CatalogState state, long nodeId) {
        return state.ownedBy(nodeId, Incarnation.class).stream().findFirst();
    }

    /** The backends that may no longer have the uncommitted files that they took while the catalog was {@code then}. */
    public static Set<Long> restarted(CatalogState then, CatalogState now) {
        return now.nodes().stream()
                .map(Node::id)
                .filter(id -> !of(then, id).equals(of(now, id)))
                .collect(Collectors.toSet());
    }

    /** Those of the backends that took a file while the catalog was {@code then} which are still in the same run. */
    public static Set<Long> stillHolding(Set<Long> holders, CatalogState then, CatalogState now) {
        return holders.stream().filter(id -> of(then, id).equals(of(now, id))).collect(Collectors.toSet());
    }

    @Override
    public List<Long> owners() {
        return List.of(nodeId);
    }
}
