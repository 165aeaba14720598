package io.tagus.fe.catalog.data;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Binned;
import io.tagus.fe.catalog.model.Incarnation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Records a new run of a backend, and makes each of its replicas complete only if it has all the files. No replica is
 * forgotten, so one that went missing with a disk is complete again when that disk is back.
 *
 * @param fileIds all that its folder holds
 */
public record AdmitNode(long nodeId, String folderId, String runId, Set<Node.Role> roles, Set<String> fileIds)
        implements CatalogChange {
    /** The version at which a tablet has no files. */
    private static final long EMPTY_VERSION = 1;

    /** Refuses another backend's folder, whose files collection would delete as belonging to no replica here. */
    public static void checkFolder(CatalogState state, long nodeId, String folderId) {
        for (Node other : state.nodes()) {
            if (other.id() != nodeId && folders(state, other.id()).contains(folderId)) {
                throw ErrorCode.BACKEND_FAILED.error(
                        "This address answers with the folder of backend %s (%s:%s), so it is not used. If both "
                                + "addresses name one backend, drop this one. Otherwise give it its own folder.",
                        other.id(), other.host(), other.port());
            }
        }
    }

    @Override
    public void applyTo(Draft draft) {
        CatalogState state = draft.state();
        checkFolder(state, nodeId, folderId);
        draft.put(state.get(Node.class, nodeId).withRoles(roles));
        draft.put(new Incarnation(
                Incarnations.of(state, nodeId).map(Incarnation::id).orElseGet(draft::newId),
                nodeId,
                runId,
                Stream.concat(folders(state, nodeId).stream(), Stream.of(folderId))
                        .distinct()
                        .toList()));
        if (state.localReplicaCount(nodeId) > 0) {
            state.tablets().forEach(tablet -> corrected(tablet).ifPresent(draft::put));
        }
        state.binnedTablets()
                .forEach(tablet -> corrected(tablet)
                        .ifPresent(next -> draft.put(
                                new Binned(state.get(Binned.class, tablet.id()).droppedId(), next))));
    }

    private Optional<Tablet> corrected(Tablet tablet) {
        List<Tablet.Replica> replicas = tablet.replicas().stream()
                .map(replica -> replica.backendId() == nodeId ? corrected(tablet, replica) : replica)
                .toList();
        return replicas.equals(tablet.replicas()) ? Optional.empty() : Optional.of(tablet.withReplicas(replicas));
    }

    private Tablet.Replica corrected(Tablet tablet, Tablet.Replica replica) {
        boolean whole = tablet.localFiles().stream().allMatch(file -> fileIds.contains(file.id()));
        boolean complete = replica.version() == tablet.version();
        if (replica.isCloning() || whole == complete) {
            return replica;
        }
        return replica.withVersion(whole ? tablet.version() : EMPTY_VERSION);
    }

    private static List<String> folders(CatalogState state, long nodeId) {
        return Incarnations.of(state, nodeId).map(Incarnation::folderIds).orElse(List.of());
    }
}
