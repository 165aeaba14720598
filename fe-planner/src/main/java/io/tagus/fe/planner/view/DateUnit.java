package io.tagus.fe.planner.view;

import io.tagus.common.ErrorCode;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Arrays;

/** A unit of {@code date_trunc}, for working out partition bounds. */
public enum DateUnit {
    YEAR,
    QUARTER,
    MONTH,
    WEEK,
    DAY,
    HOUR,
    MINUTE,
    SECOND;

    public static DateUnit of(String name) {
        return Arrays.stream(values())
                .filter(unit -> unit.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "Incorrect unit '%s' of date_trunc: it is none of %s", name, Arrays.toString(values())));
    }

    public LocalDateTime floor(LocalDateTime time) {
        LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
        return switch (this) {
            case YEAR -> day.withDayOfYear(1);
            case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case MONTH -> day.withDayOfMonth(1);
            case WEEK -> day.with(DayOfWeek.MONDAY);
            case DAY -> day;
            case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
            case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES);
            case SECOND -> time.truncatedTo(ChronoUnit.SECONDS);
        };
    }

    public LocalDateTime ceiling(LocalDateTime time) {
        return floor(time).equals(time) ? time : plus(floor(time), 1);
    }

    public LocalDateTime plus(LocalDateTime time, long count) {
        return switch (this) {
            case YEAR -> time.plusYears(count);
            case QUARTER -> time.plusMonths(3 * count);
            case MONTH -> time.plusMonths(count);
            case WEEK -> time.plusWeeks(count);
            case DAY -> time.plusDays(count);
            case HOUR -> time.plusHours(count);
            case MINUTE -> time.plusMinutes(count);
            case SECOND -> time.plusSeconds(count);
        };
    }
}
