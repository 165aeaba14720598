package io.tagus.fe.cluster.repair;

import io.tagus.be.api.BackendStatus;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.repair.MoveStatus.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * Hands the allocator's moves to an executor, and plans again when they run out or are a second old. It waits for no
 * backend itself. Every plan starts from the catalog, so a restart loses nothing.
 */
public final class Repairer {
    private static final Logger LOG = LogManager.getLogger(Repairer.class);
    /** The threads that the executor needs. A move's thread only waits for backends. */
    public static final int MOST_RUNNING = 64;

    private static final long PLAN_LIFE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final MovePlanner planner;
    private final Mover mover;
    private final MoveBoard board;
    private final MoveQueue queue;
    private final Retirer retirer;
    private final Settings settings;
    private final Executor executor;
    private final BooleanSupplier stopping;

    /** What the last plan was made from, if it found nothing to do and time alone will not change that. */
    private List<Object> atRest = List.of();
    /** The run of each backend that was alive at the last plan. */
    private Map<Long, String> liveRuns = Map.of();

    public Repairer(MovePlanner planner, Mover mover, Settings settings, Executor executor, BooleanSupplier stopping) {
        this.planner = planner;
        this.mover = mover;
        this.board = mover.board();
        this.queue = new MoveQueue(mover);
        this.retirer = new Retirer(mover.sequencer(), mover.writePath(), executor);
        this.settings = settings;
        this.executor = executor;
        this.stopping = stopping;
    }

    /** Makes moves until none runs and none can be started. */
    public synchronized void run() {
        long staleAt = System.nanoTime();
        while (!isStopped()) {
            long outcomes = board.outcomes();
            if (System.nanoTime() - staleAt >= 0 || !startReady()) {
                plan();
                staleAt = System.nanoTime() + PLAN_LIFE_NANOS;
                startReady();
                if (settings.get(RepairSettings.DROP_DECOMMISSIONED)) {
                    retirer.retireEmptied();
                }
            }
            if (!board.awaitOutcomeAfter(outcomes) && queue.isEmpty()) {
                return;
            }
        }
        queue.replace(CatalogState.EMPTY, List.of());
    }

    /** Returns whether any move started. */
    private boolean startReady() {
        List<Move> ready = queue.takeReady(planner.slotsPerBackend(), MOST_RUNNING);
        ready.forEach(move -> executor.execute(() -> make(move)));
        return !ready.isEmpty();
    }

    private void plan() {
        forgiveReturnedBackends();
        boolean failures = board.hasFailures();
        // Taken before the catalog value, so that a move that ends between the two still counts as running.
        Activity activity = board.activityWithoutPending();
        CatalogState catalog = mover.sequencer().current();
        List<Object> inputs = inputs(catalog, activity);
        if (inputs.equals(atRest)) {
            return;
        }
        planner.plan(catalog, activity).ifPresent(plan -> {
            board.planned(activity, plan);
            boolean idle = plan.changesNothing() && activity.running().isEmpty();
            atRest = idle && !failures && !awaitsDeadNode(catalog) ? inputs : List.of();
            queue.replace(catalog, plan.moves());
        });
    }

    private void forgiveReturnedBackends() {
        Map<Long, String> now = new HashMap<>();
        for (Node node : mover.sequencer().current().nodes()) {
            Cluster.Health health = mover.cluster().health(node.id());
            BackendStatus status = health.status();
            if (status != null && health.isAlive()) {
                now.put(node.id(), status.run().id());
                if (!status.run().id().equals(liveRuns.get(node.id()))) {
                    board.forgetFailuresOn(node.id());
                }
            }
        }
        liveRuns = now;
    }

    /** All that a plan depends on, but for the time. It costs a look at each node, and none at any tablet. */
    private List<Object> inputs(CatalogState catalog, Activity activity) {
        List<Object> inputs = new ArrayList<>(List.of(catalog, activity));
        settings.all().forEach(setting -> inputs.add(settings.get(setting)));
        for (Node node : catalog.nodes()) {
            Cluster.Health health = mover.cluster().health(node.id());
            BackendStatus status = health.status();
            inputs.add(
                    status == null || !health.isAlive()
                            ? -1
                            : status.roomForReplicas() * 1000 / Math.max(1, status.diskTotalBytes()));
        }
        return inputs;
    }

    private boolean awaitsDeadNode(CatalogState catalog) {
        return catalog.nodes().stream()
                .anyMatch(node -> !mover.cluster().isAlive(node.id()) && catalog.replicaCount(node.id()) > 0);
    }

    private void make(Move move) {
        String step = "%s tablet %s on backend %s, as %s"
                .formatted(move.action(), move.tabletId(), move.backendId(), move.reason());
        State outcome = State.FAILED;
        String error = "";
        try {
            checkStopped();

            mover.make(move, this::checkStopped);
            outcome = State.FINISHED;
            LOG.info("Done: {}", step);
        } catch (TagusException e) {
            // Neither is the fault of a backend: the next plan starts from what has changed.
            if (e.code() == ErrorCode.CONFLICT || e.code() == ErrorCode.INTERRUPTED) {
                outcome = State.CANCELLED;
            }
            error = e.getMessage();
            LOG.log(outcome == State.FAILED ? Level.WARN : Level.INFO, "Not done: {}: {}", step, error);
        } catch (RuntimeException e) {
            error = "An internal error. The server's log has the details.";
            LOG.error("Not done: {}", step, e);
        } finally {
            board.end(move.tabletId(), outcome, error);
        }
    }

    private boolean isStopped() {
        return stopping.getAsBoolean() || settings.get(RepairSettings.DISABLED);
    }

    private void checkStopped() {
        if (isStopped()) {
            throw ErrorCode.INTERRUPTED.error("The server is stopping, or %s is set", RepairSettings.DISABLED.name());
        }
    }
}
