package io.tagus.fe.catalog.data;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Tablet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The steps in the life of a replica. Each is planned on an older catalog value, so each checks again. */
public final class Replicas {
    private Replicas() {}

    /** Adds a replica with no files yet, unless the backend has one. From then on, writes deliver to it too. */
    public static CatalogChange start(long tabletId, long backendId) {
        return draft -> {
            Tablet tablet = draft.state().get(Tablet.class, tabletId);
            Node node = draft.state().get(Node.class, backendId);
            if (!tablet.backendIds().contains(node.id())) {
                draft.put(with(tablet, new Tablet.Replica(backendId, Tablet.Replica.CLONING)));
            }
        };
    }

    /** Makes a replica complete, if the files that it is known to have are all that the tablet has now. */
    public static CatalogChange complete(long tabletId, long backendId, Set<String> fileIds) {
        return draft -> {
            Tablet tablet = draft.state().get(Tablet.class, tabletId);
            boolean whole = tablet.contents().files().stream().allMatch(file -> fileIds.contains(file.id()));
            if (!whole || !tablet.backendIds().contains(backendId)) {
                throw ErrorCode.CONFLICT.error("Tablet %s changed while it was copied", tabletId);
            }
            draft.put(with(tablet, new Tablet.Replica(backendId, tablet.version())));
        };
    }

    /**
     * Drops a replica. A complete one goes only if the live, complete others fill the allocation, by the tags and the
     * allocation as they are now.
     */
    public static CatalogChange drop(long tabletId, long backendId, Set<Long> aliveBackendIds) {
        return draft -> {
            Tablet tablet = draft.state().get(Tablet.class, tabletId);
            Tablet next = tablet.withReplicas(others(tablet, backendId).toList());
            if (tablet.completeBackendIds().contains(backendId) && !isFilled(draft.state(), next, aliveBackendIds)) {
                throw ErrorCode.CONFLICT.error("Tablet %s still needs its replica on backend %s", tabletId, backendId);
            }
            draft.put(next);
        };
    }

    private static boolean isFilled(CatalogState state, Tablet tablet, Set<Long> aliveBackendIds) {
        List<String> groups = tablet.completeBackendIds().stream()
                .filter(aliveBackendIds::contains)
                .map(id -> state.get(Node.class, id).group())
                .toList();
        return state.get(Partition.class, tablet.partitionId()).allocation().replicas().entrySet().stream()
                .allMatch(wanted ->
                        groups.stream().filter(wanted.getKey()::equals).count() >= wanted.getValue());
    }

    private static Tablet with(Tablet tablet, Tablet.Replica replica) {
        return tablet.withReplicas(Stream.concat(others(tablet, replica.backendId()), Stream.of(replica))
                .toList());
    }

    private static Stream<Tablet.Replica> others(Tablet tablet, long backendId) {
        return tablet.replicas().stream().filter(replica -> replica.backendId() != backendId);
    }
}
