package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.DATETIME;
import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Parameter.TEXT;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.types.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The functions that move between time zones. */
final class TimeZoneFunctions {
    private static final long LAST_SECOND = 253_402_300_799L;

    private TimeZoneFunctions() {}

    static void define(Definitions table) {
        table.add("UNIX_TIMESTAMP", takes(DATETIME), TimeZoneFunctions::unixTimestamp)
                .means("d", "Seconds since 1970 of a time in the session's `time_zone`; 0 for an earlier one");
        table.add("FROM_UNIXTIME", takes(INTEGER), TimeZoneFunctions::fromUnixTime)
                .means("seconds [, format*]", "The reverse");
        table.add(
                "FROM_UNIXTIME",
                takes(INTEGER, TEXT),
                call -> DateFormats.format(call, fromUnixTime(call), call.constant(1)));
        defineCount(table, "SECOND", 0);
        defineCount(table, "MILLISECOND", 3);
        defineCount(table, "MICROSECOND", 6);
        table.family("SECOND_TIMESTAMP MILLISECOND_TIMESTAMP MICROSECOND_TIMESTAMP")
                .means("d", "Whole units since 1970 of a time in the session's `time_zone`");
        table.family("FROM_SECOND FROM_MILLISECOND FROM_MICROSECOND").means("n", "The reverse; NULL if n is negative");
        table.add("CONVERT_TZ", takes(DATETIME, TEXT, TEXT), TimeZoneFunctions::convert)
                .means("d, from*, to*", "Between zone names or offsets; NULL for an unknown one");
    }

    /** @param digits those of a second's fraction that the unit has */
    private static void defineCount(Definitions table, String unit, int digits) {
        long micros = (long) Math.pow(10, ColumnType.MAX_DATETIME_SCALE - digits);
        table.add(
                unit + "_TIMESTAMP",
                takes(DATETIME),
                call -> call.as(
                        "epoch_us($1) // " + micros,
                        ColumnType.BIGINT,
                        toUtc(call, call.argument(0), call.session().timeZone())));
        String utc = "CASE WHEN $1 >= 0 AND $1 < %s THEN make_timestamp($1 * %s) END"
                .formatted((LAST_SECOND + 1) * 1_000_000 / micros, micros);
        table.add(
                "FROM_" + unit,
                takes(INTEGER),
                call -> DateArithmetic.inRange(
                        call,
                        fromUtc(
                                call,
                                call.as(utc, ColumnType.datetime(digits)),
                                call.session().timeZone())));
    }

    /** A time before 1970 gives 0. */
    private static RexNode unixTimestamp(Call call) {
        RexNode utc = toUtc(call, call.argument(0), call.session().timeZone());
        int scale = call.type(0).scale();
        String micros = "CASE WHEN epoch_us($1) < 0 THEN 0 ELSE epoch_us($1) END";
        return scale == 0
                ? call.as(micros + " // 1000000", ColumnType.BIGINT, utc)
                : call.as(
                        "CAST(" + micros + " AS DECIMAL(38,0)) * 0.000001", ColumnType.decimal(12 + scale, scale), utc);
    }

    private static RexNode fromUnixTime(Call call) {
        ZoneId zone = call.session().timeZone();
        if (call.literal(0) instanceof Long second && second >= 0 && second < LAST_SECOND - 86_400) {
            return call.value(LocalDateTime.ofInstant(Instant.ofEpochSecond(second), zone), ColumnType.DATETIME);
        }
        String utc = "CASE WHEN $1 BETWEEN 0 AND " + LAST_SECOND + " THEN make_timestamp($1 * 1000000) END";
        return DateArithmetic.inRange(call, fromUtc(call, call.as(utc, ColumnType.DATETIME, call.argument(0)), zone));
    }

    private static RexNode convert(Call call) {
        ZoneId from = zone(call, 1);
        ZoneId to = zone(call, 2);
        return from == null || to == null
                ? call.value(null, call.type(0))
                : DateArithmetic.inRange(call, fromUtc(call, toUtc(call, call.argument(0), from), to));
    }

    private static @Nullable ZoneId zone(Call call, int position) {
        if (!(call.constant(position) instanceof String name)) {
            return null;
        }
        if (name.equalsIgnoreCase("SYSTEM")) {
            Object system =
                    call.session().systemVariable("system_time_zone", true).value();
            return zone(String.valueOf(system));
        }
        return zone(name);
    }

    private static @Nullable ZoneId zone(String name) {
        try {
            return ZoneId.of(name.replaceFirst("^([+-])(\\d:)", "$10$2"));
        } catch (DateTimeException unknown) {
            return null;
        }
    }

    private static RexNode toUtc(Call call, RexNode time, ZoneId zone) {
        return call.as(ZoneSql.toUtc("$1", zone), Types.of(time), time);
    }

    private static RexNode fromUtc(Call call, RexNode time, ZoneId zone) {
        return call.as(ZoneSql.fromUtc("$1", zone), Types.of(time), time);
    }
}
