package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.ANY;
import static io.tagus.fe.planner.function.Parameter.DATETIME;
import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.types.Types;
import org.apache.calcite.rex.RexNode;

/** Functions over times of day and spans. There is no TIME type, so those are text such as {@code -25:02:03}. */
final class ClockFunctions {
    /** The seconds of the span in the text {@code $1}; NULL if it holds none. */
    private static final String SPAN = "CASE WHEN starts_with($1, '-') THEN -1 ELSE 1 END * (" + part(1) + " * 3600 + "
            + part(2) + " * 60 + coalesce(" + part(4) + ", 0))";

    private static final String SINCE_MIDNIGHT = "hour($1) * 3600 + minute($1) * 60 + second($1)";
    private static final String SINCE_EPOCH = "epoch_us(date_trunc('second', $1)) // 1000000";

    private ClockFunctions() {}

    static void define(Definitions table) {
        table.add("HOUR", takes(ANY), call -> call.as("abs($1) // 3600", ColumnType.INT, timeOfDay(call)))
                .means("t", "The hours of a time, or of a span such as `'25:02:03'`");
        table.add("MINUTE", takes(ANY), call -> call.as("abs($1) // 60 % 60", ColumnType.TINYINT, timeOfDay(call)))
                .means("t", "0 to 59");
        table.add("SECOND", takes(ANY), call -> call.as("abs($1) % 60", ColumnType.TINYINT, timeOfDay(call)))
                .means("t", "0 to 59");
        table.add("TIME_TO_SEC", takes(ANY), ClockFunctions::timeOfDay)
                .means("t", "The whole seconds of a time of day or a span");
        table.add("TIME", takes(ANY), call -> text(call, timeOfDay(call)))
                .means("t", "The time of day, in whole seconds");
        table.add("SEC_TO_TIME", takes(INTEGER), call -> text(call, call.argument(0)))
                .means("n", "So many seconds as a span");
        table.addText(
                        "MAKETIME",
                        takes(INTEGER, INTEGER, INTEGER),
                        "CASE WHEN $2 BETWEEN 0 AND 59 AND $3 BETWEEN 0 AND 59 THEN CASE WHEN $1 < 0 THEN '-' ELSE '' END || printf('%02d:%02d:%02d', abs($1), $2, $3) END")
                .means("hours, minutes, seconds", "A span; NULL unless the last two are from 0 to 59");
        table.add("TIMEDIFF", takes(ANY, ANY), call -> {
                    RexNode from = seconds(call, call.argument(1), SINCE_EPOCH);
                    RexNode to = seconds(call, call.argument(0), SINCE_EPOCH);
                    return text(call, call.as("$1 - $2", ColumnType.BIGINT, to, from));
                })
                .means("to, from", "The span between them, in whole seconds");
    }

    private static RexNode timeOfDay(Call call) {
        return seconds(call, call.argument(0), SINCE_MIDNIGHT);
    }

    /** @param ofDateTime counts them if the value has a date */
    private static RexNode seconds(Call call, RexNode value, String ofDateTime) {
        RexNode dated = call.as(ofDateTime, ColumnType.BIGINT, DATETIME.convert(call.expressions(), value));
        return Types.of(value).kind().isText()
                ? call.as("coalesce(" + SPAN + ", $2)", ColumnType.BIGINT, value, dated)
                : dated;
    }

    private static RexNode text(Call call, RexNode seconds) {
        return call.as("""
                CASE WHEN $1 < 0 THEN '-' ELSE '' END \
                || printf('%02d:%02d:%02d', abs($1) // 3600, abs($1) // 60 % 60, abs($1) % 60)""", ColumnType.VARCHAR, seconds);
    }

    private static String part(int group) {
        return "TRY_CAST(regexp_extract($1, '^-?(\\d{1,6}):([0-5]?\\d)(:([0-5]?\\d)(\\.\\d*)?)?$', " + group
                + ") AS BIGINT)";
    }
}
