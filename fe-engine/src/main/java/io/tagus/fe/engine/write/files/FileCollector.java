package io.tagus.fe.engine.write.files;

import io.tagus.be.api.Authority;
import io.tagus.be.api.file.FileIds;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.data.PreparedLoads;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * Deletes the files that neither the catalog, a running statement nor a live operation holds.
 *
 * <p>The order of its looks makes it safe without a lock: files, then operations, then the catalog. A listed file's
 * operation began before the listing. If it has ended by the second look, whatever it committed shows in the third.
 */
public final class FileCollector {
    private static final Logger LOG = LogManager.getLogger(FileCollector.class);

    private final Sequencer sequencer;
    private final Cluster cluster;
    private final Operations operations;
    private final Supplier<Predicate<String>> backedUp;
    /** By backend. Each set is also the lock that is held while that backend deletes. */
    private final Map<Long, Set<String>> reprieves = new ConcurrentHashMap<>();

    /** Files that arrive under their old ids, and so belong to no live operation. By backend. */
    private final List<Map<Long, List<String>>> spared = new CopyOnWriteArrayList<>();

    public FileCollector(Sequencer sequencer, Cluster cluster, Operations operations) {
        this(sequencer, cluster, operations, () -> file -> false);
    }

    /** @param backedUp tells the files that backups of the catalog name. It is asked last, since a statement holds them until the backup does */
    public FileCollector(
            Sequencer sequencer, Cluster cluster, Operations operations, Supplier<Predicate<String>> backedUp) {
        this.backedUp = backedUp;
        this.sequencer = sequencer;
        this.cluster = cluster;
        this.operations = operations;
    }

    /**
     * Keeps a round that began before a backend became a replica from deleting the tablet's files there. It waits only
     * for a deletion that is under way on that backend.
     */
    void reprieve(long backendId, Collection<String> fileIds) {
        Set<String> reprieved = reprievedOn(backendId);
        synchronized (reprieved) {
            reprieved.addAll(fileIds);
        }
    }

    void sparing(Map<Long, List<String>> fileIds, Runnable work) {
        spared.add(fileIds);
        try {
            fileIds.forEach(this::reprieve);
            work.run();
        } finally {
            spared.remove(fileIds);
        }
    }

    /** Whether a running statement may still read a replica on the backend, or an open or prepared transaction has files there. */
    boolean isInUse(Node node) {
        if (sequencer.statesInUse().stream().anyMatch(state -> state.replicaCount(node.id()) > 0)) {
            return true;
        }
        Set<String> live = operations.live();
        Set<String> prepared = PreparedLoads.fileIds(sequencer.current());
        return cluster.isAlive(node.id())
                && cluster.backend(node).listFiles().stream()
                        .anyMatch(file -> live.contains(FileIds.operationOf(file)) || prepared.contains(file));
    }

    public synchronized void collect() {
        Authority authority = cluster.authority();
        Map<Long, Set<String>> unused = new LinkedHashMap<>();
        List<Node> nodes = sequencer.current().nodes().stream()
                .filter(node -> cluster.isAlive(node.id()))
                .toList();
        for (Node node : nodes) {
            tryOn(
                    node,
                    () -> unused.put(
                            node.id(), new TreeSet<>(cluster.backend(node).listFiles())));
        }

        // Any replica that was added by now shows in the catalog below.
        for (Set<String> reprieved : reprieves.values()) {
            synchronized (reprieved) {
                reprieved.clear();
            }
        }
        Set<String> live = operations.live();
        unused.values().forEach(files -> files.removeIf(file -> live.contains(FileIds.operationOf(file))));

        for (Map<Long, List<String>> arriving : spared) {
            unused.forEach((id, files) -> arriving.getOrDefault(id, List.of()).forEach(files::remove));
        }
        for (CatalogState state : sequencer.statesInUse()) {
            unused.values().removeIf(Set::isEmpty);
            if (!unused.isEmpty()) {
                spare(state, unused);
            }
        }

        Predicate<String> kept = backedUp.get();
        unused.values().forEach(files -> files.removeIf(kept));
        for (Node node : nodes) {
            Set<String> reprieved = reprievedOn(node.id());
            synchronized (reprieved) {
                List<String> files = unused.getOrDefault(node.id(), Set.of()).stream()
                        .filter(file -> !reprieved.contains(file))
                        .toList();
                if (!files.isEmpty()) {
                    tryOn(node, () -> cluster.backend(node).delete(authority, files));
                }
            }
        }
    }

    private Set<String> reprievedOn(long backendId) {
        return reprieves.computeIfAbsent(backendId, id -> new HashSet<>());
    }

    private static void spare(CatalogState state, Map<Long, Set<String>> unused) {
        Set<String> prepared = PreparedLoads.fileIds(state);
        unused.values().forEach(files -> files.removeAll(prepared));
        Stream.concat(state.tablets(), state.binnedTablets()).forEach(tablet -> {
            for (long backendId : tablet.backendIds()) {
                Set<String> files = unused.get(backendId);
                if (files != null) {
                    tablet.localFiles().forEach(file -> files.remove(file.id()));
                }
            }
        });
    }

    /** One backend's failure must not keep the others' disks full. */
    private static void tryOn(Node node, Runnable call) {
        try {
            call.run();
        } catch (TagusException e) {
            LOG.warn("Could not collect the files of backend {}: {}", node.id(), e.getMessage());
        }
    }
}
