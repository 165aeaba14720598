package io.tagus.fe.parser;

import io.tagus.fe.parser.node.CastType;
import io.tagus.fe.parser.node.Nodes;
import io.tagus.fe.parser.node.TableReference;
import io.tagus.fe.parser.node.Variable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** Prints a tree in prefix form, so that a test can state its shape in one line. */
final class Trees {
    private Trees() {}

    static String of(@Nullable SqlNode node) {
        if (node == null) {
            return "_";
        }
        if (node instanceof SqlNodeList list) {
            return "[" + of(list.getList()) + "]";
        }
        if (node instanceof SqlCharStringLiteral text) {
            return "'" + Nodes.value(text) + "'";
        }
        if (node instanceof SqlLiteral literal) {
            return literal instanceof SqlNumericLiteral || literal.getValue() == null
                    ? String.valueOf(Nodes.value(literal))
                    : String.valueOf(literal.getValue());
        }
        if (node instanceof SqlDynamicParam parameter) {
            return "?" + parameter.getIndex();
        }
        if (node instanceof TableReference table) {
            return table.name().toString();
        }
        if (node instanceof Variable variable) {
            return variable.scope() + ":" + variable.name();
        }
        return node instanceof SqlCall call ? call(call) : node.toString();
    }

    static String of(List<? extends @Nullable SqlNode> nodes) {
        return nodes.stream().map(node -> of((SqlNode) node)).collect(Collectors.joining(" "));
    }

    private static String call(SqlCall call) {
        if (call.getKind() == SqlKind.CAST) {
            return "CAST(" + of((SqlNode) call.operand(0)) + " " + CastType.targetOf(call) + ")";
        }
        if (call instanceof SqlJoin join) {
            return (join.isNatural() ? "NATURAL_" : "") + join.getJoinType() + "("
                    + of(Arrays.asList(join.getLeft(), join.getRight(), join.getCondition())) + ")";
        }
        if (call instanceof SqlSelect select) {
            return "SELECT(" + of(select.getSelectList().getList()) + part("FROM", select.getFrom())
                    + part("WHERE", select.getWhere()) + part("GROUP", select.getGroup())
                    + part("HAVING", select.getHaving()) + part("ORDER", select.getOrderList())
                    + part("OFFSET", select.getOffset()) + part("LIMIT", select.getFetch()) + ")";
        }
        String distinct = call.getFunctionQuantifier() == null ? "" : "DISTINCT ";
        return call.getOperator().getName() + "(" + distinct + of(call.getOperandList()) + ")";
    }

    private static String part(String name, @Nullable SqlNode node) {
        return node == null ? "" : " " + name + " " + of(node);
    }
}
