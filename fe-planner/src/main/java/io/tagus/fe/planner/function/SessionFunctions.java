package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.type.ColumnType;
import io.tagus.common.type.Values;
import io.tagus.fe.planner.context.SessionFacts;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The functions that tell of the session and the clock. Each but SLEEP is one constant for the whole statement. */
final class SessionFunctions {
    private SessionFunctions() {}

    static void define(Definitions table) {
        text(table, "DATABASE SCHEMA", SessionFacts::database).means("", "The current database");
        text(table, "USER SESSION_USER SYSTEM_USER", SessionFacts::sessionUser)
                .means("", "The user and the client's address");
        text(table, "CURRENT_USER", SessionFacts::currentUser).means("", "The account");
        text(
                        table,
                        "VERSION",
                        session -> session.systemVariable("version", true).value())
                .means("", "The MySQL version that the server reports");
        text(
                        table,
                        "CURTIME CURRENT_TIME",
                        session -> DateTimeFormatter.ISO_LOCAL_TIME.format(now(session, session.timeZone(), 0)))
                .means("", "The time of day in the session's `time_zone`");
        table.addVolatile(
                        "CONNECTION_ID",
                        takes(),
                        call -> call.value(call.session().connectionId(), ColumnType.BIGINT))
                .means("", "The number that KILL takes");
        table.addVolatile(
                        "LAST_INSERT_ID",
                        takes(),
                        call -> call.value(call.session().lastInsertId(), ColumnType.BIGINT))
                .means("", "The first AUTO_INCREMENT number of the session's last write that took any");
        table.addVolatile(
                        "NOW CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP SYSDATE",
                        takes(INTEGER).needing(0),
                        call -> timestamp(call, call.session().timeZone()))
                .means("[digits*]", "The date and time in the session's `time_zone`");
        table.addVolatile("UTC_TIMESTAMP", takes(INTEGER).needing(0), call -> timestamp(call, ZoneOffset.UTC))
                .means("[digits*]", "The date and time in UTC");
        table.addVolatile(
                        "CURDATE CURRENT_DATE",
                        takes(),
                        call -> date(call, call.session().timeZone()))
                .means("", "The date in the session's `time_zone`");
        table.addVolatile(
                        "SLEEP",
                        takes(Parameter.DOUBLE),
                        call -> call.expressions()
                                .perRow(
                                        "SLEEP",
                                        "CAST(sleep_ms(CAST($1 * 1000 AS BIGINT)) IS NULL AS INTEGER) - 1",
                                        ColumnType.TINYINT,
                                        call.arguments()))
                .means("seconds", "Waits, and gives 0");
        text(table, "UTC_TIME", session -> DateTimeFormatter.ISO_LOCAL_TIME.format(now(session, ZoneOffset.UTC, 0)))
                .means("", "The time of day in UTC");
        table.addVolatile("UTC_DATE", takes(), call -> date(call, ZoneOffset.UTC))
                .means("", "The date in UTC");
        table.addVolatile(
                        "UNIX_TIMESTAMP",
                        takes(),
                        call -> call.value(call.session().now().getEpochSecond(), ColumnType.BIGINT))
                .means("", "Seconds since 1970");
    }

    private static Description.Row text(
            Definitions table, String names, Function<SessionFacts, @Nullable Object> fact) {
        return table.addVolatile(names, takes(), call -> call.value(fact.apply(call.session()), ColumnType.VARCHAR));
    }

    private static RexNode date(Call call, ZoneId zone) {
        return call.value(LocalDate.ofInstant(call.session().now(), zone), ColumnType.DATE);
    }

    private static RexNode timestamp(Call call, ZoneId zone) {
        long digits = call.size() == 1 && call.constant(0) instanceof Long wanted ? wanted : 0;
        ColumnType type = ColumnType.datetime((int) Math.max(Integer.MIN_VALUE, Math.min(digits, Integer.MAX_VALUE)));
        return call.value(now(call.session(), zone, type.scale()), type);
    }

    /** Cut, not rounded: the answer is never in the future. */
    private static LocalDateTime now(SessionFacts session, ZoneId zone, int digits) {
        return Values.truncate(LocalDateTime.ofInstant(session.now(), zone), digits);
    }
}
