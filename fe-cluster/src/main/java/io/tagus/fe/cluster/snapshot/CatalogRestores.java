package io.tagus.fe.cluster.snapshot;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Sharing;
import io.tagus.fe.catalog.data.Incarnations;
import io.tagus.fe.catalog.data.RestoreCatalog;
import io.tagus.fe.catalog.model.Binned;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.catalog.store.CatalogDump;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.repair.WritePath;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** RESTORE CATALOG: finds the backends that still have each saved tablet's files, and then goes back in one commit. */
public record CatalogRestores(Sequencer sequencer, Cluster cluster, CatalogBackups backups, WritePath writePath) {
    /** Returns the name of a new backup, of the catalog that was replaced. */
    public String restore(String name) {
        CatalogDump dump = backups.read(name);
        if (!dump.clusterId().equals(sequencer.leadership().clusterId())) {
            throw ErrorCode.INVALID.error(
                    "Catalog backup '%s' is of another cluster (%s). To replace a catalog that is lost, stop the server and run 'tagus restore-catalog'.",
                    name, dump.clusterId());
        }
        CatalogState before = sequencer.current();
        List<Node> alive = before.nodes().stream()
                .filter(node -> cluster.isAlive(node.id()))
                .toList();
        List<String> needed = dump.tablets().flatMap(CatalogRestores::fileIds).toList();
        String undo = "before-restore-" + sequencer.watermark();
        writePath.sparing(alive.stream().collect(Collectors.toMap(Node::id, node -> needed)), () -> {
            Map<Long, Set<String>> held = heldFiles(before, alive);
            Map<Long, Tablet> placed =
                    dump.tablets().collect(Collectors.toMap(Tablet::id, tablet -> place(tablet, held, dump, name)));
            backups.commitWithUndo(undo, draft -> {
                if (Incarnations.anyRestarted(before, draft.state())
                        || !draft.state().nodes().containsAll(alive)) {
                    throw ErrorCode.CONFLICT.error(
                            "A backend restarted or changed during the restore, and nothing was restored. Run it again.");
                }
                new RestoreCatalog(dump.entities(), tablet -> Objects.requireNonNull(placed.get(tablet.id())))
                        .applyTo(draft);
            });
        });
        return undo;
    }

    /** By live backend, the files that it can read as a data node. In cloud mode all have the same. */
    private Map<Long, Set<String>> heldFiles(CatalogState state, List<Node> alive) {
        Set<String> shared = (Sharing.isOn(state) && !alive.isEmpty())
                ? Set.copyOf(cluster.backend(alive.get(0)).listShared())
                : null;
        Map<Long, Set<String>> held = new TreeMap<>();
        alive.stream()
                .filter(node -> node.roles().contains(Node.Role.DATA))
                .forEach(node -> held.put(
                        node.id(),
                        shared != null
                                ? shared
                                : Set.copyOf(cluster.backend(node).listFiles())));
        return held;
    }

    /** The saved replicas that are still whole, or else any one backend that has the files. Repair adds the others. */
    private static Tablet place(Tablet tablet, Map<Long, Set<String>> held, CatalogDump dump, String name) {
        if (tablet.mounted()) {
            return tablet.withReplicas(List.of());
        }
        List<Long> holders = held.entrySet().stream()
                .filter(backend -> fileIds(tablet).allMatch(backend.getValue()::contains))
                .map(Map.Entry::getKey)
                .toList();
        if (holders.isEmpty()) {
            // Replicas in the recycle bin stay behind when their backend is removed. Such a table cannot be recovered.
            if (dump.find(Binned.class, tablet.id()).isPresent()) {
                return tablet.withReplicas(List.of());
            }
            throw ErrorCode.UNAVAILABLE.error(
                    "Catalog backup '%s' cannot be restored: no live backend has all the files of tablet %s, of table '%s'. Start the backends that had it (%s), or restore a newer backup.",
                    name, tablet.id(), tableOf(tablet, dump), tablet.backendIds());
        }
        List<Long> saved =
                tablet.completeBackendIds().stream().filter(holders::contains).toList();
        return tablet.withReplicas((saved.isEmpty() ? holders.subList(0, 1) : saved)
                .stream().map(id -> new Tablet.Replica(id, tablet.version())).toList());
    }

    private static Stream<String> fileIds(Tablet tablet) {
        return tablet.mounted()
                ? Stream.empty()
                : tablet.contents().files().stream().map(Contents.File::id);
    }

    private static String tableOf(Tablet tablet, CatalogDump dump) {
        return dump.find(Partition.class, tablet.partitionId())
                .flatMap(partition -> dump.find(Table.class, partition.tableId()))
                .map(Table::name)
                .orElseThrow();
    }
}
