package io.tagus.fe.cluster.repair;

import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.Node;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Drops the decommissioned backends that hold no replica, once no statement or transaction needs their files. */
final class Retirer {
    private static final Logger LOG = LogManager.getLogger(Retirer.class);

    private final Sequencer sequencer;
    private final WritePath writePath;
    private final Executor executor;
    private final Set<Long> beingAsked = ConcurrentHashMap.newKeySet();

    Retirer(Sequencer sequencer, WritePath writePath, Executor executor) {
        this.sequencer = sequencer;
        this.writePath = writePath;
        this.executor = executor;
    }

    void retireEmptied() {
        CatalogState state = sequencer.current();
        for (Node node : state.nodes()) {
            if (isEmptied(state, node) && beingAsked.add(node.id())) {
                executor.execute(() -> retire(node));
            }
        }
    }

    private void retire(Node node) {
        try {
            if (!writePath.isInUse(node)) {
                sequencer.commit(draft -> draft.state()
                        .find(Node.class, node.id())
                        .filter(current -> isEmptied(draft.state(), current))
                        .ifPresent(draft::remove));
            }
        } catch (TagusException e) {
            LOG.warn("Could not drop the decommissioned backend {}: {}", node.id(), e.getMessage());
        } finally {
            beingAsked.remove(node.id());
        }
    }

    private static boolean isEmptied(CatalogState state, Node node) {
        return node.decommissioning() && state.replicaCount(node.id()) == 0;
    }
}
