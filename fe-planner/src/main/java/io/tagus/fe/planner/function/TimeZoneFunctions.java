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
        table.add("UNIX_TIMESTAMP", takes(DATETIME), TimeZoneFunctions::unixTimestamp);
        table.add("FROM_UNIXTIME", takes(INTEGER), TimeZoneFunctions::fromUnixTime);
        table.add(
                "FROM_UNIXTIME",
                takes(INTEGER, TEXT),
                call -> DateFormats.format(call, fromUnixTime(call), call.constant(1)));
        table.add("CONVERT_TZ", takes(DATETIME, TEXT, TEXT), TimeZoneFunctions::convert);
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
