package io.tagus.fe.planner.pushdown;

import io.tagus.fe.planner.prune.Expressions;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Tells what gives the same answer on whichever backend it runs. */
final class Repeatable {
    private Repeatable() {}

    /** @param parameters the outer columns that come along */
    static boolean value(RexNode expression, Set<RexDynamicParam> parameters) {
        return Expressions.isMovable(expression, part -> part instanceof RexDynamicParam && parameters.contains(part));
    }

    /** Whether the expressions of one operator are repeatable, whatever its inputs are. */
    static boolean expressionsOf(RelNode node, Set<RexDynamicParam> parameters) {
        if (node instanceof Project project) {
            return project.getProjects().stream().allMatch(output -> value(output, parameters));
        }
        if (node instanceof Filter filter) {
            return value(filter.getCondition(), parameters);
        }
        if (node instanceof Join join) {
            return value(join.getCondition(), parameters);
        }
        return node instanceof Aggregate
                || node instanceof Sort
                || node instanceof SetOp
                || node instanceof Values
                || node instanceof TabletScan;
    }

    /** Whether backends that each run the query agree on its rows. They would not on those that a LIMIT keeps. */
    static boolean rows(RelNode node, Set<RexDynamicParam> parameters) {
        boolean choosesRows = node instanceof Sort sort && (sort.fetch != null || sort.offset != null);
        boolean dependsOnOrder = node instanceof Aggregate aggregate
                && !aggregate.getAggCallList().stream().allMatch(Repeatable::ignoresOrder);
        return !choosesRows
                && !dependsOnOrder
                && expressionsOf(node, parameters)
                && node.getInputs().stream().allMatch(input -> rows(input, parameters));
    }

    private static boolean ignoresOrder(AggregateCall call) {
        return switch (call.getAggregation().getKind()) {
            case COUNT, MIN, MAX -> true;
            case SUM, SUM0, AVG -> SqlTypeUtil.isExactNumeric(call.getType());
            default -> false;
        };
    }
}
