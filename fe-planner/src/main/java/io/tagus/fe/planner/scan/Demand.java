package io.tagus.fe.planner.scan;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * What the rest of a query needs of one operator's rows.
 *
 * @param filters a row for which one of these is not true may be left out, or kept: the answer is the same
 * @param columns the places of the columns that are read. The others may hold anything
 */
public record Demand(List<RexNode> filters, ImmutableBitSet columns) {
    public static Demand everything(RelNode node) {
        return new Demand(List.of(), ImmutableBitSet.range(node.getRowType().getFieldCount()));
    }
}
