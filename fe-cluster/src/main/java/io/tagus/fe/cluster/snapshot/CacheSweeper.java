package io.tagus.fe.cluster.snapshot;

import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.Cluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Has search nodes free the cached blocks of dropped mounts. A mistake costs a fetch, so it needs no lock. */
public record CacheSweeper(Sequencer sequencer, Cluster cluster) {
    private static final Logger LOG = LogManager.getLogger(CacheSweeper.class);

    public void sweep() {
        for (Node node : sequencer.current().nodes()) {
            Cluster.Health health = cluster.health(node.id());
            // Read after the heartbeat, so it has every tablet that was mounted by then.
            CatalogState state = sequencer.current();
            List<Long> dropped = health.cache().bytesByTablet().keySet().stream()
                    .filter(id -> state.find(Tablet.class, id).isEmpty())
                    .toList();
            if (health.isAlive() && !dropped.isEmpty()) {
                try {
                    cluster.backend(node).uncache(cluster.authority(), dropped, mountedFiles(state));
                } catch (TagusException e) {
                    LOG.warn("Could not free the cache of backend {}: {}", node.id(), e.getMessage());
                }
            }
        }
    }

    private static Map<String, Long> mountedFiles(CatalogState state) {
        Map<String, Long> tablets = new HashMap<>();
        state.tablets()
                .filter(Tablet::mounted)
                .forEach(tablet -> tablet.contents().files().forEach(file -> tablets.put(file.id(), tablet.id())));
        return tablets;
    }
}
