package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.DATE;
import static io.tagus.fe.planner.function.Parameter.DATETIME;
import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Parameter.TEMPORAL;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.type.ColumnType;
import io.tagus.common.type.Values;
import io.tagus.fe.planner.types.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Adds units of time to dates, and counts the whole units between two. */
final class DateArithmetic {
    private static final long DAY_MICROS = 86_400_000_000L;
    private static final int YEARS = 10_000;

    /** A time as a number in which every month takes 32 days, so that whole months can be had by division. */
    private static final String MONTHLY = "((year($1) * 12 + month($1)) * " + 32 * DAY_MICROS
            + " + epoch_us($1) - epoch_us(date_trunc('month', $1)))";

    /** A unit is some months or some microseconds. */
    enum Unit {
        YEARS(12, 0),
        QUARTERS(3, 0),
        MONTHS(1, 0),
        WEEKS(0, 7 * DAY_MICROS),
        DAYS(0, DAY_MICROS),
        HOURS(0, 3_600_000_000L),
        MINUTES(0, 60_000_000),
        SECONDS(0, 1_000_000),
        MILLISECONDS(0, 1_000),
        MICROSECONDS(0, 1);

        final int months;
        final long micros;

        Unit(int months, long micros) {
            this.months = months;
            this.micros = micros;
        }

        /** So many of the unit lead from any date out of the calendar. */
        long tooMany() {
            return months > 0 ? DateArithmetic.YEARS * 12 / months : DateArithmetic.YEARS * 366 * DAY_MICROS / micros;
        }

        ColumnType resultFor(ColumnType start) {
            if (months > 0 || micros >= DAY_MICROS) {
                return start;
            }
            int digits = this == MICROSECONDS ? 6 : this == MILLISECONDS ? 3 : 0;
            return ColumnType.datetime(Math.max(start.scale(), digits));
        }
    }

    private DateArithmetic() {}

    static void define(Definitions table) {
        for (Unit unit : Unit.values()) {
            table.add(unit + "_ADD", takes(TEMPORAL, INTEGER), call -> add(call, unit, 1));
            table.add(unit + "_SUB", takes(TEMPORAL, INTEGER), call -> add(call, unit, -1));
            table.add(unit + "_DIFF", takes(DATETIME, DATETIME), ColumnType.BIGINT, difference(unit));
        }
        table.family(forEachUnit("_ADD"))
                .means(
                        "d, n",
                        "A count drops its fraction. A DATE stays a DATE for days and longer units. 31 January plus a month is February's last day");
        table.family(forEachUnit("_SUB")).means("d, n", "The same, backwards");
        table.family(forEachUnit("_DIFF")).means("to, from", "Whole units, towards zero");
        table.family("DATE_ADD ADDDATE DATE_SUB SUBDATE")
                .means("d, INTERVAL n unit", "Adds or subtracts. A bare number is days");
        table.family("TIMESTAMPADD").means("unit, n, d", "Adds n units");
        table.family("TIMESTAMPDIFF").means("unit, from, to", "Whole units, towards zero");
        table.add("ADD_MONTHS", takes(TEMPORAL, INTEGER), call -> add(call, Unit.MONTHS, 1))
                .means("d, n", "The same as MONTHS_ADD");
        table.add("DATEDIFF", takes(DATE, DATE), ColumnType.INT, "$1 - $2")
                .means("to, from", "Days between the dates, whatever the times");
    }

    private static String forEachUnit(String suffix) {
        return Arrays.stream(Unit.values()).map(unit -> unit + suffix).collect(Collectors.joining(" "));
    }

    /** NULL for a date outside the calendar. */
    static RexNode inRange(Call call, RexNode time) {
        return call.as("CASE WHEN year($1) BETWEEN 1 AND 9999 THEN $1 END", Types.of(time), time);
    }

    private static RexNode add(Call call, Unit unit, int sign) {
        ColumnType type = unit.resultFor(call.type(0));
        if (call.literal(0) != null && call.literal(1) instanceof Long count) {
            return call.value(fold(Objects.requireNonNull(call.literal(0)), unit, sign, count, type), type);
        }
        String count = "CASE WHEN $2 BETWEEN -%1$s AND %1$s THEN $2 END".formatted(unit.tooMany());
        String interval = unit.months > 0
                ? "to_months(CAST(" + count + " * " + unit.months + " AS INTEGER))"
                : "to_microseconds(" + count + " * " + unit.micros + ")";
        return inRange(call, call.as("CAST($1 AS TIMESTAMP) " + (sign > 0 ? "+ " : "- ") + interval, type));
    }

    /** Literals are folded so that partitions can be pruned by the result. */
    private static @Nullable Object fold(Object start, Unit unit, int sign, long count, ColumnType type) {
        if (count < -unit.tooMany() || count > unit.tooMany()) {
            return null;
        }
        LocalDateTime time = start instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) start;
        LocalDateTime end =
                time.plusMonths(sign * count * unit.months).plus(sign * count * unit.micros, ChronoUnit.MICROS);
        return end.getYear() < 1 || end.getYear() >= YEARS ? null : Values.convert(end, type);
    }

    private static String difference(Unit unit) {
        return unit.months > 0
                ? "(" + MONTHLY + " - " + MONTHLY.replace("$1", "$2") + ") // " + unit.months * 32L * DAY_MICROS
                : "(epoch_us($1) - epoch_us($2)) // " + unit.micros;
    }
}
