package io.tagus.fe.planner.explain;

import io.tagus.common.type.ValueText;
import io.tagus.fe.planner.function.Subqueries;
import io.tagus.fe.planner.types.Literals;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.SqlTypeName;

/** Writes an expression for people to read. Nothing parses the result. */
final class ExpressionText {
    private final List<String> columns;
    private final ToIntFunction<RexSubQuery> subqueryNumbers;

    ExpressionText(List<String> columns, ToIntFunction<RexSubQuery> subqueryNumbers) {
        this.columns = columns;
        this.subqueryNumbers = subqueryNumbers;
    }

    String of(RexNode expression) {
        if (expression instanceof RexInputRef column) {
            return columns.get(column.getIndex());
        }
        if (expression instanceof RexLiteral literal) {
            return literal(literal);
        }
        if (expression instanceof RexSubQuery subquery) {
            return subquery(subquery);
        }
        if (expression instanceof RexOver over) {
            return function(over) + " OVER (" + window(over.getWindow()) + ")";
        }
        return expression instanceof RexCall call ? call(call) : expression.toString();
    }

    String list(List<RexNode> expressions) {
        return expressions.stream().map(this::of).collect(Collectors.joining(", "));
    }

    private String call(RexCall call) {
        String name = call.getOperator().getName();
        List<RexNode> operands = call.getOperands();
        SqlSyntax syntax = call.getOperator().getSyntax();
        if (call.isA(SqlKind.CAST)) {
            return "CAST(" + of(operands.get(0)) + " AS " + Types.of(call) + ")";
        }
        if (syntax == SqlSyntax.BINARY) {
            return operands.stream().map(part -> operand(call, part)).collect(Collectors.joining(" " + name + " "));
        }
        if (syntax == SqlSyntax.PREFIX) {
            return name + " " + operand(call, operands.get(0));
        }
        return syntax == SqlSyntax.POSTFIX ? operand(call, operands.get(0)) + " " + name : function(call);
    }

    private String function(RexCall call) {
        return call.getOperator().getName() + "(" + list(call.getOperands()) + ")";
    }

    private String operand(RexCall parent, RexNode operand) {
        boolean looser = operand instanceof RexCall call
                && call.getOperator().getSyntax() == SqlSyntax.BINARY
                && call.getOperator().getLeftPrec() <= parent.getOperator().getLeftPrec();
        return looser ? "(" + of(operand) + ")" : of(operand);
    }

    private String subquery(RexSubQuery subquery) {
        String bindings = Subqueries.bindings(subquery).entrySet().stream()
                .map(binding -> binding.getKey() + " = " + of(binding.getValue()))
                .collect(Collectors.joining(", "));
        String text = "(subquery " + subqueryNumbers.applyAsInt(subquery)
                + (bindings.isEmpty() ? "" : " with " + bindings) + ")";
        if (subquery.isA(SqlKind.SCALAR_QUERY)) {
            return text;
        }
        List<RexNode> compared = Subqueries.comparedValues(subquery);
        return compared.isEmpty()
                ? "EXISTS " + text
                : list(compared) + " " + subquery.getOperator().getName() + " " + text;
    }

    private String window(RexWindow window) {
        List<String> parts = new ArrayList<>();
        if (!window.partitionKeys.isEmpty()) {
            parts.add("PARTITION BY " + list(window.partitionKeys));
        }
        if (!window.orderKeys.isEmpty()) {
            parts.add(window.orderKeys.stream()
                    .map(key -> of(key.left) + (key.getDirection().isDescending() ? " DESC" : ""))
                    .collect(Collectors.joining(", ", "ORDER BY ", "")));
        }
        return String.join(" ", parts);
    }

    private static String literal(RexLiteral literal) {
        if (literal.getTypeName() == SqlTypeName.SARG || literal.getTypeName() == SqlTypeName.SYMBOL) {
            return literal.toString();
        }
        Object value = Literals.value(literal);
        if (value == null) {
            return "NULL";
        }
        if (value instanceof Boolean truth) {
            return truth ? "TRUE" : "FALSE";
        }
        return value instanceof Number
                ? ValueText.of(value)
                : "'" + ValueText.of(value).replace("'", "''") + "'";
    }
}
