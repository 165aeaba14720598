package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.DATE;
import static io.tagus.fe.planner.function.Parameter.DATETIME;
import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Parameter.TEMPORAL;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.types.Types;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The functions that take dates apart and put them together. */
final class DateFunctions {
    private static final ColumnType TINYINT = ColumnType.TINYINT;
    private static final List<String> TRUNCATION_UNITS =
            List.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

    /** The number that TO_DAYS gives for 1970-01-01. */
    private static final int EPOCH_DAY = 719_528;

    private DateFunctions() {}

    static void define(Definitions table) {
        table.add("YEAR", takes(TEMPORAL), ColumnType.SMALLINT, "year($1)");
        table.add("QUARTER", takes(TEMPORAL), TINYINT, "quarter($1)");
        table.add("MONTH", takes(TEMPORAL), TINYINT, "month($1)");
        table.add("DAY DAYOFMONTH", takes(TEMPORAL), TINYINT, "day($1)");
        table.add("MICROSECOND", takes(DATETIME), ColumnType.INT, "microsecond($1) % 1000000");
        table.add("DAYOFYEAR", takes(TEMPORAL), ColumnType.SMALLINT, "dayofyear($1)");
        table.add("DAYOFWEEK", takes(TEMPORAL), TINYINT, "dayofweek($1) + 1");
        table.add("WEEKDAY", takes(TEMPORAL), TINYINT, "isodow($1) - 1");
        table.add("WEEKOFYEAR", takes(TEMPORAL), TINYINT, "week($1)");
        table.add("WEEK", takes(DATE, INTEGER).needing(1), call -> week(call, TINYINT, Weeks::number));
        table.add("YEARWEEK", takes(DATE, INTEGER).needing(1), call -> week(call, ColumnType.INT, Weeks::withYear));
        table.addText("DAYNAME", takes(TEMPORAL), "dayname($1)");
        table.addText("MONTHNAME", takes(TEMPORAL), "monthname($1)");

        table.add("DATE TO_DATE", takes(DATE), call -> call.argument(0));
        table.add("TIMESTAMP", takes(DATETIME), call -> call.argument(0));
        table.add("LAST_DAY", takes(DATE), ColumnType.DATE, "last_day($1)");
        table.add("TO_MONDAY", takes(DATE), ColumnType.DATE, "date_trunc('week', $1)");
        table.add("DATE_TRUNC", takes(Parameter.ANY, Parameter.ANY), DateFunctions::truncate);
        table.add("TO_DAYS", takes(DATE), ColumnType.INT, "$1 - DATE '1970-01-01' + " + EPOCH_DAY);
        table.add(
                "FROM_DAYS",
                takes(INTEGER),
                ColumnType.DATE,
                "CASE WHEN $1 BETWEEN 366 AND 3652424 THEN DATE '1970-01-01' + CAST($1 - " + EPOCH_DAY
                        + " AS INTEGER) END");
        table.add(
                "MAKEDATE",
                takes(INTEGER, INTEGER),
                call -> DateArithmetic.inRange(
                        call,
                        call.as(
                                "CASE WHEN $1 BETWEEN 0 AND 9999 AND $2 BETWEEN 1 AND 3652424 THEN make_date($1, 1, 1) + CAST($2 - 1 AS INTEGER) END",
                                ColumnType.DATE)));
    }

    private static RexNode week(Call call, ColumnType type, IntFunction<String> template) {
        Object mode = call.size() == 1 ? (Object) 0L : call.constant(1);
        return mode instanceof Long number
                ? call.as(template.apply((int) (number & 7)), type, call.argument(0))
                : call.value(null, type);
    }

    /** The unit may come first or second. */
    private static RexNode truncate(Call call) {
        int unitAt = unit(call.literal(0)) != null ? 0 : 1;
        RexNode time = TEMPORAL.convert(call.expressions(), call.argument(1 - unitAt));
        Object written = call.constant(unitAt);
        if (written == null) {
            return call.value(null, Types.of(time));
        }
        String unit = unit(written);
        if (unit == null) {
            throw ErrorCode.WRONG_ARGUMENTS.error(
                    "Incorrect arguments to DATE_TRUNC: '%s' is none of %s",
                    written, String.join(", ", TRUNCATION_UNITS));
        }
        return call.as("date_trunc('" + unit + "', $1)", Types.of(time), time);
    }

    private static @Nullable String unit(@Nullable Object written) {
        return TRUNCATION_UNITS.stream()
                .filter(unit -> written instanceof String text && unit.equalsIgnoreCase(text))
                .findFirst()
                .orElse(null);
    }
}
