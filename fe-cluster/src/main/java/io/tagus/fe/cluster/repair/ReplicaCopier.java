package io.tagus.fe.cluster.repair;

import io.tagus.be.api.file.DataFile;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Snapshot;
import io.tagus.fe.catalog.data.Incarnations;
import io.tagus.fe.catalog.data.Replicas;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Incarnation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.allocator.model.Move;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** One copy, which makes a replica complete while reads and writes go on. */
final class ReplicaCopier {
    private static final Logger LOG = LogManager.getLogger(ReplicaCopier.class);
    /** Writes are held up only for a tablet that they change faster than a copy catches up. */
    private static final int ATTEMPTS_WITHOUT_TURN = 3;
    /** An append that was committing before the replica was added holds no turn, and may still come between. */
    private static final int ATTEMPTS_IN_TURN = 20;

    private final Mover mover;
    private final Sequencer sequencer;
    private final Cluster cluster;
    private final long tabletId;
    private final long targetId;
    private final @Nullable Long plannedSourceId;
    private final Runnable checkStopped;
    private final Set<String> copied = new HashSet<>();
    /** The run of the target that took those files. */
    private Optional<Incarnation> run = Optional.empty();

    ReplicaCopier(Mover mover, Move move, Runnable checkStopped) {
        this.mover = mover;
        this.sequencer = mover.sequencer();
        this.cluster = mover.cluster();
        this.tabletId = move.tabletId();
        this.targetId = move.backendId();
        this.plannedSourceId = move.sourceId();
        this.checkStopped = checkStopped;
    }

    void copy() {
        sequencer.commit(Replicas.start(tabletId, targetId));
        Tablet tablet = sequencer.current().get(Tablet.class, tabletId);
        // The backend may have old copies of the files, which a collection that began earlier is about to delete.
        mover.writePath()
                .reprieve(
                        targetId,
                        tablet.contents().files().stream()
                                .map(Contents.File::id)
                                .toList());
        // A fetch skips the files that the backend believes it has, so that belief is put to the test.
        mover.checker().check(tabletId, targetId, file -> true);
        if (!catchUp(ATTEMPTS_WITHOUT_TURN)) {
            mover.writePath().inTurn(tablet.partitionId(), checkStopped, () -> {
                if (!catchUp(ATTEMPTS_IN_TURN)) {
                    throw ErrorCode.CONFLICT.error("Tablet %s kept changing while it was copied", tabletId);
                }
            });
        }
    }

    /** Returns whether the replica is complete. */
    private boolean catchUp(int attempts) {
        for (int attempt = 0; attempt < attempts; attempt++) {
            fetchMissing();
            checkStopped.run();
            try {
                sequencer.commit(
                        draft -> Replicas.complete(tabletId, targetId, hasRestarted(draft.state()) ? Set.of() : copied)
                                .applyTo(draft));
                return true;
            } catch (TagusException e) {
                if (e.code() != ErrorCode.CONFLICT) {
                    throw e;
                }
                // The change that came between may not be published yet. This waits for it.
                sequencer.commit(draft -> {});
            }
        }
        return false;
    }

    private boolean hasRestarted(CatalogState state) {
        return !Incarnations.of(state, targetId).equals(run);
    }

    private void fetchMissing() {
        try (Snapshot pin = sequencer.snapshot()) {
            Tablet tablet = pin.state().get(Tablet.class, tabletId);
            if (hasRestarted(pin.state())) {
                run = Incarnations.of(pin.state(), targetId);
                copied.clear();
            }
            List<Contents.File> missing = tablet.contents().files().stream()
                    .filter(file -> !copied.contains(file.id()))
                    .toList();
            report(tablet);
            for (List<DataFile> batch : FileBatches.of(missing)) {
                fetch(pin.state(), tablet, batch);
                report(tablet);
            }
        }
    }

    /** Replicas can be damaged in different files, so when none gives the whole batch, each file is sought alone. */
    private void fetch(CatalogState state, Tablet tablet, List<DataFile> batch) {
        Optional<TagusException> failure = fetchFromAny(state, tablet, batch);
        if (failure.isEmpty()) {
            return;
        }
        if (batch.size() == 1) {
            throw failure.get();
        }
        batch.forEach(file -> fetch(state, tablet, List.of(file)));
    }

    private Optional<TagusException> fetchFromAny(CatalogState state, Tablet tablet, List<DataFile> files) {
        Set<String> ids = files.stream().map(DataFile::id).collect(Collectors.toSet());
        Node target = state.get(Node.class, targetId);
        Optional<TagusException> first = Optional.empty();
        for (long sourceId : sources(tablet)) {
            checkStopped.run();
            if (!cluster.isAlive(targetId)) {
                break;
            }
            mover.board().readsFrom(tabletId, sourceId);
            Node source = state.get(Node.class, sourceId);
            try {
                cluster.backend(target, List.of(source)).fetch(Cluster.address(source), files);
                copied.addAll(ids);
                return Optional.empty();
            } catch (TagusException e) {
                first = first.or(() -> Optional.of(e));
                suspect(sourceId, ids);
            }
        }
        return first.or(() -> Optional.of(ErrorCode.UNAVAILABLE.error(
                "Backend %s is not alive, or no other replica of tablet %s is", targetId, tabletId)));
    }

    /** Every file is checked as it arrives, so after the complete replicas any other may give it. */
    private List<Long> sources(Tablet tablet) {
        return Stream.of(
                        Stream.ofNullable(plannedSourceId),
                        tablet.completeBackendIds().stream(),
                        tablet.backendIds().stream())
                .flatMap(ids -> ids)
                .distinct()
                .filter(id -> id != targetId && tablet.backendIds().contains(id) && cluster.isAlive(id))
                .toList();
    }

    private void suspect(long sourceId, Set<String> fileIds) {
        try {
            mover.checker().check(tabletId, sourceId, file -> fileIds.contains(file.id()));
        } catch (TagusException e) {
            LOG.debug("Could not check tablet {} on backend {}", tabletId, sourceId, e);
        }
    }

    private void report(Tablet tablet) {
        List<Contents.File> all = tablet.contents().files();
        List<Contents.File> done =
                all.stream().filter(file -> copied.contains(file.id())).toList();
        long bytes = done.stream().mapToLong(Contents.File::bytes).sum();
        mover.board()
                .progressed(
                        tabletId,
                        new MoveStatus.Progress(
                                done.size(),
                                all.size(),
                                bytes,
                                tablet.contents().bytes()));
    }
}
