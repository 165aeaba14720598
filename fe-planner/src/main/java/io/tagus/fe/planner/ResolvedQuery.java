package io.tagus.fe.planner;

import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * A query whose names, types and rights are settled, and of which nothing is pruned.
 *
 * @param volatileCalls the functions and variables by which the same data may give another result
 * @param relations the tables, plain views and streams that it names, directly or through views; each once
 */
public record ResolvedQuery(
        RelNode rel, List<OutputColumn> columns, List<String> volatileCalls, List<Relation> relations) {}
