package io.tagus.fe.engine.write;

import io.tagus.be.api.Backend;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.write.KeyLookup;
import io.tagus.be.api.write.RowMerge;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sharing;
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
import java.util.stream.Stream;

/**
 * Turns the keys of a staged step into a delete file, and merged rows if it needs them, on every replica. The lookup runs on a complete replica, in the
 * writer's own groups if they hold one.
 */
record KeyResolver(Cluster cluster, Replicator replicator, String operationId, Groups groups) {
    /** The files that the step adds to its tablet, and the backends that have those which were written for it here. */
    record Resolution(RowMerge.Result files, Set<Long> holders) {
        Optional<WrittenDeletes> found() {
            return Optional.ofNullable(files.deletes());
        }
    }

    /**
     * @param contents the tablet with the transaction's earlier steps
     * @param holders the backends that have all files of those steps, and of this one
     */
    Resolution resolve(CatalogState state, Tablet tablet, Contents contents, Set<Long> holders, Step step) {
        if (step.merge() == null && (step.key().isEmpty() || contents.segments().isEmpty())) {
            return new Resolution(new RowMerge.Result(step.segment(), null, null), holders);
        }
        Step.Found found = step.found();
        if (found != null && found.holdsFor(contents)) {
            return new Resolution(new RowMerge.Result(step.segment(), found.deletes(), null), holders);
        }
        TagusException failure = ErrorCode.UNAVAILABLE.error(
                "Tablet %s has no live, complete replica to look up keys in. Nothing was written.", tablet.id());
        for (Node node : candidates(state, tablet, holders)) {
            try {
                RowMerge.Result files = ask(cluster.backend(node), tablet, contents, step);
                List<DataFile> written = Stream.of(
                                Stream.ofNullable(files.segment()).filter(file -> !file.equals(step.segment())),
                                Stream.ofNullable(files.deletes()).map(WrittenDeletes::file),
                                Stream.ofNullable(files.tombstones()))
                        .flatMap(some -> some)
                        .toList();
                return new Resolution(
                        files, written.isEmpty() ? holders : replicator.deliver(state, node, tablet, written));
            } catch (TagusException e) {
                if (e.code() != ErrorCode.BACKEND_FAILED) {
                    throw e;
                }
                failure = e;
            }
        }
        throw failure;
    }

    private RowMerge.Result ask(Backend backend, Tablet tablet, Contents contents, Step step) {
        TabletFiles files = Storage.tablet(tablet.id(), contents);
        RowMerge.Rules rules = step.merge();
        if (rules == null) {
            KeyLookup lookup = new KeyLookup(operationId, files, step.key(), step.files());
            return new RowMerge.Result(step.segment(), backend.resolve(lookup).orElse(null), null);
        }
        List<DataFile> tombstones =
                contents.tombstones().stream().map(Storage::file).toList();
        return backend.merge(new RowMerge(operationId, rules, files, tombstones, step.segment(), step.deletedKeys()));
    }

    private List<Node> candidates(CatalogState state, Tablet tablet, Set<Long> holders) {
        if (tablet.shared()) {
            // Any data node can read it, so the lookup never has to leave the writer's groups.
            return Stream.concat(Sharing.workers(state, tablet).stream(), Sharing.dataNodes(state, tablet).stream())
                    .distinct()
                    .filter(node -> groups.contains(node.group()) && cluster.isAlive(node.id()))
                    .toList();
        }
        return Quorum.reached(tablet, holders).stream()
                .filter(cluster::isAlive)
                .map(id -> state.get(Node.class, id))
                .sorted(Comparator.comparing(node -> !groups.contains(node.group())))
                .toList();
    }
}
