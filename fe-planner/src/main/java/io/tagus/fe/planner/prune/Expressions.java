package io.tagus.fe.planner.prune;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Questions about expressions, and small rewrites of them. */
public final class Expressions {
    private Expressions() {}

    static ImmutableBitSet columns(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression);
    }

    static ImmutableBitSet columns(List<RexNode> expressions) {
        return RelOptUtil.InputFinder.bits(expressions, null);
    }

    /**
     * Whether the value follows from the row alone, so that it is the same wherever and however often it is asked. A
     * column of an outer query, which is a parameter here, does not.
     */
    public static boolean isMovable(RexNode expression) {
        return isMovable(expression, part -> false);
    }

    /** @param comesAlong the parts that the caller has a way to move */
    public static boolean isMovable(RexNode expression, Predicate<RexNode> comesAlong) {
        if (comesAlong.test(expression)) {
            return true;
        }
        if (expression instanceof RexCall call) {
            return !(call instanceof RexSubQuery)
                    && !(call instanceof RexOver)
                    && call.getOperator().isDeterministic()
                    && !call.getOperator().isDynamicFunction()
                    && call.getOperands().stream().allMatch(operand -> isMovable(operand, comesAlong));
        }
        return expression instanceof RexInputRef || expression instanceof RexLiteral;
    }

    static boolean isConstant(RexNode expression) {
        return expression instanceof RexLiteral
                || (isMovable(expression) && columns(expression).isEmpty());
    }

    /** What the filters imply that is movable and reads only the given columns, as conjuncts. */
    static List<RexNode> implied(RexBuilder builder, List<RexNode> filters, ImmutableBitSet usable) {
        Predicate<RexNode> fits = part -> isMovable(part) && usable.contains(columns(part));
        return filters.stream()
                .flatMap(filter -> weaken(builder, filter, fits).stream())
                .flatMap(filter -> RelOptUtil.conjunctions(filter).stream())
                .distinct()
                .toList();
    }

    /** Leaves out the parts that do not fit: {@code (a AND x) OR (b AND y)} implies {@code a OR b}. */
    private static Optional<RexNode> weaken(RexBuilder builder, RexNode filter, Predicate<RexNode> fits) {
        if (fits.test(filter)) {
            return Optional.of(filter);
        }
        if (!filter.isA(SqlKind.AND) && !filter.isA(SqlKind.OR)) {
            return Optional.empty();
        }
        List<RexNode> operands = ((RexCall) filter).getOperands();
        List<RexNode> parts = new ArrayList<>();
        operands.forEach(operand -> weaken(builder, operand, fits).ifPresent(parts::add));
        if (filter.isA(SqlKind.AND)) {
            return parts.isEmpty() ? Optional.empty() : Optional.of(RexUtil.composeConjunction(builder, parts));
        }
        return parts.size() < operands.size()
                ? Optional.empty()
                : Optional.of(RexUtil.composeDisjunction(builder, parts));
    }

    static RexNode substitute(RexNode expression, IntFunction<RexNode> columns) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return columns.apply(column.getIndex());
            }
        });
    }
}
