package io.tagus.fe.planner.emit;

import io.tagus.fe.planner.types.Literals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Writes an OR. Its equalities with literals become IN lists again, which DuckDB probes by hash. */
final class DisjunctionWriter {
    /** DuckDB's planning time grows with the square of the number of rows in an OR; more than these become a join. */
    private static final int MOST_SPELLED_ROWS = 50;

    private final ExpressionWriter expressions;
    private final List<String> columns;

    DisjunctionWriter(ExpressionWriter expressions, List<String> columns) {
        this.expressions = expressions;
        this.columns = columns;
    }

    String write(List<RexNode> terms) {
        Map<List<RexNode>, List<RexNode>> byComparedValues = new LinkedHashMap<>();
        for (RexNode term : terms) {
            List<RexNode> values = isMatch(term) ? sides(term, 0) : List.of();
            byComparedValues.computeIfAbsent(values, same -> new ArrayList<>()).add(term);
        }
        List<String> parts = new ArrayList<>();
        byComparedValues.forEach((values, matches) -> {
            if (values.size() == 1 && matches.size() > 1) {
                parts.add(inList(values.get(0), matches));
            } else if (values.size() > 1 && matches.size() > MOST_SPELLED_ROWS) {
                parts.add(inRows(values, matches));
            } else {
                parts.addAll(expressions.writeAll(matches, columns));
            }
        });
        return "(" + String.join(" OR ", parts) + ")";
    }

    private String inList(RexNode value, List<RexNode> matches) {
        List<String> items =
                matches.stream().map(match -> item(sides(match, 1).get(0))).toList();
        String sql = expressions.write(value, columns);
        if (RexUtil.isDeterministic(value)) {
            return sql + " IN (" + String.join(", ", items) + ")";
        }
        // DuckDB would compute the value anew for each item of a short list.
        return "list_transform([" + sql + "], lambda _item: _item IN (" + String.join(", ", items) + "))[1]";
    }

    /** Integers go with no cast, which DuckDB would have to fold for each. */
    private String item(RexNode literal) {
        return Literals.value((RexLiteral) literal) instanceof Long number
                ? number.toString()
                : expressions.write(literal, columns);
    }

    private String inRows(List<RexNode> values, List<RexNode> matches) {
        String rows = matches.stream().map(match -> row(sides(match, 1))).collect(Collectors.joining(", "));
        return row(values) + " IN (VALUES " + rows + ")";
    }

    private String row(List<RexNode> values) {
        return "(" + String.join(", ", expressions.writeAll(values, columns)) + ")";
    }

    /** Whether the term only says that some values equal some literals. */
    private static boolean isMatch(RexNode term) {
        return equalities(term).stream()
                .allMatch(part -> part.isA(SqlKind.EQUALS)
                        && ((RexCall) part).getOperands().get(1) instanceof RexLiteral);
    }

    private static List<RexNode> sides(RexNode match, int side) {
        return equalities(match).stream()
                .map(equality -> ((RexCall) equality).getOperands().get(side))
                .toList();
    }

    private static List<RexNode> equalities(RexNode term) {
        return term.isA(SqlKind.AND) ? ((RexCall) term).getOperands() : List.of(term);
    }
}
