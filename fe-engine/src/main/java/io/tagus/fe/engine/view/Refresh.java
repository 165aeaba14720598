package io.tagus.fe.engine.view;

import com.google.common.collect.Lists;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.MaterializedView.Baseline;
import io.tagus.fe.catalog.model.MaterializedView.Method;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.RefreshTask.Reason;
import io.tagus.fe.catalog.model.RefreshTask.WholeQuery;
import io.tagus.fe.catalog.model.RefreshTask.Work;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.RefreshTasks;
import io.tagus.fe.catalog.stream.ViewStreams;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.write.Transaction;
import io.tagus.fe.engine.write.WriteTarget;
import io.tagus.fe.engine.write.Writes;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.delta.DeltaRows;
import io.tagus.fe.planner.delta.IncrementalPlan;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * One refresh, over one catalog value: a delta, else the changed partitions, else the whole view, as far as its method
 * allows. Its rows, its offsets, the view's new baseline and the task's success are one commit, so a refresh that fails
 * or is cut off leaves the view's rows as they were.
 */
final class Refresh {
    /**
     * Up to here, the backend compares a whole query's rows with the stored ones, which takes the least planning. Beyond,
     * the query does, so that the rows that stay are never converted and kept.
     */
    private static final long SMALL_VIEW_ROWS = 50_000;

    private final Refresher.Services services;
    private final Execution execution;
    private final RefreshTask task;
    private final BoundView bound;
    private final Table storage;
    private final ViewQuery query;
    private final Staleness staleness;
    private @Nullable Reason reason;
    private @Nullable WholeQuery wholeQuery;
    private List<String> rebuilding = List.of();

    Refresh(Refresher.Services services, Execution execution, RefreshTask task, BoundView bound) {
        this.services = services;
        this.execution = execution;
        this.task = task;
        this.bound = bound;
        this.storage = bound.stored().storage();
        this.query = bound.query();
        this.staleness = bound.staleness();
    }

    /** Why it gave up on a delta, if it has. */
    @Nullable
    Reason reason() {
        return reason;
    }

    /** The names of the partitions that its latest attempt rebuilds. */
    List<String> rebuilding() {
        return rebuilding;
    }

    void run() throws RefreshFailure {
        Method method = task.method();
        Optional<String> invalidation = staleness.invalidation();
        if (method == Method.PARTITIONS && invalidation.isPresent()) {
            throw ErrorCode.INVALID.error(
                    "The refresh baseline of MV '%s' was invalidated. %s. Refresh it with AUTO or COMPLETE.",
                    storage.name(), invalidation.get());
        }
        if (!task.partitions().isEmpty()) {
            rebuildNamed();
        } else if (method == Method.COMPLETE || bound.stored().view().baseline() == null || invalidation.isPresent()) {
            rebuildAll();
        } else if (bound.plan() == null || method.isByPartition()) {
            rebuildChanged();
        } else {
            try {
                applyDelta();
            } catch (RefreshFailure failure) {
                fallBack(failure);
            }
        }
    }

    private void fallBack(RefreshFailure failure) throws RefreshFailure {
        if (task.method() == Method.INCREMENTAL || task.method() == Method.PARTITIONS) {
            throw failure;
        }
        reason = failure.reason();
        if (reason == Reason.INCREMENTAL_EXECUTION_FAILED) {
            rebuildChanged();
        } else {
            rebuildAll();
        }
    }

    private void applyDelta() throws RefreshFailure {
        PendingDelta delta = bound.delta(execution.nowTso());
        Baseline next = staleness.next(staleness.partitions(), delta.unread());
        rebuilding = names(delta.invalid());
        if (delta.isEmpty() && rebuilding.isEmpty()) {
            services.sequencer().commit(draft -> {
                success(Work.NONE, next).applyTo(draft);
                delta.consumption().applyTo(draft);
            });
            return;
        }
        try (Transaction transaction = services.writes().begin(execution)) {
            Work work = Work.PARTITION_REBUILD;
            if (!delta.isEmpty()) {
                stageDelta(transaction, delta);
                work = rebuilding.isEmpty() ? Work.INCREMENTAL : Work.MIXED;
            }
            stageRebuild(transaction, storage, delta.invalid());
            transaction.also(success(work, next));
            transaction.also(delta.consumption());
            transaction.commit();
        }
    }

    private void stageDelta(Transaction transaction, PendingDelta delta) throws RefreshFailure {
        try {
            if (delta.isQuickerWhole() && stageDifference(transaction, delta.valid())) {
                wholeQuery = WholeQuery.QUERY_IS_QUICKER;
                return;
            }
            DeltaRows rows = delta.rows(new QueryProbe(services.queries(), execution));
            try {
                stage(transaction, delta.valid(), rows);
            } catch (TagusException e) {
                rows = delta.whole(delta.plan().wholeMaySucceed(e).orElseThrow(() -> e));
                stage(transaction, delta.valid(), rows);
            }
            wholeQuery = rows.wholeQuery();
        } catch (TagusException e) {
            execution.checkCancelled();
            throw RefreshFailure.ofDelta(e);
        }
    }

    private void stage(Transaction transaction, List<ViewPartition> partitions, DeltaRows rows) {
        if (rows.wholeQuery() == null || !stageDifference(transaction, partitions)) {
            transaction.stage(
                    execution,
                    new WriteTarget(storage, PendingDelta.columns(storage), ids(partitions), WriteTarget.Mode.INSERT),
                    plan(rows.rel()));
        }
    }

    private boolean isSmall(List<ViewPartition> partitions) {
        return partitions.stream()
                        .flatMap(partition -> execution.state().tablets(staleness.stored(partition)).stream())
                        .mapToLong(tablet -> tablet.contents().liveRows())
                        .sum()
                <= SMALL_VIEW_ROWS;
    }

    /** Returns false, with nothing staged, if the view is large or the backend that runs the query cannot read its rows. */
    private boolean stageDifference(Transaction transaction, List<ViewPartition> partitions) {
        if (!isSmall(partitions)) {
            return false;
        }
        try {
            transaction.stage(
                    execution,
                    new WriteTarget(storage, storage.schema().columns(), ids(partitions), WriteTarget.Mode.DIFFERENCE),
                    plan(bound.rows(partitions)));
            return true;
        } catch (TagusException e) {
            if (e.code() != ErrorCode.UNAVAILABLE && e.code() != ErrorCode.BACKEND_FAILED) {
                throw e;
            }
            return false;
        }
    }

    private void rebuildChanged() throws RefreshFailure {
        try {
            bound.checkUsable();
        } catch (RefreshFailure failure) {
            fallBack(failure);
            return;
        }
        List<ViewPartition> changed = staleness.changed();
        if (!changed.isEmpty() && changed.size() == staleness.partitions().size()) {
            rebuildAll();
            return;
        }
        try {
            rebuild(storage, changed, staleness.partitions(), changed.isEmpty() ? Work.NONE : Work.PARTITION_REBUILD);
        } catch (TagusException e) {
            execution.checkCancelled();
            if (task.method() == Method.PARTITIONS) {
                throw e;
            }
            rebuildAll();
        }
    }

    /** The partitions that have changed and are not named stay marked, by being left out of the baseline. */
    private void rebuildNamed() {
        Set<Bounds> named = Partitions.named(execution.state(), storage, task.partitions()).stream()
                .map(Partition::bounds)
                .collect(Collectors.toSet());
        Set<ViewPartition> changed =
                Set.copyOf(bound.stored().view().baseline() == null ? staleness.partitions() : staleness.changed());
        List<ViewPartition> all = staleness.partitions();
        rebuild(
                storage,
                all.stream()
                        .filter(partition -> named.contains(partition.bounds()))
                        .toList(),
                all.stream()
                        .filter(partition -> named.contains(partition.bounds()) || !changed.contains(partition))
                        .toList(),
                named.size() == all.size() ? Work.COMPLETE : Work.PARTITION_REBUILD);
    }

    private void rebuildAll() {
        rebuild(
                bound.layout().applyTo(execution.state(), storage),
                staleness.partitions(),
                staleness.partitions(),
                Work.COMPLETE);
    }

    /**
     * No other partition of an incremental view may have anything pending.
     *
     * @param target the storage, with the hidden columns that it is to have
     * @param level the partitions that are up to date afterwards
     */
    private void rebuild(Table target, List<ViewPartition> partitions, List<ViewPartition> level, Work work) {
        rebuilding = names(partitions);
        try (Transaction transaction = services.writes().begin(execution)) {
            stageRebuild(transaction, target, partitions);
            transaction.also(success(work, staleness.next(level, List.of())));
            if (!target.equals(storage)) {
                transaction.also(draft -> draft.put(
                        bound.layout().applyTo(draft.state(), draft.state().get(Table.class, storage.id()))));
            }
            IncrementalPlan plan = bound.plan();
            if (plan != null) {
                transaction.also(ViewStreams.keep(storage.id(), plan.inputs()));
                plan.inputs()
                        .forEach(input -> transaction.also(ViewStreams.level(
                                storage.id(), execution.state().partitions(input))));
            }
            transaction.commit();
        }
    }

    private void stageRebuild(Transaction transaction, Table target, List<ViewPartition> partitions) {
        for (List<ViewPartition> batch :
                Lists.partition(partitions, query.options().batch())) {
            transaction.stage(
                    execution,
                    new WriteTarget(target, target.schema().columns(), ids(batch), WriteTarget.Mode.OVERWRITE),
                    plan(bound.rows(batch)));
        }
    }

    private QueryPlan plan(RelNode rows) {
        return services.queries().plan(execution, rows, Writes.planOptions(execution.state(), storage));
    }

    private Set<Long> ids(List<ViewPartition> partitions) {
        return partitions.stream()
                .map(partition -> staleness.stored(partition).id())
                .collect(Collectors.toSet());
    }

    private List<String> names(List<ViewPartition> partitions) {
        return partitions.stream()
                .map(partition -> staleness.stored(partition).name())
                .toList();
    }

    private CatalogChange success(Work work, Baseline next) {
        MaterializedView read = bound.stored().view();
        return draft -> {
            MaterializedView view = draft.state().get(MaterializedView.class, read.id());
            if (!view.definition().properties().equals(read.definition().properties())
                    || !Objects.equals(view.baseline(), read.baseline())) {
                throw ErrorCode.CONFLICT.error(
                        "Materialized view '%s' was altered during the refresh. Run it again.", storage.name());
            }
            RefreshTasks.succeed(task.id(), work, reason, wholeQuery, rebuilding)
                    .applyTo(draft);
            draft.put(view.withBaseline(next).withSources(Sources.of(query.tables(), view.sources())));
        };
    }
}
