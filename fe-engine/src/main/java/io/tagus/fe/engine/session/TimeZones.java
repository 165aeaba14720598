package io.tagus.fe.engine.session;

import io.tagus.common.ErrorCode;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that {@code time_zone} takes. */
final class TimeZones {
    static final String SYSTEM = "SYSTEM";

    private static final Pattern OFFSET = Pattern.compile("([+-])(\\d{1,2}):(\\d{2})");

    private TimeZones() {}

    static String name(ZoneId zone) {
        return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
    }

    /** The spelling that {@link ZoneId#of} takes, or {@link #SYSTEM}. */
    static String normalize(String text) {
        if (text.equalsIgnoreCase(SYSTEM)) {
            return SYSTEM;
        }
        String rule = "Unknown or incorrect time zone: '%s'. Give an offset such as '+01:00' or a name such as "
                + "'Europe/Lisbon'.";
        Matcher offset = OFFSET.matcher(text);
        if (!offset.matches()) {
            return ZoneId.getAvailableZoneIds().stream()
                    .filter(text::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.UNKNOWN_TIME_ZONE.error(rule, text));
        }
        String padded = offset.group(1) + (offset.group(2).length() == 1 ? "0" : "") + text.substring(1);
        try {
            return ZoneOffset.of(padded).getTotalSeconds() == 0 ? "+00:00" : padded;
        } catch (DateTimeException e) {
            throw ErrorCode.UNKNOWN_TIME_ZONE.causedBy(e, rule, text);
        }
    }
}
