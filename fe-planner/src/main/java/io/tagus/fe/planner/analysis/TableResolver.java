package io.tagus.fe.planner.analysis;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.parser.node.TableReference;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Tells the analyzer what a name in FROM stands for. It is asked once for each mention. */
public interface TableResolver {
    /**
     * @param defaultDatabase that of the session, or of the view whose text holds the reference
     * @param throughView whether the reference is in a view's text, rather than in the statement's own
     * @throws io.tagus.common.TagusException if there is no such table, or the user may not read it
     */
    Resolved resolve(TableReference reference, @Nullable String defaultDatabase, boolean throughView);

    /** What a name stands for. */
    sealed interface Resolved {}

    /**
     * Rows that the planner knows how to read.
     *
     * @param database empty if the source is in none
     * @param rel makes a tree with one field for each of the columns
     */
    record Source(String database, String name, List<Column> columns, Function<RelOptCluster, RelNode> rel)
            implements Resolved {}

    /**
     * A plain view, which is expanded from its text.
     *
     * @param sourceNames what the query calls each column; empty to take its first ones
     */
    record ViewText(
            String database,
            String name,
            List<String> columnNames,
            List<String> sourceNames,
            String sql,
            @Nullable String defaultDatabase)
            implements Resolved {}

    /** @param hidden whether {@code *} omits it */
    record Column(String name, ColumnType type, boolean nullable, boolean hidden) {}
}
