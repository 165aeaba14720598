package io.tagus.fe.planner.delta;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.function.Expressions;
import io.tagus.fe.planner.types.Types;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * COUNT, SUM or AVG, as totals that rows can be added to and taken from: how many values there are, and their sum.
 *
 * @param sumType null for COUNT. Exact numbers add up in 38 digits, so that only the final value can overflow
 */
record LinearCall(AggregateCall call, @Nullable ColumnType sumType) {
    static LinearCall of(AggregateCall call, RelNode input) {
        SqlKind kind = call.getAggregation().getKind();
        String name = call.getAggregation().getName();
        if (call.isDistinct()) {
            throw ErrorCode.UNSUPPORTED.error("Aggregate DISTINCT is not supported for IVM: %s(DISTINCT ...)", name);
        }
        if (call.hasFilter() || (kind != SqlKind.COUNT && kind != SqlKind.SUM && kind != SqlKind.AVG)) {
            throw ErrorCode.UNSUPPORTED.error("Unsupported aggregate function for IVM: %s", name);
        }
        if (kind == SqlKind.COUNT) {
            return new LinearCall(call, null);
        }
        ColumnType argument =
                Types.columns(input.getRowType()).get(call.getArgList().get(0));
        return new LinearCall(
                call,
                Types.isExact(argument)
                        ? ColumnType.decimal(ColumnType.MAX_DECIMAL_PRECISION, argument.scale())
                        : ColumnType.DOUBLE);
    }

    /** How many totals it keeps. */
    int totals() {
        return sumType == null ? 1 : 2;
    }

    boolean isInexact() {
        return ColumnType.DOUBLE.equals(sumType);
    }

    /** What a row adds to each total. */
    List<RexNode> terms(Delta input) {
        RelBuilder builder = Rows.over(input.rel());
        List<RexNode> arguments = builder.fields(call.getArgList());
        RexNode count = arguments.isEmpty()
                ? input.weight()
                : builder.call(
                        SqlStdOperatorTable.CASE,
                        builder.or(arguments.stream().map(builder::isNull).toList()),
                        Rows.number(input.rel(), 0),
                        input.weight());
        if (sumType == null) {
            return List.of(count);
        }
        RexBuilder rex = builder.getRexBuilder();
        RelDataType type = Types.toRel(builder.getTypeFactory(), sumType, true);
        RexNode value = rex.makeAbstractCast(type, arguments.get(0), false);
        return List.of(
                count,
                input.form() == Delta.Form.INSERTS
                        ? value
                        : rex.makeCall(type, SqlStdOperatorTable.MULTIPLY, List.of(value, input.weight())));
    }

    /** The aggregate's value, of exactly the type that the query gives it. */
    RexNode value(RelBuilder builder, List<RexNode> totals) {
        RexBuilder rex = builder.getRexBuilder();
        RexNode count = totals.get(0);
        RexNode value = count;
        if (sumType != null) {
            RexNode sum = totals.get(1);
            RexNode result = call.getAggregation().getKind() == SqlKind.AVG
                    ? new Expressions(rex).average(sum, count, Types.toColumn(call.getType()))
                    : sum;
            value = builder.call(
                    SqlStdOperatorTable.CASE,
                    builder.greaterThan(count, Rows.number(builder.peek(), 0)),
                    result,
                    rex.makeNullLiteral(result.getType()));
        }
        return rex.makeAbstractCast(call.getType(), value, false);
    }
}
