package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table, or the storage of a materialized view. It owns its partitions.
 *
 * @param defaultAllocation what partitions added from now on take; each partition keeps its own
 * @param changelog null if the table has none
 * @param properties those that no other component holds, as the user gave them
 */
public record Table(
        long id,
        long databaseId,
        String name,
        String comment,
        Schema schema,
        Partitioning partitioning,
        Distribution distribution,
        Allocation defaultAllocation,
        @Nullable Changelog changelog,
        Map<String, String> properties,
        long createdAtMillis)
        implements Relation {

    public Table withSchema(Schema next) {
        return new Table(
                id,
                databaseId,
                name,
                comment,
                next,
                partitioning,
                distribution,
                defaultAllocation,
                changelog,
                properties,
                createdAtMillis);
    }

    public Table withDistribution(Distribution next) {
        return new Table(
                id,
                databaseId,
                name,
                comment,
                schema,
                partitioning,
                next,
                defaultAllocation,
                changelog,
                properties,
                createdAtMillis);
    }

    /**
     * How rows are split into partitions. With NONE there is one, named after the table.
     *
     * @param automatic whether a write makes the partitions that its rows need
     * @param unit for automatic ranges, the length of each, such as {@code month}
     */
    public record Partitioning(
            Kind kind,
            List<Integer> fieldIds,
            boolean automatic,
            @Nullable String unit) {
        public static final Partitioning NONE = new Partitioning(Kind.NONE, List.of());

        public Partitioning(Kind kind, List<Integer> fieldIds) {
            this(kind, fieldIds, false, null);
        }

        /** The kinds of partitioning. */
        public enum Kind {
            NONE,
            RANGE,
            LIST
        }
    }

    /**
     * How a partition's rows are split into tablets.
     *
     * @param hashFieldIds empty for random distribution
     * @param buckets the default for new partitions
     */
    public record Distribution(List<Integer> hashFieldIds, int buckets) {}

    /** How the table's changes are kept. */
    public record Changelog(boolean beforeImages, long ttlSeconds) {}
}
