package io.tagus.fe.catalog.property;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.common.type.Values;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Table;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's {@code dynamic_partition.*} properties. Periods are counted from the present one, which is 0.
 *
 * @param start the oldest period to keep; empty to keep all
 * @param first the oldest period to create
 * @param end the newest period to create
 * @param startDay the day of the week or of the month on which a period starts, from 1
 * @param zone null for the server's
 * @param reserved spans of time whose partitions are never dropped
 */
public record DynamicSchedule(
        boolean enabled,
        Unit unit,
        OptionalLong start,
        long first,
        long end,
        String prefix,
        int startDay,
        @Nullable ZoneId zone,
        @Nullable Integer buckets,
        @Nullable Allocation allocation,
        List<Span> reserved) {
    public static final String PREFIX = "dynamic_partition.";
    public static final String ENABLE = PREFIX + "enable";

    /** The last two are storage hints, with no effect. */
    static final List<String> KEYS = Stream.of(
                    "enable",
                    "time_unit",
                    "time_zone",
                    "start",
                    "end",
                    "prefix",
                    "buckets",
                    "create_history_partition",
                    "history_partition_num",
                    "start_day_of_week",
                    "start_day_of_month",
                    "reserved_history_periods",
                    AllocationProperty.ALLOCATION,
                    AllocationProperty.NUM,
                    "hot_partition_num",
                    "storage_medium")
            .map(name -> PREFIX + name)
            .toList();

    private static final long MOST_PERIODS = 50_000;
    private static final Pattern SPAN = Pattern.compile("\\[([^,\\]]+),([^,\\]]+)]\\s*,?\\s*");

    /** The length of a period. */
    public enum Unit {
        HOUR,
        DAY,
        WEEK,
        MONTH,
        YEAR
    }

    /** From one time, up to but not including another. */
    public record Span(LocalDateTime from, LocalDateTime to) {}

    public static boolean isKey(String key) {
        return key.startsWith(PREFIX);
    }

    /** Empty if the table has no such properties, or only says that it does not want them. */
    public static Optional<DynamicSchedule> of(Table table) {
        Reader in = new Reader(table.properties());
        if (table.properties().keySet().stream().noneMatch(DynamicSchedule::isKey)
                || (!in.flag("enable", true) && !in.has("time_unit"))) {
            return Optional.empty();
        }
        Unit unit = in.unit();
        checkPartitioning(table, unit);
        // Scripts spell "never" as the lowest INT.
        OptionalLong start = in.text("start", "").equals(Integer.toString(Integer.MIN_VALUE)) || !in.has("start")
                ? OptionalLong.empty()
                : OptionalLong.of(in.number("start", "", -MOST_PERIODS, 0));
        return Optional.of(new DynamicSchedule(
                in.flag("enable", true),
                unit,
                start,
                in.first(start),
                in.number("end", in.required("end"), 0, MOST_PERIODS),
                in.required("prefix"),
                (int)
                        (unit == Unit.WEEK
                                ? in.number("start_day_of_week", "1", 1, 7)
                                : in.number("start_day_of_month", "1", 1, 28)),
                in.zone(),
                in.has("buckets") ? (int) in.number("buckets", "", 1, Integer.MAX_VALUE) : null,
                AllocationProperty.take(new TreeMap<>(table.properties()), PREFIX)
                        .orElse(null),
                in.reserved(unit)));
    }

    /** The same properties, but making and dropping no partitions. */
    public static Map<String, String> paused(Map<String, String> properties) {
        if (properties.keySet().stream().noneMatch(DynamicSchedule::isKey)) {
            return properties;
        }
        Map<String, String> paused = new TreeMap<>(properties);
        paused.put(ENABLE, "false");
        return Collections.unmodifiableMap(paused);
    }

    /** When a period starts. */
    public LocalDateTime startOf(long period, LocalDateTime now) {
        LocalDateTime today = now.truncatedTo(ChronoUnit.DAYS);
        return switch (unit) {
            case HOUR -> now.truncatedTo(ChronoUnit.HOURS).plusHours(period);
            case DAY -> today.plusDays(period);
            case WEEK ->
                today.with(TemporalAdjusters.previousOrSame(DayOfWeek.of(startDay)))
                        .plusWeeks(period);
            case MONTH ->
                today.withDayOfMonth(startDay).plusMonths(now.getDayOfMonth() < startDay ? period - 1 : period);
            case YEAR -> today.withDayOfYear(1).plusYears(period);
        };
    }

    public String nameOf(LocalDateTime periodStart) {
        String digits = DateTimeFormatter.ofPattern("uuuuMMddHH", Locale.ROOT).format(periodStart);
        return prefix
                + switch (unit) {
                    case HOUR -> digits;
                    case DAY -> digits.substring(0, 8);
                    case WEEK ->
                        String.format(
                                Locale.ROOT,
                                "%04d_%02d",
                                periodStart.getYear(),
                                periodStart.get(WeekFields.SUNDAY_START.weekOfYear()));
                    case MONTH -> digits.substring(0, 6);
                    case YEAR -> digits.substring(0, 4);
                };
    }

    private static void checkPartitioning(Table table, Unit unit) {
        List<Column> columns = table.schema().columnsOf(table.partitioning().fieldIds());
        boolean fits = table.partitioning().kind() == Table.Partitioning.Kind.RANGE
                && columns.size() == 1
                && (unit == Unit.HOUR
                        ? columns.get(0).type().kind() == TypeKind.DATETIME
                        : columns.get(0).type().kind().isTemporal());
        if (!fits) {
            throw ErrorCode.INVALID.error(
                    "Dynamic partitions of one %s need table '%s' to be partitioned by RANGE, on one %s column",
                    unit, table.name(), unit == Unit.HOUR ? "DATETIME" : "DATE or DATETIME");
        }
        String automatic = table.partitioning().unit();
        if (automatic != null && !automatic.equalsIgnoreCase(unit.name())) {
            throw ErrorCode.INVALID.error(
                    "Table '%s' has automatic partitions of one %s, so its %stime_unit must be the same",
                    table.name(), automatic, PREFIX);
        }
    }

    /** Reads properties by their names after the prefix. */
    private record Reader(Map<String, String> properties) {
        boolean has(String name) {
            return properties.containsKey(PREFIX + name);
        }

        String text(String name, String usual) {
            return properties.getOrDefault(PREFIX + name, usual).strip();
        }

        String required(String name) {
            if (text(name, "").isEmpty()) {
                throw ErrorCode.INVALID.error("Must assign %s%s for dynamic partitions", PREFIX, name);
            }
            return text(name, "");
        }

        boolean flag(String name, boolean usual) {
            return PropertyValues.flag(PREFIX + name, text(name, Boolean.toString(usual)));
        }

        long number(String name, String usual, long least, long most) {
            long number = PropertyValues.number(PREFIX + name, text(name, usual));
            if (number < least || number > most) {
                throw invalid(name, "a number from " + least + " to " + most);
            }
            return number;
        }

        Unit unit() {
            String name = required("time_unit");
            return Arrays.stream(Unit.values())
                    .filter(unit -> unit.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> invalid("time_unit", "one of " + List.of(Unit.values())));
        }

        long first(OptionalLong start) {
            long history = number("history_partition_num", "-1", -1, MOST_PERIODS);
            if (!flag("create_history_partition", false)) {
                return 0;
            }
            return history >= 0
                    ? Math.max(-history, start.orElse(-history))
                    : start.orElseThrow(() -> ErrorCode.INVALID.error(
                            "To create history partitions, give %1$sstart or %1$shistory_partition_num", PREFIX));
        }

        @Nullable
        ZoneId zone() {
            try {
                return has("time_zone") ? ZoneId.of(text("time_zone", "")) : null;
            } catch (DateTimeException e) {
                throw invalid("time_zone", "a zone such as Europe/Lisbon or +01:00");
            }
        }

        /** Both ends of a written span are in it. */
        List<Span> reserved(Unit unit) {
            String text = text("reserved_history_periods", "NULL");
            List<Span> spans = new ArrayList<>();
            Matcher span = SPAN.matcher(text.equalsIgnoreCase("NULL") ? "" : text);
            for (; span.regionStart() < span.regionEnd(); span.region(span.end(), span.regionEnd())) {
                if (!span.lookingAt() || time(span.group(1)).isAfter(time(span.group(2)))) {
                    throw invalid("reserved_history_periods", "spans such as [2031-01-01,2031-01-31]");
                }
                spans.add(new Span(time(span.group(1)), time(span.group(2)).plusHours(unit == Unit.HOUR ? 1 : 24)));
            }
            return spans;
        }

        private static LocalDateTime time(String text) {
            return (LocalDateTime) Values.convert(text.strip(), ColumnType.DATETIME);
        }

        private TagusException invalid(String name, String expected) {
            return ErrorCode.INVALID.error(
                    "Property %s%s must be %s, not '%s'", PREFIX, name, expected, text(name, ""));
        }
    }
}
