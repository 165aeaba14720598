package io.tagus.fe.engine.statement.view;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.TableEdits;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.MaterializedView.Job;
import io.tagus.fe.catalog.model.MaterializedView.Method;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.MaterializedViews;
import io.tagus.fe.catalog.stream.RefreshTasks;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.statement.query.ExplainHandler;
import io.tagus.fe.engine.view.RefreshPreview;
import io.tagus.fe.engine.view.RefreshQueue;
import io.tagus.fe.engine.view.Refresher;
import io.tagus.fe.engine.view.StoredView;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.ViewStatement.CancelViewTask;
import io.tagus.fe.parser.statement.ViewStatement.DropMaterializedView;
import io.tagus.fe.parser.statement.ViewStatement.DryRunRefresh;
import io.tagus.fe.parser.statement.ViewStatement.ExplainRefresh;
import io.tagus.fe.parser.statement.ViewStatement.PauseViewJob;
import io.tagus.fe.parser.statement.ViewStatement.RefreshMaterializedView;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The statements that start, preview and stop the refreshes of a materialized view, and DROP. */
public record MaterializedViewStatements(
        Sequencer sequencer, RefreshQueue queue, Refresher refresher, RefreshPreview preview) {
    public Result refresh(RefreshMaterializedView statement, Execution execution) {
        StoredView stored = refreshable(statement.name(), execution);
        Method method = RefreshClauses.method(statement.method());
        checkCapable(stored, method);
        if (!statement.partitions().isEmpty()) {
            checkPartitions(execution.state(), stored, statement.partitions());
        }
        List<RefreshTask> queued = new ArrayList<>();
        sequencer.commit(draft -> queued.add(RefreshTasks.queue(
                draft, stored.storage().id(), RefreshTask.Trigger.MANUAL, method, statement.partitions())));
        CompletableFuture<Void> ended = new CompletableFuture<>();
        queue.submit(queued.get(0), () -> ended.complete(null));
        if (statement.sync()) {
            // A cancelled statement stops waiting; its task goes on.
            execution.onCancel(() -> ended.complete(null));
            ended.join();
            execution.checkCancelled();
            checkSucceeded(queued.get(0), stored.storage().name());
        }
        return Result.ok();
    }

    public Result dryRun(DryRunRefresh statement, Execution execution) {
        StoredView stored = refreshable(statement.name(), execution);
        execution
                .access()
                .check(
                        Privilege.SELECT,
                        stored.database().name(),
                        stored.storage().name());
        checkCapable(stored, Method.INCREMENTAL);
        return preview.dryRun(execution, stored, statement.offset(), statement.limit());
    }

    public Result explain(ExplainRefresh statement, Execution execution) {
        StoredView stored = refreshable(statement.name(), execution);
        checkCapable(stored, statement.complete() ? Method.COMPLETE : Method.INCREMENTAL);
        return ExplainHandler.rows(preview.explain(execution, stored, statement));
    }

    public Result pause(PauseViewJob statement, Execution execution) {
        long id = refreshable(statement.name(), execution).view().id();
        sequencer.commit(draft -> {
            MaterializedView view = draft.state().get(MaterializedView.class, id);
            draft.put(view.withJob(new Job(view.job().onCommit(), view.job().schedule(), statement.paused())));
        });
        return Result.ok();
    }

    public Result cancel(CancelViewTask statement, Execution execution) {
        Table storage = refreshable(statement.name(), execution).storage();
        RefreshTask task = execution.state().ownedBy(storage.id(), RefreshTask.class).stream()
                .filter(candidate -> candidate.queuedTso() == statement.taskId())
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "Materialized view '%s' has no task %s. tasks(\"type\"=\"mv\") lists them.",
                        storage.name(), statement.taskId()));
        String why = "The task was canceled by " + execution.currentUser();
        sequencer.commit(RefreshTasks.cancel(task.id(), why));
        refresher.stop(task, why);
        return Result.ok();
    }

    public Result drop(DropMaterializedView statement, Execution execution) {
        String database = execution.database(statement.name().database());
        String name = statement.name().name();
        execution.access().check(Privilege.DROP, database, name);
        List<RefreshTask> tasks = new ArrayList<>();
        sequencer.commit(draft -> {
            if (!statement.ifExists()
                    || draft.state().findRelation(database, name).isPresent()) {
                Table storage = StoredView.named(draft.state(), database, name).storage();
                tasks.addAll(draft.state().ownedBy(storage.id(), RefreshTask.class));
                draft.remove(storage);
            }
        });
        tasks.forEach(task -> refresher.stop(task, "the view was dropped"));
        return Result.ok();
    }

    static void checkCapable(StoredView stored, Method method) {
        if (!stored.view().incremental() && method.isIncremental()) {
            throw ErrorCode.INVALID.error(
                    "Cannot use INCREMENTAL refresh on materialized view '%s', which is without INCREMENTAL "
                            + "capability. Refresh it with AUTO or COMPLETE.",
                    stored.storage().name());
        }
    }

    private static void checkPartitions(CatalogState state, StoredView stored, List<String> names) {
        Table storage = stored.storage();
        if (stored.view().incremental()) {
            throw ErrorCode.INVALID.error(
                    "Partitions cannot be named in a refresh of '%s', a view with INCREMENTAL capability. "
                            + "Write PARTITIONS alone to rebuild those that have changed.",
                    storage.name());
        }
        if (!TableEdits.isPartitioned(storage)) {
            throw ErrorCode.INVALID.error(
                    "Materialized view '%s' is not partitioned. Refresh it with AUTO or COMPLETE.", storage.name());
        }
        names.forEach(name -> state.partition(storage, name));
    }

    /** A view that the user may alter, or has created. */
    private static StoredView refreshable(ObjectName name, Execution execution) {
        String database = execution.database(name.database());
        if (!owns(execution, database, name.name())) {
            execution.access().check(Privilege.ALTER, database, name.name());
        }
        return StoredView.named(execution.state(), database, name.name());
    }

    private static boolean owns(Execution execution, String database, String name) {
        return execution.access().has(Privilege.CREATE, database, name)
                && execution.state().findRelation(database, name).orElse(null) instanceof Table table
                && MaterializedViews.of(execution.state(), table)
                        .filter(view -> view.ownerId() == execution.session().userId())
                        .isPresent();
    }

    private void checkSucceeded(RefreshTask task, String name) {
        RefreshTask.Outcome outcome = sequencer
                .current()
                .find(RefreshTask.class, task.id())
                .map(RefreshTask::outcome)
                .orElseThrow(() -> ErrorCode.CONFLICT.error(
                        "The refresh of '%s' did not end: the view was dropped, or the server is stopping", name));
        if (outcome.error() != null) {
            throw ErrorCode.INVALID.error("%s", outcome.error());
        }
    }
}
