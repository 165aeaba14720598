package io.tagus.fe.cluster.repair;

import io.tagus.be.api.Backend;
import io.tagus.be.api.file.DataFile;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Snapshot;
import io.tagus.fe.catalog.data.Replicas;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.Cluster;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Makes one replica complete while reads and writes go on. The bulk of the files is copied with nothing held; the
 * partition's turn is taken only for those that came meanwhile.
 */
public final class ReplicaCopier {
    /** An append that was committing before the replica was added holds no turn, and may still come between. */
    private static final int MOST_ATTEMPTS = 20;

    private final Sequencer sequencer;
    private final Cluster cluster;
    private final WritePath writePath;

    public ReplicaCopier(Sequencer sequencer, Cluster cluster, WritePath writePath) {
        this.sequencer = sequencer;
        this.cluster = cluster;
        this.writePath = writePath;
    }

    void copy(long tabletId, long backendId) {
        sequencer.commit(Replicas.start(tabletId, backendId));
        // The backend may have old copies of the files, which a collection that began earlier is about to delete.
        writePath.awaitCollection();
        Set<String> copied = new HashSet<>();
        long partitionId = fetchMissing(tabletId, backendId, copied).partitionId();
        writePath.inTurn(partitionId, () -> finish(tabletId, backendId, copied));
    }

    private void finish(long tabletId, long backendId, Set<String> copied) {
        for (int attempt = 1; ; attempt++) {
            fetchMissing(tabletId, backendId, copied);
            try {
                sequencer.commit(Replicas.complete(tabletId, backendId, copied));
                return;
            } catch (TagusException e) {
                if (e.code() != ErrorCode.CONFLICT || attempt == MOST_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** Tries each live, complete replica as the source, since one may have a damaged file. */
    private Tablet fetchMissing(long tabletId, long backendId, Set<String> copied) {
        try (Snapshot snapshot = sequencer.snapshot()) {
            Tablet tablet = snapshot.state().get(Tablet.class, tabletId);
            List<DataFile> missing = tablet.contents().files().stream()
                    .filter(file -> !copied.contains(file.id()))
                    .map(file -> new DataFile(file.id(), file.bytes(), file.checksum(), file.rows()))
                    .toList();
            if (missing.isEmpty()) {
                return tablet;
            }
            Backend target = cluster.backend(snapshot.state().get(Node.class, backendId));
            TagusException failure = ErrorCode.UNAVAILABLE.error("Tablet %s has no live, complete replica", tabletId);
            for (long sourceId : tablet.completeBackendIds().stream()
                    .filter(cluster::isAlive)
                    .toList()) {
                try {
                    target.fetch(Cluster.address(snapshot.state().get(Node.class, sourceId)), missing);
                    missing.forEach(file -> copied.add(file.id()));
                    return tablet;
                } catch (TagusException e) {
                    failure = e;
                }
            }
            throw failure;
        }
    }
}
