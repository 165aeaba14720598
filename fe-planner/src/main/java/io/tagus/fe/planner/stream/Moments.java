package io.tagus.fe.planner.stream;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.Tso;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Turns the times that a query names into TSOs. */
final class Moments {
    private static final long LAST_MILLIS = Tso.millis(Long.MAX_VALUE);

    private static final DateTimeFormatter FORM = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR, 4)
            .appendPattern("-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 6, true)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private Moments() {}

    /** The last TSO before the time's millisecond. */
    static long before(String clause, String text, ZoneId zone) {
        return lastBefore(millis(clause, text, zone));
    }

    /** The last TSO of the time's millisecond. */
    static long through(String clause, String text, ZoneId zone) {
        return lastBefore(millis(clause, text, zone) + 1);
    }

    private static long lastBefore(long millis) {
        if (millis <= 0) {
            return 0;
        }
        return millis > LAST_MILLIS ? Long.MAX_VALUE : Tso.ofMillis(millis) - 1;
    }

    private static long millis(String clause, String text, ZoneId zone) {
        try {
            return LocalDateTime.parse(text.strip(), FORM)
                    .atZone(zone)
                    .toInstant()
                    .toEpochMilli();
        } catch (DateTimeParseException e) {
            throw ErrorCode.WRONG_ARGUMENTS.causedBy(
                    e, "Invalid time '%s' for %s. Write it as 'yyyy-MM-dd HH:mm:ss'.", text, clause);
        }
    }
}
