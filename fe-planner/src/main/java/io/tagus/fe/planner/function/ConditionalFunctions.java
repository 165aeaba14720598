package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.ANY;
import static io.tagus.fe.planner.function.Parameter.COMMON;
import static io.tagus.fe.planner.function.Parameter.TRUTH;
import static io.tagus.fe.planner.function.Signature.repeating;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** The functions that choose among their arguments. */
final class ConditionalFunctions {
    private ConditionalFunctions() {}

    static void define(Definitions table) {
        table.add("IF", takes(TRUTH, COMMON, COMMON), call -> call.expressions().choose(call.arguments()))
                .means("condition, a, b", "a if the condition is true, otherwise b");
        table.add("IFNULL NVL", takes(COMMON, COMMON), ConditionalFunctions::coalesce)
                .means("a, b", "b if a is NULL, otherwise a");
        table.add("COALESCE", repeating(1, COMMON), ConditionalFunctions::coalesce)
                .means("a, ...", "The first that is not NULL");
        table.add("NULLIF", takes(ANY, ANY), ConditionalFunctions::nullIf)
                .means("a, b", "NULL if they are equal, otherwise a");
        table.add(
                        "ISNULL",
                        takes(ANY),
                        call -> call.expressions().builder().makeCall(SqlStdOperatorTable.IS_NULL, call.arguments()))
                .means("x", "Whether x is NULL");
        table.add("XOR", takes(TRUTH, TRUTH), ColumnType.BOOLEAN, "$1 <> $2")
                .means("a, b", "Written `a XOR b`: whether just one is true");
        table.add("GREATEST", repeating(1, ANY), call -> extreme(call, "greatest"))
                .means(
                        "a, ...",
                        "The greatest; NULL if any is NULL. Mixed arguments are read as dates if one is a date, else as numbers if one is a number");
        table.add("LEAST", repeating(1, ANY), call -> extreme(call, "least")).means("a, ...", "The least, likewise");
        table.add("FIELD", repeating(2, ANY), ConditionalFunctions::field)
                .means("x, a, ...", "The place of x among the others, or 0");
    }

    private static RexNode coalesce(Call call) {
        if (call.size() == 1 || Types.isUntyped(call.argument(0).getType())) {
            return call.argument(0);
        }
        boolean nullable =
                call.arguments().stream().allMatch(value -> value.getType().isNullable());
        RelDataType type = call.expressions().type(call.type(0), nullable);
        return call.expressions().builder().makeCall(type, SqlStdOperatorTable.COALESCE, call.arguments());
    }

    private static RexNode nullIf(Call call) {
        RexNode value = call.argument(0);
        Comparisons.Sides sides = new Comparisons(call.expressions()).align(value, call.argument(1));
        return sides.left().equals(value)
                ? call.as("CASE WHEN $1 = $2 THEN NULL ELSE $1 END", call.type(0), value, sides.right())
                : call.as("CASE WHEN $1 = $2 THEN NULL ELSE $3 END", call.type(0), sides.left(), sides.right(), value);
    }

    /** DuckDB's would skip a NULL. */
    private static RexNode extreme(Call call, String function) {
        String anyNull = IntStream.rangeClosed(1, call.size())
                .mapToObj(position -> "$" + position + " IS NULL")
                .collect(Collectors.joining(" OR "));
        List<RexNode> values = new Comparisons(call.expressions()).alignAll(call.arguments());
        return call.expressions()
                .duckDb(
                        call.name(),
                        "CASE WHEN " + anyNull + " THEN NULL ELSE " + function + "($*) END",
                        Types.of(values.get(0)),
                        values);
    }

    private static RexNode field(Call call) {
        List<RexNode> branches = new ArrayList<>();
        for (int position = 1; position < call.size(); position++) {
            branches.add(equal(call, position));
            branches.add(call.value((long) position, ColumnType.INT));
        }
        branches.add(call.value(0L, ColumnType.INT));
        return call.expressions().choose(branches);
    }

    private static RexNode equal(Call call, int position) {
        return new Comparisons(call.expressions())
                .compare(SqlStdOperatorTable.EQUALS, call.argument(0), call.argument(position));
    }
}
