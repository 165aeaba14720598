package io.tagus.fe.planner.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * What a query can see around it.
 *
 * @param views those whose text is being expanded, outermost first
 * @param outer the way to the enclosing query's columns, within a subquery
 */
record Environment(
        @Nullable String database,
        List<String> views,
        Map<String, CommonTable> commonTables,
        @Nullable Correlation outer) {

    /** An item of a WITH clause, and what it saw where it was written. */
    record CommonTable(SqlNode query, List<String> columnNames, Environment environment) {}

    static Environment of(@Nullable String database) {
        return new Environment(database, List.of(), Map.of(), null);
    }

    Environment with(String name, CommonTable table) {
        Map<String, CommonTable> more = new HashMap<>(commonTables);
        more.put(name, table);
        return new Environment(database, views, more, outer);
    }

    Environment inSubquery(Correlation correlation) {
        return new Environment(database, views, commonTables, correlation);
    }

    /** A view's text sees nothing of the query that reads it. */
    Environment inView(String view, @Nullable String viewDatabase) {
        List<String> deeper = new ArrayList<>(views);
        deeper.add(view);
        return new Environment(viewDatabase, deeper, Map.of(), null);
    }
}
