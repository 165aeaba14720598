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
     * A view that is refreshed ON MANUAL.
     *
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
            List<String> keys,
            String comment,
            @Nullable DistributionClause distribution,
            Map<String, String> properties,
            SqlNode query,
            String sql)
            implements ViewStatement {}

    /** {@code ALTER MATERIALIZED VIEW v SET (...)}. */
    record AlterMaterializedView(ObjectName name, Map<String, String> properties) implements ViewStatement {}

    record RefreshMaterializedView(ObjectName name, RefreshMethod method, boolean sync) implements ViewStatement {}

    record DropMaterializedView(ObjectName name, boolean ifExists) implements ViewStatement {}

    /** A name in the list after a view's name. */
    record ViewColumn(String name, String comment) {}

    /** How a materialized view is brought up to date. */
    enum RefreshMethod {
        AUTO,
        COMPLETE,
        INCREMENTAL,
        INCREMENTAL_FALLBACK
    }
}
