package io.tagus.fe.planner.analysis;

import io.tagus.fe.planner.context.OutputColumn;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * A query whose names and types are settled.
 *
 * @param rel has one field for each column. An ORDER BY is a Sort at the top, or under a projection that only drops
 *     fields
 * @param volatileCalls the functions and variables, such as NOW and RAND, by which the same data may give another
 *     result. Most are constants in the tree
 */
public record AnalyzedQuery(RelNode rel, List<OutputColumn> columns, List<String> volatileCalls) {}
