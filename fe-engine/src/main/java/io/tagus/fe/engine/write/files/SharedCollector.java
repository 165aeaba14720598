package io.tagus.fe.engine.write.files;

import io.tagus.be.api.Authority;
import io.tagus.be.api.file.FileIds;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Sharing;
import io.tagus.fe.catalog.data.PreparedLoads;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * In cloud mode, deletes from the shared storage and from the backends' caches the files that nothing holds. It looks in
 * the order that {@link FileCollector} does, for the same reason: files, then operations, then the catalog.
 */
public final class SharedCollector {
    private static final Logger LOG = LogManager.getLogger(SharedCollector.class);
    private static final int DELETED_AT_ONCE = 200;

    private final Sequencer sequencer;
    private final Cluster cluster;
    private final Operations operations;
    private final Supplier<Predicate<String>> backedUp;

    /** Files that arrive under their old ids, and so belong to no live operation. */
    private final List<Set<String>> spared = new CopyOnWriteArrayList<>();

    /** Those that began to arrive during the running round. It is also the lock that is held while a backend deletes. */
    private final Set<String> reprieved = new HashSet<>();

    /** By backend, the files of an order that it never answered, and may yet carry out. Guarded by that same lock. */
    private final Map<Long, Set<String>> unanswered = new HashMap<>();

    public SharedCollector(Sequencer sequencer, Cluster cluster, Operations operations) {
        this(sequencer, cluster, operations, () -> file -> false);
    }

    /** @param backedUp tells the files that backups of the catalog name. It is asked last, since a statement holds them until the backup does */
    public SharedCollector(
            Sequencer sequencer, Cluster cluster, Operations operations, Supplier<Predicate<String>> backedUp) {
        this.backedUp = backedUp;
        this.sequencer = sequencer;
        this.cluster = cluster;
        this.operations = operations;
    }

    /** Runs work during which these files are not collected, although the catalog does not name them. */
    void sparing(Collection<String> fileIds, Runnable work) {
        Set<String> arriving = Set.copyOf(fileIds);
        spared.add(arriving);
        try {
            synchronized (reprieved) {
                unanswered.forEach((backendId, doomed) -> {
                    if (!Collections.disjoint(doomed, arriving)) {
                        throw ErrorCode.CONFLICT.error(
                                "Backend %s stopped answering while it deleted earlier copies of these files. Start it or drop it, and run the restore again.",
                                backendId);
                    }
                });
                reprieved.addAll(arriving);
            }
            work.run();
        } finally {
            spared.remove(arriving);
        }
    }

    public synchronized void collect() {
        Authority authority = cluster.authority();
        CatalogState current = sequencer.current();
        List<Node> nodes = Sharing.isOn(current)
                ? current.nodes().stream()
                        .filter(node -> cluster.isAlive(node.id()))
                        .toList()
                : List.of();
        settleUnanswered(authority, nodes);
        Map<Node, Set<String>> cached = new LinkedHashMap<>();
        nodes.forEach(node -> succeeds(
                node, () -> cached.put(node, new TreeSet<>(cluster.backend(node).listCached()))));
        Set<String> stored = new TreeSet<>();
        Node agent = nodes.stream()
                .filter(node ->
                        succeeds(node, () -> stored.addAll(cluster.backend(node).listShared())))
                .findFirst()
                .orElse(null);
        // A restore that has begun by now shows below: among the spared files, or in the catalog.
        synchronized (reprieved) {
            reprieved.clear();
        }
        if (agent == null) {
            return;
        }
        List<Set<String>> unused =
                Stream.concat(Stream.of(stored), cached.values().stream()).toList();
        Set<String> live = operations.live();
        for (Set<String> files : unused) {
            files.removeIf(file -> live.contains(FileIds.operationOf(file)));
            spared.forEach(files::removeAll);
        }
        for (CatalogState state : sequencer.statesInUse()) {
            if (!unused.stream().allMatch(Set::isEmpty)) {
                spare(state, stored, cached.values());
            }
        }
        stored.removeIf(backedUp.get());
        cached.forEach((node, files) -> {
            if (!files.isEmpty()) {
                succeeds(node, () -> cluster.backend(node).delete(authority, List.copyOf(files)));
            }
        });
        succeeds(agent, () -> delete(authority, agent, List.copyOf(stored)));
    }

    /** A mounted table may have the ids of its source's files, but it reads them from its repository. */
    private static void spare(CatalogState state, Set<String> stored, Collection<Set<String>> cached) {
        Set<String> prepared = PreparedLoads.fileIds(state);
        stored.removeAll(prepared);
        cached.forEach(files -> files.removeAll(prepared));
        Stream.concat(state.tablets(), state.binnedTablets())
                .forEach(tablet -> tablet.contents().files().forEach(file -> {
                    cached.forEach(files -> files.remove(file.id()));
                    if (!tablet.mounted()) {
                        stored.remove(file.id());
                    }
                }));
    }

    private void delete(Authority authority, Node agent, List<String> files) {
        for (int from = 0; from < files.size(); from += DELETED_AT_ONCE) {
            synchronized (reprieved) {
                List<String> batch = files.subList(from, Math.min(files.size(), from + DELETED_AT_ONCE)).stream()
                        .filter(file -> !reprieved.contains(file))
                        .toList();
                unanswered.computeIfAbsent(agent.id(), id -> new HashSet<>()).addAll(batch);
                cluster.backend(agent).deleteShared(authority, batch);
                unanswered.remove(agent.id());
            }
        }
    }

    /** A backend that answers an empty order has ended the earlier ones. */
    private void settleUnanswered(Authority authority, List<Node> alive) {
        synchronized (reprieved) {
            unanswered
                    .keySet()
                    .removeIf(id -> sequencer.current().find(Node.class, id).isEmpty());
            for (Node node : alive) {
                if (unanswered.containsKey(node.id())
                        && succeeds(node, () -> cluster.backend(node).deleteShared(authority, List.of()))) {
                    unanswered.remove(node.id());
                }
            }
        }
    }

    private static boolean succeeds(Node node, Runnable call) {
        try {
            call.run();
            return true;
        } catch (TagusException e) {
            LOG.warn("Could not collect shared files through backend {}: {}", node.id(), e.getMessage());
            return false;
        }
    }
}
