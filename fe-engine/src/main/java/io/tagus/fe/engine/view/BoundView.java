package io.tagus.fe.engine.view;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.RefreshTask.Reason;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.Streams;
import io.tagus.fe.catalog.stream.ViewStreams;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.planner.delta.IncrementalPlan;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * A view with its query resolved in one catalog value: what a refresh, a dry run and EXPLAIN all start from.
 *
 * @param plan null for a view that is not incremental
 */
record BoundView(
        StoredView stored, ViewQuery query, @Nullable IncrementalPlan plan, StorageLayout layout, Staleness staleness) {
    /** Fails if not even a rebuild could refresh the view. */
    static BoundView of(Queries queries, Execution execution, StoredView stored) throws RefreshFailure {
        MaterializedView view = stored.view();
        ViewQuery query = ViewQuery.of(queries, execution, view);
        IncrementalPlan plan = view.incremental() ? incrementalPlan(query) : null;
        StorageLayout layout = new StorageLayout(
                view.definition(),
                stored.storage().schema().visibleColumns().stream()
                        .map(Column::comment)
                        .toList(),
                query,
                plan);
        if (!layout.showsColumnsOf(stored.storage())) {
            String cause =
                    "the query's columns or partitioning are no longer those that the view stores. Drop the view and create it again.";
            if (plan == null) {
                throw ErrorCode.INVALID.error(
                        "Materialized view '%s' cannot be refreshed: %s",
                        stored.storage().name(), cause);
            }
            throw mismatch(cause);
        }
        return new BoundView(stored, query, plan, layout, new Staleness(execution.state(), stored, query));
    }

    /** Fails unless the stored rows and the streams can be built on. */
    void checkUsable() throws RefreshFailure {
        if (!layout.fits(stored.storage())) {
            throw mismatch(
                    "the view's hidden columns are not those that its query needs now. Refresh with AUTO or COMPLETE.");
        }
        for (Table input : plan == null ? List.<Table>of() : plan.inputs()) {
            if (Streams.internal(query.state(), stored.storage().id(), input.id())
                    .isEmpty()) {
                throw new RefreshFailure(
                        Reason.STREAM_UNSUPPORTED,
                        "the view's stream on table '%s' was dropped. Refresh with AUTO or COMPLETE."
                                .formatted(input.name()));
            }
        }
    }

    /** Of an incremental view that has been built and is not invalid. */
    PendingDelta delta(long now) throws RefreshFailure {
        checkUsable();
        return new PendingDelta(stored.storage(), query, Objects.requireNonNull(plan), staleness, now);
    }

    /** All rows of some partitions, with the storage's columns. */
    RelNode rows(List<ViewPartition> partitions) {
        RelNode within = query.within(partitions);
        if (plan == null) {
            return within;
        }
        return (within.equals(query.resolved().rel()) ? plan : query.incrementalPlan(within)).rebuild();
    }

    private static IncrementalPlan incrementalPlan(ViewQuery query) throws RefreshFailure {
        try {
            return query.incrementalPlan();
        } catch (TagusException e) {
            if (e.code() != ErrorCode.UNSUPPORTED) {
                throw e;
            }
            boolean lacksChangelog = query.tables().stream()
                    .anyMatch(table -> query.needsChangesOf(table) && !ViewStreams.canRead(table));
            throw new RefreshFailure(
                    lacksChangelog ? Reason.CHANGELOG_NOT_ENABLED : Reason.PLAN_PATTERN_UNSUPPORTED, e.getMessage());
        }
    }

    private static RefreshFailure mismatch(String cause) {
        return new RefreshFailure(Reason.PLAN_SIGNATURE_MISMATCH, "IVM layout signature mismatch: " + cause);
    }
}
