package io.tagus.fe.planner.emit;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.fe.planner.function.CastSql;
import io.tagus.fe.planner.function.DecimalSql;
import io.tagus.fe.planner.function.DuckDbOperator;
import io.tagus.fe.planner.function.Lambdas;
import io.tagus.fe.planner.types.Algebra;
import io.tagus.fe.planner.types.Literals;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Writes expressions in DuckDB's SQL. */
final class ExpressionWriter implements Dialect {
    /** An operand with more SQL than this is not repeated, or nested calls would grow exponentially. */
    private static final int LONGEST_REPEATED = 1_000;

    private final SubqueryWriter subqueries;
    private int lambdas;

    ExpressionWriter(Function<RelNode, String> queries) {
        this.subqueries = new SubqueryWriter(queries);
    }

    List<String> writeAll(List<RexNode> expressions, List<String> columns) {
        return expressions.stream()
                .map(expression -> write(expression, columns))
                .toList();
    }

    @Override
    public String aggregate(AggregateCall call, Aggregate aggregate, List<String> columns) {
        return new AggregateWriter(this).write(call, aggregate, columns);
    }

    @Override
    public String literal(@Nullable Object value, ColumnType type) {
        return DuckDbSql.literal(value, type);
    }

    @Override
    public String widen(String value, ColumnType from, ColumnType to) {
        return Templates.cast(value, to);
    }

    @Override
    public String condition(RexNode condition, List<String> columns) {
        if (condition.isA(SqlKind.AND)) {
            return ((RexCall) condition)
                    .getOperands().stream()
                            .map(part -> condition(part, columns))
                            .collect(Collectors.joining(" AND ", "(", ")"));
        }
        return condition instanceof RexSubQuery subquery
                ? subqueries.write(subquery, operand -> write(operand, columns), true)
                : write(condition, columns);
    }

    @Override
    public String write(RexNode expression, List<String> columns) {
        if (expression instanceof RexInputRef field) {
            return columns.get(field.getIndex());
        }
        if (expression instanceof RexLiteral literal) {
            return DuckDbSql.literal(Literals.value(literal), Types.of(literal));
        }
        if (expression instanceof RexDynamicParam parameter) {
            return subqueries.outerColumn(parameter);
        }
        if (expression instanceof RexSubQuery subquery) {
            return subqueries.write(subquery, operand -> write(operand, columns), false);
        }
        if (expression instanceof RexOver over) {
            return new AggregateWriter(this).write(over, columns);
        }
        RexCall call = (RexCall) expression;
        if (call.getOperator() instanceof DuckDbOperator operator) {
            if (Lambdas.isLambda(call) && RexOver.containsOver(call)) {
                throw ErrorCode.UNSUPPORTED.error(
                        "A window function in a lambda is not supported. Compute it in a derived table.");
            }
            return Lambdas.isLambda(call)
                    ? Templates.fill(operator.template(), writeAll(call.getOperands(), columns))
                    : Templates.cast(template(operator.template(), call.getOperands(), columns), Types.of(call));
        }
        return standard(call, columns);
    }

    private String standard(RexCall call, List<String> columns) {
        if (call.isA(SqlKind.SEARCH)) {
            return write(RexUtil.expandSearch(Algebra.newCluster().getRexBuilder(), null, call), columns);
        }
        if (call.isA(SqlKind.OR)) {
            return new DisjunctionWriter(this, columns).write(call.getOperands());
        }
        List<String> operands = writeAll(call.getOperands(), columns);
        String name = call.getOperator().getName();
        ColumnType type = Types.of(call);
        return switch (call.getKind()) {
            case AND,
                    EQUALS,
                    NOT_EQUALS,
                    LESS_THAN,
                    LESS_THAN_OR_EQUAL,
                    GREATER_THAN,
                    GREATER_THAN_OR_EQUAL,
                    IS_DISTINCT_FROM,
                    IS_NOT_DISTINCT_FROM -> "(" + String.join(" " + name + " ", operands) + ")";
            case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
                "(" + operands.get(0) + " " + name + ")";
            case NOT -> "(NOT " + operands.get(0) + ")";
            case MINUS_PREFIX -> Templates.cast("- " + operands.get(0), type);
            case PLUS, MINUS, TIMES -> Templates.cast(Templates.fill(arithmetic(call), operands), type);
            case CAST ->
                "(" + Templates.fill(CastSql.strict(Types.of(call.getOperands().get(0)), type), operands) + ")";
            case COALESCE -> Templates.cast("coalesce(" + String.join(", ", operands) + ")", type);
            case CASE -> Templates.cast(choice(operands), type);
            default -> throw new IllegalArgumentException("No SQL is known for " + name);
        };
    }

    private static String arithmetic(RexCall call) {
        ColumnType type = Types.of(call);
        String sign = " " + call.getOperator().getName() + " ";
        if (type.kind() != TypeKind.DECIMAL) {
            return Templates.cast("$1", type) + sign + Templates.cast("$2", type);
        }
        return call.isA(SqlKind.TIMES)
                ? DecimalSql.product(
                        Types.of(call.getOperands().get(0)),
                        Types.of(call.getOperands().get(1)),
                        type)
                : "$1" + sign + "$2";
    }

    private static String choice(List<String> operands) {
        StringBuilder sql = new StringBuilder("CASE");
        int last = operands.size() - 1;
        for (int i = 0; i < last; i += 2) {
            sql.append(" WHEN ").append(operands.get(i)).append(" THEN ").append(operands.get(i + 1));
        }
        return sql.append(" ELSE ").append(operands.get(last)).append(" END").toString();
    }

    private String template(String template, List<RexNode> operands, List<String> columns) {
        List<String> sql = writeAll(operands, columns);
        // DuckDB allows no subquery, window or chance inside a lambda. TRY also refuses what may raise an error.
        boolean isLoop = template.contains("lambda ");
        boolean isTried = template.contains("try(");
        boolean computeOnce = IntStream.range(0, sql.size()).anyMatch(i -> {
            RexNode operand = operands.get(i);
            // Within a lambda, an operand would be computed again for each element.
            boolean isCostly =
                    operand instanceof RexCall && (isLoop || sql.get(i).length() > LONGEST_REPEATED);
            boolean isSpecial = !RexUtil.isDeterministic(operand) || RexUtil.SubQueryFinder.find(operand) != null;
            return (isTried && operand instanceof RexCall)
                    || (isLoop && (isSpecial || RexOver.containsOver(operand)))
                    || ((isCostly || isSpecial)
                            && (Templates.repeats(template, i) || Templates.loopsOver(template, i)));
        });
        return computeOnce ? computedOnce(template, operands, sql) : Templates.fill(template, sql);
    }

    /** DuckDB has no LET, but a lambda over a list of one element does its job. */
    private String computedOnce(String template, List<RexNode> operands, List<String> sql) {
        String row = "_l" + ++lambdas;
        List<String> fields = new ArrayList<>();
        List<String> uses = new ArrayList<>();
        for (int i = 0; i < sql.size(); i++) {
            if (operands.get(i) instanceof RexLiteral || Lambdas.isLambda(operands.get(i))) {
                uses.add(sql.get(i));
            } else {
                fields.add("'f" + i + "': " + sql.get(i));
                uses.add("struct_extract(" + row + ", 'f" + i + "')");
            }
        }
        return "list_transform([{" + String.join(", ", fields) + "}], lambda " + row + ": "
                + Templates.fill(template, uses) + ")[1]";
    }
}
