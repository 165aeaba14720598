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
        table.add("IF", takes(TRUTH, COMMON, COMMON), call -> call.expressions().choose(call.arguments()));
        table.add("IFNULL NVL", takes(COMMON, COMMON), ConditionalFunctions::coalesce);
        table.add("COALESCE", repeating(1, COMMON), ConditionalFunctions::coalesce);
        table.add("NULLIF", takes(ANY, ANY), ConditionalFunctions::nullIf);
        table.add(
                "ISNULL",
                takes(ANY),
                call -> call.expressions().builder().makeCall(SqlStdOperatorTable.IS_NULL, call.arguments()));
        table.add("XOR", takes(TRUTH, TRUTH), ColumnType.BOOLEAN, "$1 <> $2");
        table.add("GREATEST", repeating(1, COMMON), call -> extreme(call, "greatest"));
        table.add("LEAST", repeating(1, COMMON), call -> extreme(call, "least"));
        table.add("FIELD", repeating(2, ANY), ConditionalFunctions::field);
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
        return call.as("CASE WHEN " + anyNull + " THEN NULL ELSE " + function + "($*) END", call.type(0));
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
