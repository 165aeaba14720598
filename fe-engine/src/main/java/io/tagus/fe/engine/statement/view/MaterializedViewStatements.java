package io.tagus.fe.engine.statement.view;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.Grant.Privilege;
import io.tagus.fe.catalog.model.MaterializedView.Method;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.MaterializedViews;
import io.tagus.fe.catalog.stream.RefreshTasks;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.view.RefreshQueue;
import io.tagus.fe.engine.view.StoredView;
import io.tagus.fe.parser.statement.ViewStatement.AlterMaterializedView;
import io.tagus.fe.parser.statement.ViewStatement.DropMaterializedView;
import io.tagus.fe.parser.statement.ViewStatement.RefreshMaterializedView;
import io.tagus.fe.parser.statement.ViewStatement.RefreshMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** REFRESH, ALTER and DROP MATERIALIZED VIEW. */
public record MaterializedViewStatements(Sequencer sequencer, RefreshQueue queue) {
    public Result refresh(RefreshMaterializedView statement, Execution execution) {
        String database = execution.database(statement.name().database());
        String name = statement.name().name();
        if (!owns(execution, database, name)) {
            execution.access().check(Privilege.ALTER, database, name);
        }
        StoredView stored = StoredView.named(execution.state(), database, name);
        Method method = method(statement.method());
        if (!stored.view().incremental() && (method == Method.INCREMENTAL || method == Method.INCREMENTAL_FALLBACK)) {
            throw ErrorCode.INVALID.error(
                    "Cannot use INCREMENTAL refresh on materialized view '%s', which is without INCREMENTAL "
                            + "capability. Refresh it with AUTO or COMPLETE.",
                    name);
        }
        List<RefreshTask> queued = new ArrayList<>();
        sequencer.commit(draft ->
                queued.add(RefreshTasks.queue(draft, stored.storage().id(), RefreshTask.Trigger.MANUAL, method)));
        CompletableFuture<Void> ended = new CompletableFuture<>();
        queue.submit(queued.get(0), () -> ended.complete(null));
        if (statement.sync()) {
            // A cancelled statement stops waiting; its task goes on.
            execution.onCancel(() -> ended.complete(null));
            ended.join();
            execution.checkCancelled();
            checkSucceeded(queued.get(0), name);
        }
        return Result.ok();
    }

    public Result alter(AlterMaterializedView statement, Execution execution) {
        String database = execution.database(statement.name().database());
        execution.access().check(Privilege.ALTER, database, statement.name().name());
        StoredView stored =
                StoredView.named(execution.state(), database, statement.name().name());
        throw ErrorCode.UNSUPPORTED.error(
                "ALTER MATERIALIZED VIEW is not supported. Drop '%s' and create it again.",
                stored.storage().name());
    }

    public Result drop(DropMaterializedView statement, Execution execution) {
        String database = execution.database(statement.name().database());
        String name = statement.name().name();
        execution.access().check(Privilege.DROP, database, name);
        sequencer.commit(draft -> {
            if (!statement.ifExists()
                    || draft.state().findRelation(database, name).isPresent()) {
                draft.remove(StoredView.named(draft.state(), database, name).storage());
            }
        });
        return Result.ok();
    }

    static Method method(RefreshMethod method) {
        return switch (method) {
            case AUTO -> Method.AUTO;
            case COMPLETE -> Method.COMPLETE;
            case INCREMENTAL -> Method.INCREMENTAL;
            case INCREMENTAL_FALLBACK -> Method.INCREMENTAL_FALLBACK;
        };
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
