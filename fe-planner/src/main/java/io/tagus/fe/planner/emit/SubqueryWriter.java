package io.tagus.fe.planner.emit;

import io.tagus.fe.planner.function.Subqueries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/** Writes the subqueries in one statement's expressions, and the outer columns that they read. */
final class SubqueryWriter {
    private final Function<RelNode, String> queries;

    /** Of the subqueries that are being written. */
    private final Map<RexDynamicParam, String> outerColumns = new HashMap<>();

    private final List<RexDynamicParam> reads = new ArrayList<>();
    private int aliases;

    SubqueryWriter(Function<RelNode, String> queries) {
        this.queries = queries;
    }

    String outerColumn(RexDynamicParam parameter) {
        reads.add(parameter);
        return Objects.requireNonNull(outerColumns.get(parameter), "An outer column was moved out of its subquery");
    }

    /**
     * @param operands writes an expression of the operator that holds the subquery
     * @param nullIsFalse whether only the rows for which the subquery is true matter
     */
    String write(RexSubQuery subquery, Function<RexNode, String> operands, boolean nullIsFalse) {
        List<RexNode> values = Subqueries.comparedValues(subquery);
        List<String> compared = values.stream().map(operands).toList();
        Map<RexDynamicParam, RexNode> bindings = Subqueries.bindings(subquery);
        bindings.forEach((parameter, value) -> outerColumns.put(parameter, operands.apply(value)));
        int readsBefore = reads.size();
        String rows = "(" + queries.apply(subquery.rel) + ")";
        boolean correlated = reads.subList(readsBefore, reads.size()).stream().anyMatch(outerColumns::containsKey);
        bindings.keySet().forEach(outerColumns::remove);

        if (correlated && values.size() > 1 && values.stream().allMatch(SubqueryWriter::canMoveInside)) {
            return correlatedRowIn(compared, rows, nullIsFalse);
        }
        String row = "(" + String.join(", ", compared) + ")";
        return switch (subquery.getKind()) {
            case SCALAR_QUERY -> rows;
            case EXISTS, IN -> compared.isEmpty() ? "(EXISTS " + rows + ")" : "(" + row + " IN " + rows + ")";
            case SOME ->
                "(" + row + " " + ((SqlQuantifyOperator) subquery.getOperator()).comparisonKind.sql + " ANY " + rows
                        + ")";
            default -> throw new IllegalArgumentException("No SQL is known for a subquery under " + subquery.getKind());
        };
    }

    private static boolean canMoveInside(RexNode value) {
        return RexUtil.isDeterministic(value) && !RexOver.containsOver(value);
    }

    /** DuckDB has no correlated IN of several columns. */
    private String correlatedRowIn(List<String> compared, String rows, boolean nullIsFalse) {
        String alias = "_q" + ++aliases;
        String equal = IntStream.range(0, compared.size())
                .mapToObj(i -> compared.get(i) + " = " + alias + ".c" + i)
                .collect(Collectors.joining(" AND ", "(", ")"));
        String where = "EXISTS (SELECT 1 FROM " + rows + " AS " + alias + " WHERE " + equal;
        return nullIsFalse
                ? "(" + where + "))"
                : "(CASE WHEN " + where + ") THEN true WHEN " + where + " IS NULL) THEN NULL ELSE false END)";
    }
}
