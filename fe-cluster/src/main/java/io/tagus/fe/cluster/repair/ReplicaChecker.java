package io.tagus.fe.cluster.repair;

import io.tagus.be.api.Backend;
import io.tagus.be.api.file.DataFile;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Snapshot;
import io.tagus.fe.catalog.data.Replicas;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Has backends read the files of their replicas through, and marks a replica bad if one is missing or corrupt. */
public record ReplicaChecker(Sequencer sequencer, Cluster cluster, BooleanSupplier stopping) {
    private static final Logger LOG = LogManager.getLogger(ReplicaChecker.class);

    /** Returns the ids of the damaged files. A replica that was never said to have them all is not marked. */
    List<String> check(long tabletId, long backendId, Predicate<Contents.File> which) {
        try (Snapshot pin = sequencer.snapshot()) {
            Tablet tablet = pin.state().get(Tablet.class, tabletId);
            Backend backend = cluster.backend(pin.state().get(Node.class, backendId));
            List<String> damaged = new ArrayList<>();
            for (List<DataFile> batch :
                    FileBatches.of(tablet.localFiles().stream().filter(which).toList())) {
                if (stopping.getAsBoolean()) {
                    throw ErrorCode.INTERRUPTED.error("The server is stopping");
                }
                damaged.addAll(backend.verify(batch));
            }
            if (!damaged.isEmpty() && tablet.completeBackendIds().contains(backendId)) {
                markBad(tabletId, backendId, damaged);
            }
            return damaged;
        }
    }

    private void markBad(long tabletId, long backendId, List<String> damaged) {
        String finding =
                "Files %s of tablet %s are missing or corrupt on backend %s".formatted(damaged, tabletId, backendId);
        try {
            sequencer.commit(Replicas.mark(tabletId, backendId, Tablet.Mark.BAD));
            LOG.warn("{}. The replica is marked bad.", finding);
        } catch (TagusException e) {
            LOG.error("{}. The replica stays as it is: {}", finding, e.getMessage());
        }
    }
}
