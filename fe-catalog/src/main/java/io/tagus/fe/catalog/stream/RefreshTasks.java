package io.tagus.fe.catalog.stream;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.RefreshTask.Outcome;
import io.tagus.fe.catalog.model.RefreshTask.Reason;
import io.tagus.fe.catalog.model.RefreshTask.WholeQuery;
import io.tagus.fe.catalog.model.RefreshTask.Work;
import io.tagus.fe.catalog.model.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps in the life of a {@link RefreshTask}. A view's queue and its history are both bounded. */
public final class RefreshTasks {
    public static final int MAX_UNFINISHED = 100;
    public static final int MAX_FINISHED = 100;

    private RefreshTasks() {}

    public static RefreshTask queue(
            Draft draft, long tableId, RefreshTask.Trigger trigger, MaterializedView.Method method) {
        return queue(draft, tableId, trigger, method, List.of());
    }

    /** An automatic trigger keeps one task waiting at most, so only those of statements are ever refused. */
    public static RefreshTask queue(
            Draft draft,
            long tableId,
            RefreshTask.Trigger trigger,
            MaterializedView.Method method,
            List<String> partitions) {
        Table table = draft.state().get(Table.class, tableId);
        if (trigger == RefreshTask.Trigger.MANUAL
                && tasks(draft, tableId, false).size() >= MAX_UNFINISHED) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "Materialized view '%s' has %s refreshes waiting already. Wait for them; "
                            + "tasks(\"type\"=\"mv\") shows how far they are.",
                    table.name(), MAX_UNFINISHED);
        }
        RefreshTask task =
                new RefreshTask(draft.newId(), tableId, draft.tso(), trigger, method, partitions, null, null);
        draft.put(task);
        return task;
    }

    /** Whether a task that no statement asked for has yet to start. It will see every commit made so far. */
    public static boolean hasAutomaticWaiting(CatalogState state, long tableId) {
        return state.ownedBy(tableId, RefreshTask.class).stream()
                .anyMatch(task ->
                        task.trigger() != RefreshTask.Trigger.MANUAL && task.status() == RefreshTask.Status.PENDING);
    }

    public static CatalogChange start(long taskId, String queryId) {
        return draft ->
                draft.put(unfinished(draft, taskId).started(new RefreshTask.Run(Tso.millis(draft.tso()), queryId)));
    }

    /** Belongs in the commit of the task's rows, so that a task has succeeded exactly if they are there. */
    public static CatalogChange succeed(
            long taskId, Work work, @Nullable Reason reason, @Nullable WholeQuery wholeQuery, List<String> rebuilt) {
        return draft -> end(
                draft,
                unfinished(draft, taskId),
                new Outcome(Tso.millis(draft.tso()), work, reason, wholeQuery, rebuilt, null, false));
    }

    /** Leaves alone a task that has ended, or has gone with its view. */
    public static CatalogChange fail(long taskId, @Nullable Reason reason, List<String> rebuilding, String error) {
        return draft -> draft.state()
                .find(RefreshTask.class, taskId)
                .filter(task -> task.outcome() == null)
                .ifPresent(task -> end(
                        draft,
                        task,
                        new Outcome(Tso.millis(draft.tso()), Work.NONE, reason, null, rebuilding, error, false)));
    }

    /** Ends a task at once. If it is running, it can no longer commit. */
    public static CatalogChange cancel(long taskId, String why) {
        return draft -> end(
                draft,
                unfinished(draft, taskId),
                new Outcome(Tso.millis(draft.tso()), Work.NONE, null, null, List.of(), why, true));
    }

    /** Fails the tasks that an earlier run of the server left unfinished. */
    public static void failInterrupted(Draft draft) {
        String error = "The refresh was cut off by a restart of the server, and wrote no rows. Run it again.";
        for (Table table : draft.state().tables()) {
            tasks(draft, table.id(), false)
                    .forEach(task -> fail(task.id(), null, List.of(), error).applyTo(draft));
        }
    }

    private static RefreshTask unfinished(Draft draft, long taskId) {
        RefreshTask task = draft.state().get(RefreshTask.class, taskId);
        if (task.outcome() != null) {
            throw ErrorCode.INVALID.error("Task %s has ended already, as %s", task.queuedTso(), task.status());
        }
        return task;
    }

    private static void end(Draft draft, RefreshTask task, Outcome outcome) {
        List<RefreshTask> finished = tasks(draft, task.tableId(), true);
        finished.subList(0, Math.max(0, finished.size() + 1 - MAX_FINISHED)).forEach(draft::remove);
        draft.put(task.ended(outcome));
    }

    private static List<RefreshTask> tasks(Draft draft, long tableId, boolean finished) {
        return draft.state().ownedBy(tableId, RefreshTask.class).stream()
                .filter(task -> (task.outcome() != null) == finished)
                .toList();
    }
}
