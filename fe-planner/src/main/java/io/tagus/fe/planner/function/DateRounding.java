package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.ANY;
import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Parameter.TEMPORAL;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.function.DateArithmetic.Unit;
import io.tagus.fe.planner.types.CommonTypes;
import io.tagus.fe.planner.types.Literals;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Rounds a time to a whole number of periods from an origin. */
final class DateRounding {
    private static final List<Unit> UNITS = List.of(
            Unit.YEARS, Unit.QUARTERS, Unit.MONTHS, Unit.WEEKS, Unit.DAYS, Unit.HOURS, Unit.MINUTES, Unit.SECONDS);
    private static final String FIRST_DAY = "TIMESTAMP '0001-01-01'";
    private static final String TIME = "CAST($1 AS TIMESTAMP)";

    private DateRounding() {}

    static void define(Definitions table) {
        for (boolean up : List.of(false, true)) {
            String suffix = up ? "_CEIL" : "_FLOOR";
            List<String> names = new ArrayList<>();
            for (Unit unit : UNITS) {
                String name = unit.name().replaceFirst("S$", suffix);
                names.add(name);
                table.add(name, takes(TEMPORAL, ANY, TEMPORAL).needing(1), call -> round(call, unit, up));
            }
            table.family(String.join(" ", names))
                    .means(
                            "d [, n*] [, origin]",
                            "Rounds " + (up ? "up" : "down")
                                    + " to a multiple of n units from the origin: by default 1, and 0001-01-01, a Monday");
            table.family("DATE" + suffix).means("d, INTERVAL n* unit", "The same, from 0001-01-01");
        }
    }

    private static RexNode round(Call call, Unit unit, boolean up) {
        boolean hasPeriod =
                call.size() == 3 || (call.size() == 2 && call.type(1).kind().isNumber());
        List<RexNode> operands = new ArrayList<>(List.of(call.argument(0)));
        ColumnType type = unit.resultFor(call.type(0));
        String origin = FIRST_DAY;
        if (call.size() > (hasPeriod ? 2 : 1)) {
            operands.add(TEMPORAL.convert(call.expressions(), call.argument(call.size() - 1)));
            type = CommonTypes.of(type, Types.of(operands.get(1)));
            origin = "CAST($2 AS TIMESTAMP)";
        }
        Long period = hasPeriod ? period(call, unit) : Long.valueOf(1);
        if (period == null) {
            return call.value(null, type);
        }
        String template = unit.months > 0
                ? byMonths(origin, period * unit.months, up)
                : byMicros(origin, period * unit.micros, up);
        return DateArithmetic.inRange(call, call.expressions().duckDb(call.name(), template, type, operands));
    }

    private static @Nullable Long period(Call call, Unit unit) {
        if (!(INTEGER.convert(call.expressions(), call.argument(1)) instanceof RexLiteral literal)) {
            throw FunctionTable.notConstant(call.name(), 1);
        }
        Long period = (Long) Literals.value(literal);
        if (period != null && (period < 1 || period > unit.tooMany())) {
            throw ErrorCode.WRONG_ARGUMENTS.error(
                    "Incorrect arguments to %s: the period must be from 1 to %s, not %s",
                    call.name(), unit.tooMany(), period);
        }
        return period;
    }

    private static String byMicros(String origin, long step, boolean up) {
        String distance = "epoch_us(%s) - epoch_us(%s)".formatted(up ? origin : TIME, up ? TIME : origin);
        return "%s %s to_microseconds(((%s) %% %4$s + %4$s) %% %4$s)".formatted(TIME, up ? "+" : "-", distance, step);
    }

    /** The months decide, but for one step that depends on the day and the time. */
    private static String byMonths(String origin, long step, boolean up) {
        String steps = "%s(((year($1) - year(%2$s)) * 12 + month($1) - month(%2$s)) / %3$s)"
                .formatted(up ? "ceil" : "floor", origin, step);
        String near = "%s + to_months(CAST(%s * %s AS INTEGER))".formatted(origin, steps, step);
        String next = "%s + to_months(CAST((%s %s 1) * %s AS INTEGER))".formatted(origin, steps, up ? "+" : "-", step);
        return "CASE WHEN %1$s %2$s %3$s THEN %1$s ELSE %4$s END".formatted(near, up ? ">=" : "<=", TIME, next);
    }
}
