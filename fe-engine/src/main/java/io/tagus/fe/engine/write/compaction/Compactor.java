package io.tagus.fe.engine.write.compaction;

import io.tagus.be.api.file.DataFile;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Sharing;
import io.tagus.fe.catalog.Snapshot;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.data.CommitWrite;
import io.tagus.fe.catalog.data.Incarnations;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.engine.write.files.Operations;
import io.tagus.fe.engine.write.files.Replicator;
import io.tagus.fe.engine.write.files.Turns;
import io.tagus.fe.engine.write.files.WriteSettings;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Keeps the number of files in each tablet low. One replica does the work, and the others copy its result. */
public final class Compactor {
    private static final Logger LOG = LogManager.getLogger(Compactor.class);
    private static final String PAUSED = "disable_auto_compaction";

    private final Sequencer sequencer;
    private final Cluster cluster;
    private final Settings settings;
    private final Operations operations;
    private final Turns turns;
    private final Replicator replicator;
    private final Map<Long, CompletableFuture<Boolean>> running = new ConcurrentHashMap<>();

    public Compactor(Sequencer sequencer, Cluster cluster, Settings settings, Operations operations, Turns turns) {
        this.sequencer = sequencer;
        this.cluster = cluster;
        this.settings = settings;
        this.operations = operations;
        this.turns = turns;
        this.replicator = new Replicator(cluster);
    }

    /** Compacts every tablet that needs it, in the tables that have not paused it. */
    public void round() {
        CatalogState state;
        long now;
        try (Snapshot snapshot = sequencer.snapshot()) {
            state = snapshot.state();
            now = snapshot.now();
        }
        for (Table table : state.tables()) {
            if (Boolean.parseBoolean(table.properties().get(PAUSED))
                    || state.mountOf(table).isPresent()) {
                continue;
            }
            state.storedPartitions(table).stream()
                    .flatMap(partition -> state.tablets(partition).stream())
                    .filter(tablet -> plan(table, tablet, now).isPresent())
                    .forEach(tablet -> compact(tablet.id()));
        }
    }

    /** Makes a writer pay for the files that piled up in its tablets, which slows it to the pace of compaction. */
    public void relieve(Collection<Long> tabletIds) {
        long limit = settings.get(WriteSettings.MAX_TABLET_FILES);
        for (long id : tabletIds) {
            sequencer
                    .current()
                    .find(Tablet.class, id)
                    .filter(tablet -> tablet.contents().files().size() > limit)
                    .ifPresent(tablet -> compact(id));
        }
    }

    /** Compacts a tablet, or waits for the compaction that is running. A failure loses nothing, so it is only logged. */
    private void compact(long tabletId) {
        CompletableFuture<Boolean> mine = new CompletableFuture<>();
        CompletableFuture<Boolean> other = running.putIfAbsent(tabletId, mine);
        if (other != null) {
            other.join();
            return;
        }
        try (Snapshot snapshot = sequencer.snapshot()) {
            snapshot.state().find(Tablet.class, tabletId).ifPresent(tablet -> compact(snapshot, tablet));
        } catch (TagusException e) {
            LOG.warn("Could not compact tablet {}: {}", tabletId, e.getMessage());
        } finally {
            running.remove(tabletId);
            mine.complete(true);
        }
    }

    private void compact(Snapshot snapshot, Tablet tablet) {
        CatalogState state = snapshot.state();
        Table table = state.get(
                Table.class, state.get(Partition.class, tablet.partitionId()).tableId());
        Optional<CompactionPlan> plan = plan(table, tablet, snapshot.now());
        if (plan.isEmpty()) {
            return;
        }
        Node worker = worker(state, tablet);
        try (Operations.Operation operation = operations.begin();
                Turns.Held turn = turns.none()) {
            TabletCompaction compaction = new TabletCompaction(operation.id(), plan.get());
            List<DataFile> merged = compaction.merge(cluster.backend(worker), table.schema(), tablet);
            Set<Long> delivered = replicator.deliver(state, worker, tablet, merged);
            turn.take(List.of(tablet.partitionId()), () -> {});
            try (Snapshot inTurn = sequencer.snapshot()) {
                Tablet current = inTurn.state().get(Tablet.class, tablet.id());
                Set<Long> holders = new HashSet<>(replicator.extend(inTurn.state(), current, merged, delivered));
                // The first worker lacks the late deletes if its replica has moved meanwhile.
                Node finisher = worker(inTurn.state(), current);
                List<DataFile> remapped = compaction.catchUp(cluster.backend(finisher), current);
                holders.retainAll(replicator.deliver(inTurn.state(), finisher, current, remapped));
                sequencer.commit(draft -> {
                    // A restored catalog may have columns that the merge left out.
                    CommitWrite.unchanged(draft.state(), table);
                    compaction
                            .change(current, Incarnations.stillHolding(holders, state, draft.state()))
                            .applyTo(draft);
                });
            }
        }
    }

    private Optional<CompactionPlan> plan(Table table, Tablet tablet, long now) {
        Table.Changelog changelog = table.changelog();
        long keepChangesAfter = changelog == null ? Long.MAX_VALUE : Tso.cutoff(now, changelog.ttlSeconds());
        long minFiles = Math.min(
                settings.get(WriteSettings.COMPACTION_MIN_FILES), settings.get(WriteSettings.MAX_TABLET_FILES));
        return CompactionPlan.of(tablet.contents(), minFiles, keepChangesAfter);
    }

    /** Spreads the work by tablet id. Every complete replica must be there to take the result, unless the tablet is shared. */
    private Node worker(CatalogState state, Tablet tablet) {
        if (tablet.shared()) {
            return Sharing.workers(state, tablet).stream()
                    .filter(node -> cluster.isAlive(node.id()))
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.UNAVAILABLE.error("no data node of its allocation's groups is alive"));
        }
        List<Long> complete = tablet.completeBackendIds();
        if (complete.isEmpty() || !complete.stream().allMatch(cluster::isAlive)) {
            throw ErrorCode.UNAVAILABLE.error("not all of its complete replicas (on backends %s) are alive", complete);
        }
        return state.get(Node.class, complete.get((int) (tablet.id() % complete.size())));
    }
}
