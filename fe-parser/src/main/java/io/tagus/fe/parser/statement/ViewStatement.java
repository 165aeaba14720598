package io.tagus.fe.parser.statement;

import io.tagus.fe.parser.node.ObjectName;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Plain views, streams and materialized views. */
public sealed interface ViewStatement extends Statement {
    /** @param sql the query's source text */
    record CreateView(
            ObjectName name,
            boolean orReplace,
            boolean ifNotExists,
            List<ViewColumn> columns,
            String comment,
            SqlNode query,
            String sql)
            implements ViewStatement {}

    record AlterView(ObjectName name, List<ViewColumn> columns, SqlNode query, String sql) implements ViewStatement {}

    record DropView(ObjectName name, boolean ifExists) implements ViewStatement {}

    record CreateStream(
            ObjectName name, boolean ifNotExists, ObjectName table, String comment, Map<String, String> properties)
            implements ViewStatement {}

    record AlterStream(ObjectName name, String comment) implements ViewStatement {}

    record DropStream(ObjectName name, boolean ifExists, boolean force) implements ViewStatement {}

    /**
     * @param deferred BUILD DEFERRED
     * @param method AUTO if omitted
     * @param keys those of {@code [DUPLICATE] KEY (...)}
     */
    record CreateMaterializedView(
            ObjectName name,
            boolean ifNotExists,
            List<ViewColumn> columns,
            boolean deferred,
            RefreshMethod method,
            RefreshTrigger trigger,
            List<String> keys,
            String comment,
            @Nullable ViewPartitioning partitioning,
            @Nullable DistributionClause distribution,
            Map<String, String> properties,
            SqlNode query,
            String sql)
            implements ViewStatement {}

    /** {@code ALTER MATERIALIZED VIEW v SET (...)}. */
    record AlterMaterializedView(ObjectName name, Map<String, String> properties) implements ViewStatement {}

    /** {@code ALTER MATERIALIZED VIEW v REFRESH ...}. What is null stays as it is. */
    record AlterRefresh(
            ObjectName name,
            @Nullable RefreshMethod method,
            @Nullable RefreshTrigger trigger) implements ViewStatement {}

    /** @param partitions those to rebuild; empty to leave that to the method */
    record RefreshMaterializedView(ObjectName name, RefreshMethod method, List<String> partitions, boolean sync)
            implements ViewStatement {}

    /** {@code REFRESH ... INCREMENTAL WITH DRY RUN}. */
    record DryRunRefresh(ObjectName name, @Nullable Integer limit, int offset) implements ViewStatement {}

    /** @param allStreams whether to plan for inputs that have nothing pending too */
    record ExplainRefresh(ObjectName name, boolean complete, boolean allStreams, boolean verbose)
            implements ViewStatement {}

    /** PAUSE or RESUME MATERIALIZED VIEW JOB. */
    record PauseViewJob(ObjectName name, boolean paused) implements ViewStatement {}

    record CancelViewTask(ObjectName name, long taskId) implements ViewStatement {}

    record DropMaterializedView(ObjectName name, boolean ifExists) implements ViewStatement {}

    /** A name in the list after a view's name. */
    record ViewColumn(String name, String comment) {}

    /** How a materialized view is brought up to date. */
    enum RefreshMethod {
        AUTO,
        COMPLETE,
        INCREMENTAL,
        INCREMENTAL_FALLBACK,
        PARTITIONS,
        PARTITIONS_FALLBACK
    }

    /** What refreshes a materialized view, besides REFRESH. */
    sealed interface RefreshTrigger {}

    record OnManual() implements RefreshTrigger {}

    record OnCommit() implements RefreshTrigger {}

    record OnSchedule(long every, String unit, @Nullable String starts) implements RefreshTrigger {}

    /** @param unit that of {@code date_trunc}, or null for the bare column */
    record ViewPartitioning(String column, @Nullable String unit) {}
}
