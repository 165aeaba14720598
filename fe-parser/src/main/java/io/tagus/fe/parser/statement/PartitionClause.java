package io.tagus.fe.parser.statement;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code [AUTO] PARTITION BY RANGE} or {@code LIST}. Values are text, whether or not they were quoted.
 *
 * @param unit that of {@code date_trunc}, if the column is given inside one
 */
public record PartitionClause(
        Kind kind,
        List<String> columns,
        List<Item> items,
        boolean automatic,
        @Nullable String unit) {
    /** The kinds of partitioning. */
    public enum Kind {
        RANGE,
        LIST
    }

    /** One entry in the list of partitions. */
    public sealed interface Item {}

    /** {@code PARTITION name [VALUES ...] [("k" = "v")]}. */
    public record Named(String name, Bound bound, Map<String, String> properties) implements Item {}

    /**
     * {@code FROM (from) TO (to) INTERVAL step [unit]}.
     *
     * @param unit YEAR, MONTH, WEEK, DAY or HOUR; null for numbers
     */
    public record Series(
            String from, String to, long step, @Nullable String unit) implements Item {}

    /** What follows VALUES. */
    public sealed interface Bound {}

    /** @param upper null for MAXVALUE */
    public record LessThan(@Nullable List<String> upper) implements Bound {}

    /**
     * {@code [(lower), (upper))}.
     *
     * @param upper null for MAXVALUE
     */
    public record Between(List<String> lower, @Nullable List<String> upper) implements Bound {}

    /** {@code IN (...)}; a lone value is a tuple of one. */
    public record In(List<List<@Nullable String>> tuples) implements Bound {}

    /** No VALUES: whatever no other partition lists. */
    public record Unlisted() implements Bound {}
}
