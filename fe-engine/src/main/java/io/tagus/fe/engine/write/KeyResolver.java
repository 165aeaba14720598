package io.tagus.fe.engine.write;

import io.tagus.be.api.write.KeyLookup;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.data.Quorum;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.catalog.rights.Groups;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.engine.write.files.Replicator;
import io.tagus.fe.planner.context.Storage;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Turns the keys of a staged step into a delete file on every replica. The lookup runs on a complete replica, in the
 * writer's own groups if they hold one.
 */
record KeyResolver(Cluster cluster, Replicator replicator, String operationId, Groups groups) {
    /** The rows found, if any, and the backends that have the file of their positions. */
    record Resolution(Optional<WrittenDeletes> found, Set<Long> holders) {}

    /**
     * @param contents the tablet with the transaction's earlier steps
     * @param holders the backends that have all files of those steps, and of this one
     */
    Resolution resolve(CatalogState state, Tablet tablet, Contents contents, Set<Long> holders, Step step) {
        if (step.key().isEmpty() || contents.segments().isEmpty()) {
            return new Resolution(Optional.empty(), holders);
        }
        KeyLookup lookup = new KeyLookup(operationId, Storage.tablet(tablet.id(), contents), step.key(), step.files());
        TagusException failure = ErrorCode.UNAVAILABLE.error(
                "Tablet %s has no live, complete replica to look up keys in. Nothing was written.", tablet.id());
        for (Node node : candidates(state, tablet, holders)) {
            try {
                Optional<WrittenDeletes> found = cluster.backend(node).resolve(lookup);
                return new Resolution(
                        found,
                        found.map(deletes -> replicator.deliver(state, node, tablet, List.of(deletes.file())))
                                .orElse(holders));
            } catch (TagusException e) {
                if (e.code() != ErrorCode.BACKEND_FAILED) {
                    throw e;
                }
                failure = e;
            }
        }
        throw failure;
    }

    private List<Node> candidates(CatalogState state, Tablet tablet, Set<Long> holders) {
        return Quorum.reached(tablet, holders).stream()
                .filter(cluster::isAlive)
                .map(id -> state.get(Node.class, id))
                .sorted(Comparator.comparing(node -> !groups.contains(node.group())))
                .toList();
    }
}
