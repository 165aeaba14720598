package io.tagus.fe.catalog.stream;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.RefreshTask.Reason;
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
        Table table = draft.state().get(Table.class, tableId);
        if (tasks(draft, tableId, false).size() >= MAX_UNFINISHED) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "Materialized view '%s' has %s refreshes waiting already. Wait for them; "
                            + "tasks(\"type\"=\"mv\") shows how far they are.",
                    table.name(), MAX_UNFINISHED);
        }
        RefreshTask task = new RefreshTask(draft.newId(), tableId, draft.tso(), trigger, method, null, null);
        draft.put(task);
        return task;
    }

    public static CatalogChange start(long taskId, String queryId) {
        return draft -> draft.put(draft.state()
                .get(RefreshTask.class, taskId)
                .started(new RefreshTask.Run(Tso.millis(draft.tso()), queryId)));
    }

    /** Belongs in the commit of the task's rows, so that a task has succeeded exactly if they are there. */
    public static CatalogChange succeed(long taskId, Work work, @Nullable Reason reason) {
        return draft -> end(draft, draft.state().get(RefreshTask.class, taskId), work, reason, null);
    }

    /** Leaves alone a task that has ended, or has gone with its view. */
    public static CatalogChange fail(long taskId, @Nullable Reason reason, String error) {
        return draft -> draft.state()
                .find(RefreshTask.class, taskId)
                .filter(task -> task.outcome() == null)
                .ifPresent(task -> end(draft, task, Work.NONE, reason, error));
    }

    /** Fails the tasks that an earlier run of the server left unfinished. */
    public static void failInterrupted(Draft draft) {
        String error = "The refresh was cut off by a restart of the server, and changed nothing. Run it again.";
        for (Table table : draft.state().tables()) {
            tasks(draft, table.id(), false).forEach(task -> end(draft, task, Work.NONE, null, error));
        }
    }

    private static void end(Draft draft, RefreshTask task, Work work, @Nullable Reason reason, @Nullable String error) {
        draft.put(task.ended(new RefreshTask.Outcome(Tso.millis(draft.tso()), work, reason, error)));
        List<RefreshTask> finished = tasks(draft, task.tableId(), true);
        finished.subList(0, Math.max(0, finished.size() - MAX_FINISHED)).forEach(draft::remove);
    }

    private static List<RefreshTask> tasks(Draft draft, long tableId, boolean finished) {
        return draft.state().ownedBy(tableId, RefreshTask.class).stream()
                .filter(task -> (task.outcome() != null) == finished)
                .toList();
    }
}
