package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.DATE;
import static io.tagus.fe.planner.function.Parameter.DATETIME;
import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Parameter.TEMPORAL;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.fe.planner.types.Types;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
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
        table.add("YEAR", takes(TEMPORAL), ColumnType.SMALLINT, "year($1)").means("d", "The year");
        table.add("QUARTER", takes(TEMPORAL), TINYINT, "quarter($1)").means("d", "1 to 4");
        table.add("MONTH", takes(TEMPORAL), TINYINT, "month($1)").means("d", "1 to 12");
        table.add("DAY DAYOFMONTH", takes(TEMPORAL), TINYINT, "day($1)").means("d", "1 to 31");
        table.add("MICROSECOND", takes(DATETIME), ColumnType.INT, "microsecond($1) % 1000000")
                .means("d", "The fraction of the second");
        table.add("DAYOFYEAR", takes(TEMPORAL), ColumnType.SMALLINT, "dayofyear($1)")
                .means("d", "1 to 366");
        table.add("DAYOFWEEK", takes(TEMPORAL), TINYINT, "dayofweek($1) + 1")
                .means("d", "1 for Sunday to 7 for Saturday");
        table.add("WEEKDAY", takes(TEMPORAL), TINYINT, "isodow($1) - 1").means("d", "0 for Monday to 6 for Sunday");
        table.add("WEEKOFYEAR", takes(TEMPORAL), TINYINT, "week($1)").means("d", "The ISO week");
        table.add("YEAR_OF_WEEK YOW", takes(TEMPORAL), ColumnType.SMALLINT, "isoyear($1)")
                .means("d", "The year of the ISO week");
        table.family("EXTRACT").means("unit FROM d", "The same as the function of that name");
        table.add("WEEK", takes(DATE, INTEGER).needing(1), call -> week(call, TINYINT, Weeks::number))
                .means("d [, mode*]", "The week by MySQL's modes 0 to 7; 0 by default");
        table.add("YEARWEEK", takes(DATE, INTEGER).needing(1), call -> week(call, ColumnType.INT, Weeks::withYear))
                .means("d [, mode*]", "The year and the week, as in 202409");
        table.addText("DAYNAME", takes(TEMPORAL), "dayname($1)").means("d", "In English");
        table.addText("MONTHNAME", takes(TEMPORAL), "monthname($1)").means("d", "In English");

        defineConversions(table);
        definePeriods(table);
    }

    private static void defineConversions(Definitions table) {
        table.add("DATE TO_DATE", takes(DATE), call -> call.argument(0)).means("d", "Without the time");
        table.add("TIMESTAMP", takes(DATETIME), call -> call.argument(0)).means("d", "As a DATETIME");
        table.add("LAST_DAY", takes(DATE), ColumnType.DATE, "last_day($1)").means("d", "The last day of the month");
        table.add("NEXT_DAY", takes(DATE, Parameter.TEXT), DateFunctions::nextDay)
                .means("d, weekday*", "The first such day after d. Write `'Friday'`, `'FRI'` or `'FR'`");
        table.add(
                        "TO_SECONDS",
                        takes(DATETIME),
                        ColumnType.BIGINT,
                        "epoch_us(date_trunc('second', $1)) // 1000000 + " + EPOCH_DAY * 86_400L)
                .means("d", "Seconds since the year 0");
        table.add(
                        "TO_ISO8601",
                        takes(TEMPORAL),
                        call -> call.as(
                                call.type(0).kind() == TypeKind.DATE
                                        ? "strftime($1, '%Y-%m-%d')"
                                        : "strftime($1, '%Y-%m-%dT%H:%M:%S.%f')",
                                ColumnType.VARCHAR))
                .means("d", "As text, with a T and six fraction digits if it has a time");
        table.add("TO_MONDAY", takes(DATE), ColumnType.DATE, "date_trunc('week', $1)")
                .means("d", "The Monday on or before d");
        table.add("DATE_TRUNC", takes(Parameter.ANY, Parameter.ANY), DateFunctions::truncate)
                .means("d, unit*", "The start of the unit, from `'year'` to `'second'`, which may also come first");
        table.add("TO_DAYS", takes(DATE), ColumnType.INT, "$1 - DATE '1970-01-01' + " + EPOCH_DAY)
                .means("d", "Days since the year 0");
        table.add(
                        "FROM_DAYS",
                        takes(INTEGER),
                        ColumnType.DATE,
                        "CASE WHEN $1 BETWEEN 366 AND 3652424 THEN DATE '1970-01-01' + CAST($1 - " + EPOCH_DAY
                                + " AS INTEGER) END")
                .means("n", "The reverse");
        table.add(
                        "MAKEDATE",
                        takes(INTEGER, INTEGER),
                        call -> DateArithmetic.inRange(
                                call,
                                call.as(
                                        "CASE WHEN $1 BETWEEN 0 AND 9999 AND $2 BETWEEN 1 AND 3652424 THEN make_date($1, 1, 1) + CAST($2 - 1 AS INTEGER) END",
                                        ColumnType.DATE)))
                .means("year, day", "The date of a day of the year");
    }

    private static void definePeriods(Definitions table) {
        table.add(
                        "PERIOD_ADD",
                        takes(INTEGER, INTEGER),
                        call -> call.as(
                                "CASE WHEN $1 >= 0 THEN $1 // 12 * 100 + $1 % 12 + 1 END",
                                ColumnType.BIGINT, call.as(months("$1") + " + $2", ColumnType.BIGINT)))
                .means("period, n", "Adds months to a period, which is YYYYMM or YYMM");
        table.add("PERIOD_DIFF", takes(INTEGER, INTEGER), ColumnType.BIGINT, months("$1") + " - " + months("$2"))
                .means("to, from", "The months between two periods");
        table.add("MONTHS_BETWEEN", takes(DATE, DATE), ColumnType.DOUBLE, """
                round((year($1) - year($2)) * 12 + month($1) - month($2) \
                + CASE WHEN $1 = last_day($1) AND $2 = last_day($2) THEN 0 ELSE (day($1) - day($2)) / 31 END, 8)""")
                .means("to, from", "Months, with days as 31sts, to 8 places. Whole between two last days of months");
    }

    /** The months from the year 0 to a period. Years of two digits are from 1970 to 2069. */
    private static String months(String period) {
        return """
                CASE WHEN $p > 0 AND $p % 100 BETWEEN 1 AND 12 \
                THEN ($p // 100 + CASE WHEN $p < 7000 THEN 2000 WHEN $p < 10000 THEN 1900 ELSE 0 END) * 12 + $p % 100 - 1 END""".replace("$p", period);
    }

    private static RexNode nextDay(Call call) {
        if (!(call.constant(1) instanceof String written)) {
            return call.value(null, ColumnType.DATE);
        }
        String name = written.toUpperCase(Locale.ROOT);
        DayOfWeek day = Arrays.stream(DayOfWeek.values())
                .filter(known -> name.length() >= 2 && known.name().startsWith(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.WRONG_ARGUMENTS.error(
                        "Incorrect arguments to NEXT_DAY: '%s' is no day of the week, such as 'Friday'", written));
        String template = "$1 + CAST((" + (day.getValue() + 6) + " - isodow($1)) % 7 + 1 AS INTEGER)";
        return DateArithmetic.inRange(call, call.as(template, ColumnType.DATE, call.argument(0)));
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
