package io.tagus.fe.engine.view;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.MaterializedView.Baseline;
import io.tagus.fe.catalog.model.MaterializedView.Method;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.RefreshTask.Reason;
import io.tagus.fe.catalog.model.RefreshTask.Work;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.MaterializedViews;
import io.tagus.fe.catalog.stream.RefreshTasks;
import io.tagus.fe.catalog.stream.ResetViewStream;
import io.tagus.fe.catalog.stream.Streams;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.write.Transaction;
import io.tagus.fe.engine.write.WriteTarget;
import io.tagus.fe.engine.write.Writes;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.delta.IncrementalPlan;
import io.tagus.fe.planner.stream.PendingRead;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * One refresh, over one catalog value. Its rows, its offsets, the view's new baseline and the task's success are one
 * commit, so a refresh that fails or is cut off leaves the view as it was.
 */
final class Refresh {
    private final Sequencer sequencer;
    private final Queries queries;
    private final Writes writes;
    private final Execution execution;
    private final RefreshTask task;
    private final CatalogState state;
    private final Table storage;
    private final MaterializedView view;
    private final ViewQuery query;

    Refresh(Sequencer sequencer, Queries queries, Writes writes, Execution execution, RefreshTask task) {
        this.sequencer = sequencer;
        this.queries = queries;
        this.writes = writes;
        this.execution = execution;
        this.task = task;
        this.state = execution.state();
        this.storage = state.get(Table.class, task.tableId());
        this.view = MaterializedViews.of(state, storage).orElseThrow();
        this.query = ViewQuery.analyze(queries, execution, view.definition().sql());
    }

    void run() throws RefreshFailure {
        IncrementalPlan plan = view.incremental() ? query.incrementalPlan() : null;
        checkLayout(plan);
        if (plan == null || task.method() == Method.COMPLETE || !baselineHolds()) {
            rebuild(plan, null);
            return;
        }
        try {
            applyDelta(plan);
        } catch (RefreshFailure failure) {
            if (task.method() == Method.INCREMENTAL) {
                throw failure;
            }
            rebuild(plan, failure.reason());
        }
    }

    private void checkLayout(@Nullable IncrementalPlan plan) throws RefreshFailure {
        if (new StorageLayout(view.definition(), List.of(), query.resolved().columns(), plan).fits(storage)) {
            return;
        }
        String cause = "the query's columns or keys are no longer those that the view stores. "
                + "Drop the view and create it again.";
        if (plan == null) {
            throw ErrorCode.INVALID.error("Materialized view '%s' cannot be refreshed: %s", storage.name(), cause);
        }
        throw new RefreshFailure(Reason.PLAN_SIGNATURE_MISMATCH, "IVM layout signature mismatch: " + cause);
    }

    private boolean baselineHolds() {
        Baseline baseline = view.baseline();
        return baseline != null
                && Baselines.sameSources(baseline, query.baseline())
                && Baselines.invalidation(state, view).isEmpty();
    }

    private void applyDelta(IncrementalPlan plan) throws RefreshFailure {
        Table input = plan.inputs().get(0);
        Stream stream = Streams.internal(state, storage.id(), input.id())
                .orElseThrow(() -> new RefreshFailure(
                        Reason.STREAM_UNSUPPORTED,
                        "the view's stream on table '%s' was dropped. Refresh with AUTO or COMPLETE."
                                .formatted(input.name())));
        PendingRead pending = PendingRead.of(state, stream, state.partitions(input), execution.nowTso());
        if (pending.isEmpty()) {
            sequencer.commit(success(Work.NONE, null));
            return;
        }
        try (Transaction transaction = writes.begin(execution)) {
            try {
                pending.checkNotExpired();
                transaction.stage(
                        execution, deltaTarget(), plan(plan.delta(state, Map.of(input.id(), pending), storage)));
            } catch (TagusException e) {
                execution.checkCancelled();
                boolean expired = e.code() == ErrorCode.CHANGELOG_EXPIRED;
                throw new RefreshFailure(
                        expired ? Reason.CHANGELOG_BROKEN : Reason.INCREMENTAL_EXECUTION_FAILED, e.getMessage());
            }
            transaction.also(pending.consumption());
            transaction.also(success(Work.INCREMENTAL, null));
            transaction.commit();
        }
    }

    private void rebuild(@Nullable IncrementalPlan plan, @Nullable Reason reason) {
        RelNode rows = plan == null ? query.resolved().rel() : plan.rebuild();
        try (Transaction transaction = writes.begin(execution)) {
            transaction.stage(
                    execution, WriteTarget.overwrite(storage, storage.schema().columns()), plan(rows));
            if (plan != null) {
                transaction.also(new ResetViewStream(
                        storage.id(),
                        plan.inputs().get(0).id(),
                        state.partitions(plan.inputs().get(0))));
            }
            transaction.also(success(Work.COMPLETE, reason));
            transaction.commit();
        }
    }

    private WriteTarget deltaTarget() {
        List<Column> columns = new ArrayList<>(storage.schema().columns());
        if (storage.schema().isUnique()) {
            columns.add(WriteTarget.DELETE_SIGN);
        }
        return WriteTarget.into(storage, columns);
    }

    private QueryPlan plan(RelNode rows) {
        return queries.plan(execution, rows, Writes.planOptions(state, storage));
    }

    private CatalogChange success(Work work, @Nullable Reason reason) {
        return draft -> {
            draft.put(draft.state().get(MaterializedView.class, view.id()).withBaseline(query.baseline()));
            RefreshTasks.succeed(task.id(), work, reason).applyTo(draft);
        };
    }
}
