package io.tagus.fe.engine.view;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Sequencer.Publication;
import io.tagus.fe.catalog.Sharing;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.MaterializedView.Job;
import io.tagus.fe.catalog.model.MaterializedView.Schedule;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.RefreshTask.Trigger;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.MaterializedViews;
import io.tagus.fe.catalog.stream.RefreshTasks;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.LongPredicate;

/**
 * Queues the refreshes that no statement asks for. It hears of commits as they are published, so a write knows nothing
 * of views and does not wait for them. Each round starts the schedules that are due, and catches up on commits that
 * went unheard because the server was stopped or the job was not listening.
 */
public final class ViewTriggers implements Runnable {
    public static final String NAME = "view-triggers";
    public static final Duration INTERVAL = Duration.ofMillis(200);

    private final Sequencer sequencer;
    private final RefreshQueue queue;
    private final Clock clock;
    private final Executor events;
    private final LongPredicate isAlive;
    /** The ids of the views with a trigger that is not paused. */
    private final Set<Long> automatic = new ConcurrentSkipListSet<>();
    /** Those of them that may have missed commits. */
    private final Set<Long> toCatchUp = new ConcurrentSkipListSet<>();

    /** @param isAlive tells by a backend's id */
    public ViewTriggers(Sequencer sequencer, RefreshQueue queue, Clock clock, Executor events, LongPredicate isAlive) {
        this.sequencer = sequencer;
        this.queue = queue;
        this.clock = clock;
        this.events = events;
        this.isAlive = isAlive;
    }

    /** Call it before any statement runs. */
    public void listen() {
        CatalogState state = sequencer.current();
        state.tables().forEach(table -> MaterializedViews.of(state, table).ifPresent(view -> track(view, true)));
        sequencer.onPublished(this::published);
    }

    @Override
    public void run() {
        for (long id : List.copyOf(automatic)) {
            CatalogState state = sequencer.current();
            MaterializedView view = state.find(MaterializedView.class, id).orElse(null);
            if (view == null) {
                automatic.remove(id);
                toCatchUp.remove(id);
            } else if (isDue(view, clock.millis())) {
                // Just after a start, backends may not have answered yet, and the next run could be a week away.
                if (!toCatchUp.contains(id) || isReachable(state, view)) {
                    trigger(id, Trigger.SYSTEM);
                    toCatchUp.remove(id);
                }
            } else if (toCatchUp.contains(id) && isReachable(state, view)) {
                toCatchUp.remove(id);
                if (view.job().onCommit() && isBehind(state, view)) {
                    trigger(id, Trigger.COMMIT);
                }
            }
        }
    }

    private void track(MaterializedView view, boolean mayBeBehind) {
        if (view.job().isAutomatic()) {
            automatic.add(view.id());
            if (mayBeBehind) {
                toCatchUp.add(view.id());
            }
        } else {
            automatic.remove(view.id());
            toCatchUp.remove(view.id());
        }
    }

    private void published(Publication commits) {
        Set<Long> changed = new HashSet<>();
        for (long id : commits.touched()) {
            commits.after()
                    .find(MaterializedView.class, id)
                    .ifPresent(view -> track(
                            view,
                            commits.before()
                                    .find(MaterializedView.class, id)
                                    .filter(old -> !listens(old) || wasRestored(commits, view))
                                    .isPresent()));
            if (!automatic.isEmpty()) {
                changedTable(commits, id).ifPresent(changed::add);
            }
        }
        if (!changed.isEmpty()) {
            try {
                events.execute(() -> heard(commits.after(), changed));
            } catch (RejectedExecutionException stopping) {
                // The next start catches up.
            }
        }
    }

    /** Only a restore of the catalog changes the version of a view's storage. It leaves out the tasks that were waiting. */
    private static boolean wasRestored(Publication commits, MaterializedView view) {
        return commits.before().get(Table.class, view.tableId()).schema().version()
                != commits.after().get(Table.class, view.tableId()).schema().version();
    }

    /** The table whose rows, or whose name, a change to an entity has changed. */
    private static Optional<Long> changedTable(Publication commits, long id) {
        Optional<Partition> before = written(commits.before(), id);
        Optional<Partition> after = written(commits.after(), id);
        if (!before.map(Partition::tso).equals(after.map(Partition::tso))) {
            return after.or(() -> before).map(Partition::tableId);
        }
        return commits.after()
                .find(Table.class, id)
                .filter(table -> commits.before()
                        .find(Table.class, id)
                        .filter(old -> !old.name().equals(table.name()))
                        .isPresent())
                .map(Table::id);
    }

    private static Optional<Partition> written(CatalogState state, long id) {
        return state.find(Partition.class, id)
                .filter(partition -> !partition.temporary() && partition.tso() != Partition.NO_TSO);
    }

    private void heard(CatalogState state, Set<Long> changedTables) {
        for (long id : automatic) {
            state.find(MaterializedView.class, id)
                    .filter(ViewTriggers::listens)
                    .filter(view -> Sources.triggering(state, view).stream()
                            .anyMatch(table -> changedTables.contains(table.id())))
                    .filter(view -> !RefreshTasks.hasAutomaticWaiting(sequencer.current(), view.tableId()))
                    .ifPresent(view -> trigger(id, Trigger.COMMIT));
        }
    }

    private void trigger(long viewId, Trigger trigger) {
        List<RefreshTask> queued = new ArrayList<>();
        sequencer.commit(draft -> {
            MaterializedView view =
                    draft.state().find(MaterializedView.class, viewId).orElse(null);
            long now = Tso.millis(draft.tso());
            if (view == null || !(trigger == Trigger.COMMIT ? listens(view) : isDue(view, now))) {
                return;
            }
            Schedule schedule = view.job().schedule();
            if (schedule != null) {
                draft.put(view.withJob(new Job(false, schedule.after(now), false)));
            }
            if (!RefreshTasks.hasAutomaticWaiting(draft.state(), view.tableId())) {
                queued.add(RefreshTasks.queue(
                        draft, view.tableId(), trigger, view.definition().method()));
            }
        });
        queued.forEach(task -> queue.submit(task, () -> {}));
    }

    private static boolean listens(MaterializedView view) {
        return view.job().onCommit() && !view.job().paused();
    }

    private static boolean isDue(MaterializedView view, long millis) {
        Schedule schedule = view.job().schedule();
        return schedule != null && !view.job().paused() && schedule.nextRunMillis() <= millis;
    }

    /** A deferred view is first built by a commit that comes after its creation. */
    private static boolean isBehind(CatalogState state, MaterializedView view) {
        if (view.baseline() != null || !view.definition().deferred()) {
            return !Baselines.isCurrent(state, view);
        }
        long created = state.get(Table.class, view.tableId()).createdAtMillis();
        return Sources.triggering(state, view).stream()
                .flatMap(table -> Baselines.written(state, table).values().stream())
                .anyMatch(tso -> Tso.millis(tso) >= created);
    }

    private boolean isReachable(CatalogState state, MaterializedView view) {
        List<Table> tables = new ArrayList<>(Sources.tables(state, view));
        tables.add(state.get(Table.class, view.tableId()));
        return tables.stream()
                .flatMap(table -> state.partitions(table).stream())
                .flatMap(partition -> state.tablets(partition).stream())
                .allMatch(tablet -> Sharing.workers(state, tablet).stream().anyMatch(node -> isAlive.test(node.id())));
    }
}
