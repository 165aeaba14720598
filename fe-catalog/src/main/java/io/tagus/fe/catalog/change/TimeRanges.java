package io.tagus.fe.catalog.change;

import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import io.tagus.common.type.Values;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import java.time.LocalDateTime;
import java.util.List;

/** Range partitions of a DATE or DATETIME column, as spans of time. */
public final class TimeRanges {
    private static final LocalDateTime FIRST = LocalDateTime.of(0, 1, 1, 0, 0);
    private static final LocalDateTime PAST_LAST = LocalDateTime.of(10_000, 1, 1, 0, 0);

    private TimeRanges() {}

    /** In the form in which a table keeps it. An end beyond what the type can hold is no bound. */
    public static Bounds.Range between(LocalDateTime start, LocalDateTime end, Column column) {
        return new Bounds.Range(
                start.isAfter(FIRST) ? bound(start, column) : List.of(),
                end.isBefore(PAST_LAST) ? bound(end, column) : null);
    }

    /** Whether a column can hold the time. */
    public static boolean holds(LocalDateTime time) {
        return !time.isBefore(FIRST) && time.isBefore(PAST_LAST);
    }

    public static LocalDateTime start(Bounds.Range range) {
        return range.lower().isEmpty() ? FIRST : time(range.lower());
    }

    public static LocalDateTime end(Bounds.Range range) {
        List<String> upper = range.upper();
        return upper == null ? PAST_LAST : time(upper);
    }

    public static boolean overlaps(Bounds.Range range, LocalDateTime start, LocalDateTime end) {
        return start(range).isBefore(end) && start.isBefore(end(range));
    }

    private static List<String> bound(LocalDateTime time, Column column) {
        return List.of(ValueText.of(Values.convert(time, column.type()), column.type()));
    }

    private static LocalDateTime time(List<String> bound) {
        return (LocalDateTime) Values.convert(bound.get(0), ColumnType.datetime(ColumnType.MAX_DATETIME_SCALE));
    }
}
