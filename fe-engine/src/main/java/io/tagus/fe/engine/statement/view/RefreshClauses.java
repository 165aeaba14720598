package io.tagus.fe.engine.statement.view;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import io.tagus.common.type.Values;
import io.tagus.fe.catalog.model.MaterializedView.Job;
import io.tagus.fe.catalog.model.MaterializedView.Method;
import io.tagus.fe.catalog.model.MaterializedView.Schedule;
import io.tagus.fe.parser.statement.ViewStatement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/** Turns the REFRESH clause of a statement into what the catalog keeps. */
final class RefreshClauses {
    private static final Duration LONGEST_PERIOD = ChronoUnit.CENTURIES.getDuration();

    private RefreshClauses() {}

    static Method method(ViewStatement.RefreshMethod method) {
        return switch (method) {
            case AUTO -> Method.AUTO;
            case COMPLETE -> Method.COMPLETE;
            case INCREMENTAL -> Method.INCREMENTAL;
            case INCREMENTAL_FALLBACK -> Method.INCREMENTAL_FALLBACK;
            case PARTITIONS -> Method.PARTITIONS;
            case PARTITIONS_FALLBACK -> Method.PARTITIONS_FALLBACK;
        };
    }

    /** A schedule counts its periods from STARTS, or from now, and runs at those moments that are still to come. */
    static Job job(ViewStatement.RefreshTrigger trigger, boolean paused, Instant now, ZoneId zone) {
        if (!(trigger instanceof ViewStatement.OnSchedule clause)) {
            return new Job(trigger instanceof ViewStatement.OnCommit, null, paused);
        }
        ChronoUnit unit =
                switch (clause.unit()) {
                    case "SECOND" -> ChronoUnit.SECONDS;
                    case "MINUTE" -> ChronoUnit.MINUTES;
                    case "HOUR" -> ChronoUnit.HOURS;
                    case "DAY" -> ChronoUnit.DAYS;
                    case "WEEK" -> ChronoUnit.WEEKS;
                    default ->
                        throw ErrorCode.INVALID.error(
                                "The interval time unit can not be %s. Use SECOND, MINUTE, HOUR, DAY or WEEK.",
                                clause.unit());
                };
        if (clause.every() < 1 || clause.every() > LONGEST_PERIOD.dividedBy(unit.getDuration())) {
            throw ErrorCode.INVALID.error(
                    "EVERY %s %s is no schedule: the interval must be above 0 and within 100 years",
                    clause.every(), clause.unit());
        }
        LocalDateTime starts = clause.starts() == null
                ? null
                : (LocalDateTime) Values.convert(clause.starts(), ColumnType.datetime(0));
        Instant first = starts == null ? now : starts.atZone(zone).toInstant();
        return new Job(
                false,
                new Schedule(clause.every(), unit, starts == null ? null : ValueText.of(starts), first.toEpochMilli())
                        .after(now.toEpochMilli()),
                paused);
    }
}
