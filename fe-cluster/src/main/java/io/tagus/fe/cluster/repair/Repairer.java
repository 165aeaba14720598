package io.tagus.fe.cluster.repair;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.data.Replicas;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.allocator.ClusterState;
import io.tagus.fe.cluster.allocator.Move;
import io.tagus.fe.cluster.allocator.NodeState;
import io.tagus.fe.cluster.allocator.RepairPlan;
import io.tagus.fe.cluster.allocator.TabletState;
import io.tagus.fe.cluster.table.ReplicaPlacer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Makes replicas follow their partitions' allocations. Each round plans from the catalog, so a restart loses nothing. */
public final class Repairer {
    private static final Setting<Boolean> DISABLED = Setting.flag(
                    "disable_tablet_scheduler", false, "Whether to stop copying and dropping replicas")
            .asMutable();
    private static final Setting<Long> MOST_MOVES = Setting.number(
                    "max_scheduling_tablets", 200, 1, 100_000, "The most tablets that one round of repair works on")
            .asMutable();
    public static final List<Setting<?>> SETTINGS = List.of(DISABLED, MOST_MOVES);

    private static final Logger LOG = LogManager.getLogger(Repairer.class);
    private static final long RETRY_MILLIS = 10_000;

    private final Sequencer sequencer;
    private final ReplicaPlacer placer;
    private final ReplicaCopier copier;
    private final Settings settings;
    private final Clock clock;
    /** When a failed copy may be tried again, by tablet and then by backend. */
    private final Map<Long, Map<Long, Long>> retries = new HashMap<>();

    public Repairer(Sequencer sequencer, ReplicaPlacer placer, ReplicaCopier copier, Settings settings, Clock clock) {
        this.sequencer = sequencer;
        this.placer = placer;
        this.copier = copier;
        this.settings = settings;
        this.clock = clock;
    }

    /** Takes each tablet one step, one at a time, and drops the decommissioned backends that are empty. */
    public synchronized void round() {
        if (settings.get(DISABLED)) {
            return;
        }
        long now = clock.millis();
        retries.values().forEach(targets -> targets.values().removeIf(due -> due <= now));
        retries.values().removeIf(Map::isEmpty);

        CatalogState catalog = sequencer.current();
        RepairPlan.of(placer.allocator(), placer.clusterState(catalog), tablets(catalog)).stream()
                .limit(settings.get(MOST_MOVES))
                .forEach(this::make);
        if (!emptied(sequencer.current()).isEmpty()) {
            sequencer.commit(draft -> emptied(draft.state()).forEach(draft::remove));
        }
    }

    private static List<Node> emptied(CatalogState catalog) {
        return catalog.nodes().stream()
                .filter(node -> node.decommissioning() && catalog.replicaCount(node.id()) == 0)
                .toList();
    }

    private List<TabletState> tablets(CatalogState catalog) {
        List<TabletState> tablets = new ArrayList<>();
        for (Table table : catalog.tables()) {
            for (Partition partition : catalog.partitions(table)) {
                for (Tablet tablet : catalog.tablets(partition)) {
                    Set<Long> failed =
                            retries.getOrDefault(tablet.id(), Map.of()).keySet();
                    tablets.add(new TabletState(table.id(), tablet, partition.allocation(), failed));
                }
            }
        }
        return tablets;
    }

    private void make(Move move) {
        String step = "%s tablet %s on backend %s, as %s"
                .formatted(
                        move.action(),
                        move.tabletId(),
                        move.backendId(),
                        move.cause().reason());
        try {
            switch (move.action()) {
                case COPY -> copier.copy(move.tabletId(), move.backendId());
                case DROP -> sequencer.commit(Replicas.drop(move.tabletId(), move.backendId(), alive()));
            }
            LOG.info("Done: {}", step);
        } catch (TagusException e) {
            LOG.warn("Failed: {}: {}", step, e.getMessage());
            // A conflict is no fault of the backend: the next round plans from what has changed.
            if (e.code() != ErrorCode.CONFLICT) {
                retries.computeIfAbsent(move.tabletId(), id -> new HashMap<>())
                        .put(move.backendId(), clock.millis() + RETRY_MILLIS);
            }
        }
    }

    private Set<Long> alive() {
        ClusterState state = placer.clusterState(sequencer.current());
        return state.nodes().stream()
                .filter(NodeState::isAlive)
                .map(node -> node.node().id())
                .collect(Collectors.toSet());
    }
}
