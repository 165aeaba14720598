package io.tagus.fe.planner.pushdown;

import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Builds conditions. Unlike Calcite's helpers, it keeps both of two equal calls of RAND. */
final class Conditions {
    private Conditions() {}

    static RexNode all(RexBuilder builder, List<RexNode> conjuncts) {
        if (conjuncts.isEmpty()) {
            return builder.makeLiteral(true);
        }
        return conjuncts.size() == 1
                ? RexUtil.flatten(builder, conjuncts.get(0))
                : builder.makeCall(SqlStdOperatorTable.AND, conjuncts);
    }

    static RelNode filter(RelNode input, List<RexNode> conjuncts) {
        return conjuncts.isEmpty()
                ? input
                : LogicalFilter.create(input, all(input.getCluster().getRexBuilder(), conjuncts));
    }

    static RexNode renumber(RexNode expression, IntUnaryOperator places) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return new RexInputRef(places.applyAsInt(column.getIndex()), column.getType());
            }
        });
    }
}
