package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.planner.function.Comparisons;
import io.tagus.fe.planner.function.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Analyzes logic and comparisons, also those of rows such as {@code (a, b) < (1, 2)}. */
final class PredicateAnalyzer {
    private final Analysis analysis;
    private final Clause clause;
    private final ExpressionAnalyzer operands;
    private final Expressions expressions;

    PredicateAnalyzer(Analysis analysis, Clause clause) {
        this.analysis = analysis;
        this.clause = clause;
        this.operands = new ExpressionAnalyzer(analysis, clause);
        this.expressions = analysis.expressions();
    }

    SqlNode analyze(SqlCall call) {
        SqlOperator operator = call.getOperator();
        return switch (call.getKind()) {
            case AND, OR -> connect(operator, operands.analyzeAll(call.getOperandList()));
            case NOT -> not(operands.analyze(call.operand(0)));
            case IS_NULL, IS_NOT_NULL -> test(operator, operands.analyze(call.operand(0)));
            case IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE -> test(operator, operands.condition(call.operand(0)));
            case IS_UNKNOWN -> test(SqlStdOperatorTable.IS_NULL, operands.analyze(call.operand(0)));
            case EQUALS,
                    NOT_EQUALS,
                    LESS_THAN,
                    LESS_THAN_OR_EQUAL,
                    GREATER_THAN,
                    GREATER_THAN_OR_EQUAL,
                    IS_DISTINCT_FROM,
                    IS_NOT_DISTINCT_FROM -> compareRows(operator, side(call, 0), side(call, 1));
            case BETWEEN -> between(call);
            case LIKE ->
                negatedIf(
                        ((SqlLikeOperator) operator).isNegated(),
                        operands.function("LIKE", operands.analyzeAll(call.getOperandList())));
            case IN, NOT_IN -> negatedIf(call.getKind() == SqlKind.NOT_IN, in(call));
            case EXISTS -> subqueries().exists(call.operand(0));
            case SOME, ALL -> quantified(call);
            default ->
                throw ErrorCode.UNSUPPORTED.error("%s in %s is not supported", operator.getName(), clause.name());
        };
    }

    static TagusException wrongWidth(int columns) {
        return ErrorCode.INVALID.error("Operand should contain %s column(s)", columns);
    }

    private SqlNode between(SqlCall call) {
        List<SqlNode> value = row(call.operand(0));
        SqlNode above = compareRows(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, value, row(call.operand(1)));
        SqlNode below = compareRows(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, value, row(call.operand(2)));
        return negatedIf(
                ((SqlBetweenOperator) call.getOperator()).isNegated(),
                connect(SqlStdOperatorTable.AND, List.of(above, below)));
    }

    private SqlNode in(SqlCall call) {
        List<SqlNode> value = row(call.operand(0));
        if (!(call.operand(1) instanceof SqlNodeList list)) {
            return subqueries().some(value, SqlKind.EQUALS, call.operand(1));
        }
        if (value.size() > 1) {
            return connect(
                    SqlStdOperatorTable.OR,
                    list.stream()
                            .map(candidate -> compareRows(SqlStdOperatorTable.EQUALS, value, row(candidate)))
                            .toList());
        }
        // One term for the whole list, so that the validator's work does not grow with it.
        List<SqlNode> all = new ArrayList<>(value);
        all.addAll(operands.analyzeAll(list));
        Comparisons comparisons = new Comparisons(expressions);
        return analysis.terms()
                .apply(
                        "IN",
                        all,
                        values -> expressions.connect(
                                SqlStdOperatorTable.OR,
                                values.stream()
                                        .skip(1)
                                        .map(candidate -> comparisons.compare(
                                                SqlStdOperatorTable.EQUALS, values.get(0), candidate))
                                        .toList()));
    }

    /** {@code x < ALL (q)} is {@code NOT (x >= SOME (q))}. */
    private SqlNode quantified(SqlCall call) {
        boolean all = call.getKind() == SqlKind.ALL;
        SqlKind comparison = ((SqlQuantifyOperator) call.getOperator()).comparisonKind;
        return negatedIf(
                all,
                subqueries()
                        .some(row(call.operand(0)), all ? comparison.negateNullSafe() : comparison, call.operand(1)));
    }

    /** One side of a comparison. A subquery there is a row if the other side is one. */
    private List<SqlNode> side(SqlCall comparison, int side) {
        SqlNode node = comparison.operand(side);
        SqlNode other = comparison.operand(1 - side);
        if (!node.isA(SqlKind.QUERY) || other.getKind() != SqlKind.ROW) {
            return row(node);
        }
        int width = ((SqlCall) other).operandCount();
        return IntStream.range(0, width)
                .mapToObj(column -> subqueries().scalar(node, width, column))
                .toList();
    }

    private List<SqlNode> row(SqlNode node) {
        return operands.analyzeAll(node.getKind() == SqlKind.ROW ? ((SqlCall) node).getOperandList() : List.of(node));
    }

    private SqlNode compareRows(SqlOperator operator, List<SqlNode> left, List<SqlNode> right) {
        if (left.size() != right.size()) {
            throw wrongWidth(left.size());
        }
        if (left.size() == 1) {
            return compare(operator, left.get(0), right.get(0));
        }
        SqlNode rest = compareRows(operator, left.subList(1, left.size()), right.subList(1, right.size()));
        Function<SqlOperator, SqlNode> first = comparison -> compare(comparison, left.get(0), right.get(0));
        return switch (operator.getKind()) {
            case EQUALS, IS_NOT_DISTINCT_FROM -> connect(SqlStdOperatorTable.AND, List.of(first.apply(operator), rest));
            case NOT_EQUALS, IS_DISTINCT_FROM -> connect(SqlStdOperatorTable.OR, List.of(first.apply(operator), rest));
            default -> {
                boolean less =
                        operator.getKind() == SqlKind.LESS_THAN || operator.getKind() == SqlKind.LESS_THAN_OR_EQUAL;
                SqlNode decided = first.apply(less ? SqlStdOperatorTable.LESS_THAN : SqlStdOperatorTable.GREATER_THAN);
                SqlNode tied = connect(SqlStdOperatorTable.AND, List.of(first.apply(SqlStdOperatorTable.EQUALS), rest));
                yield connect(SqlStdOperatorTable.OR, List.of(decided, tied));
            }
        };
    }

    private SqlNode compare(SqlOperator operator, SqlNode left, SqlNode right) {
        return analysis.terms()
                .apply(
                        operator.getName(),
                        List.of(left, right),
                        sides -> new Comparisons(expressions).compare(operator, sides.get(0), sides.get(1)));
    }

    private SqlNode test(SqlOperator operator, SqlNode value) {
        return analysis.terms()
                .apply(
                        operator.getName(),
                        List.of(value),
                        values -> expressions.builder().makeCall(operator, values));
    }

    private SqlNode connect(SqlOperator operator, List<SqlNode> parts) {
        return analysis.terms().apply(operator.getName(), parts, values -> expressions.connect(operator, values));
    }

    private SqlNode negatedIf(boolean negated, SqlNode term) {
        return negated ? not(term) : term;
    }

    private SqlNode not(SqlNode term) {
        return analysis.terms().apply("NOT", List.of(term), value -> expressions.not(value.get(0)));
    }

    private SubqueryAnalyzer subqueries() {
        return new SubqueryAnalyzer(analysis, clause);
    }
}
