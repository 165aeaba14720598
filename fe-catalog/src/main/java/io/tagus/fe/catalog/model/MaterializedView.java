package io.tagus.fe.catalog.model;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What makes a table a materialized view. The table holds the name, the rights and the rows, and owns this entity, the
 * view's tasks and its internal streams.
 *
 * @param ownerId the user with whose rights and resource groups it is refreshed
 * @param incremental whether its storage and streams allow a refresh by delta
 * @param sources the tables that its query named when it was last resolved
 * @param baseline what its rows stand for; null until the first refresh
 */
public record MaterializedView(
        long id,
        long tableId,
        long ownerId,
        Definition definition,
        boolean incremental,
        List<Source> sources,
        Job job,
        @Nullable Baseline baseline)
        implements Entity {

    public MaterializedView {
        sources = Objects.requireNonNullElse(sources, List.of());
        job = Objects.requireNonNullElse(job, Job.MANUAL);
    }

    /** How a refresh is asked for. */
    public enum Method {
        AUTO,
        COMPLETE,
        INCREMENTAL,
        INCREMENTAL_FALLBACK,
        PARTITIONS,
        PARTITIONS_FALLBACK;

        /** As statements spell it. */
        public String sql() {
            return name().replace('_', ' ');
        }

        public boolean isIncremental() {
            return this == INCREMENTAL || this == INCREMENTAL_FALLBACK;
        }

        public boolean isByPartition() {
            return this == PARTITIONS || this == PARTITIONS_FALLBACK;
        }
    }

    /**
     * What CREATE said, and ALTER since.
     *
     * @param sql the query as the user wrote it
     * @param defaultDatabase where its unqualified names are looked up; empty if there was none
     * @param timeZone the creating session's, in which every refresh evaluates the query
     * @param columnNames empty to take the query's
     * @param keyColumns empty if there was no KEY clause
     * @param hashColumns empty unless it is distributed by hash
     * @param properties those that are the view's own, not its storage's
     */
    public record Definition(
            String sql,
            String defaultDatabase,
            String timeZone,
            List<String> columnNames,
            List<String> keyColumns,
            @Nullable PartitionBy partitionBy,
            List<String> hashColumns,
            Map<String, String> properties,
            boolean deferred,
            Method method) {
        public Definition withDefaultDatabase(String next) {
            return new Definition(
                    sql,
                    next,
                    timeZone,
                    columnNames,
                    keyColumns,
                    partitionBy,
                    hashColumns,
                    properties,
                    deferred,
                    method);
        }

        public Definition withProperties(Map<String, String> next) {
            return new Definition(
                    sql,
                    defaultDatabase,
                    timeZone,
                    columnNames,
                    keyColumns,
                    partitionBy,
                    hashColumns,
                    next,
                    deferred,
                    method);
        }

        public Definition withMethod(Method next) {
            return new Definition(
                    sql,
                    defaultDatabase,
                    timeZone,
                    columnNames,
                    keyColumns,
                    partitionBy,
                    hashColumns,
                    properties,
                    deferred,
                    next);
        }
    }

    /** @param unit that of {@code date_trunc}, or null to take the input's partitions as they are */
    public record PartitionBy(String column, @Nullable String unit) {}

    /**
     * A table by name, as the query knows it.
     *
     * @param columns those that it had when the view first read it. The query goes on seeing only these
     */
    public record Source(long databaseId, String name, List<String> columns) {}

    /** What refreshes the view unasked: commits to its inputs, a schedule, or nothing. */
    public record Job(boolean onCommit, @Nullable Schedule schedule, boolean paused) {
        public static final Job MANUAL = new Job(false, null, false);

        public boolean isAutomatic() {
            return !paused && (onCommit || schedule != null);
        }
    }

    /** @param starts the time after STARTS, if there was one */
    public record Schedule(
            long every, ChronoUnit unit, @Nullable String starts, long nextRunMillis) {
        /** Moved on to its first run after a moment. Runs that were missed are passed over. */
        public Schedule after(long millis) {
            long period = unit.getDuration().toMillis() * every;
            long periods = millis < nextRunMillis ? 0 : (millis - nextRunMillis) / period + 1;
            return new Schedule(every, unit, starts, nextRunMillis + periods * period);
        }
    }

    /**
     * What the last successful refresh read.
     *
     * @param plainViews the plain views that the query went through
     * @param partitions by the name of each partition of the view that is level with the inputs, the ids of the written
     *     partitions that it follows
     * @param invalidation why the view must be rebuilt, where the catalog may no longer show it
     */
    public record Baseline(
            List<Input> inputs,
            List<PlainView> plainViews,
            Map<String, List<Long>> partitions,
            @Nullable String invalidation) {
        public Baseline {
            partitions = Objects.requireNonNullElse(partitions, Map.of());
        }
    }

    /** A plain view as a refresh found it, with a digest of its definition. */
    public record PlainView(long viewId, String digest) {}

    /**
     * A table as a refresh found it. Early versions kept only the first three components.
     *
     * @param tso that of its last commit
     * @param writtenPartitions how many of its partitions had ever been written
     * @param droppedColumns how many it had lost in its life
     * @param partitions by id, the last commit that the view has taken in
     * @param followed whether each of its partitions bears on one partition of the view alone
     * @param skipped the ids of the partitions whose changes were left pending, as they lay outside the view's window
     */
    public record Input(
            long tableId,
            long tso,
            int writtenPartitions,
            @Nullable String name,
            int schemaVersion,
            int droppedColumns,
            @Nullable Map<Long, Long> partitions,
            boolean followed,
            List<Long> skipped) {
        public Input {
            skipped = Objects.requireNonNullElse(skipped, List.of());
        }
    }

    @Override
    public List<Long> owners() {
        return List.of(tableId);
    }

    public MaterializedView withDefinition(Definition next) {
        return new MaterializedView(id, tableId, ownerId, next, incremental, sources, job, baseline);
    }

    public MaterializedView withSources(List<Source> next) {
        return new MaterializedView(id, tableId, ownerId, definition, incremental, next, job, baseline);
    }

    public MaterializedView withJob(Job next) {
        return new MaterializedView(id, tableId, ownerId, definition, incremental, sources, next, baseline);
    }

    public MaterializedView withBaseline(Baseline next) {
        return new MaterializedView(id, tableId, ownerId, definition, incremental, sources, job, next);
    }

    /** The view with a rebuild as its next refresh. */
    public MaterializedView invalidated(String why) {
        return baseline == null
                ? this
                : withBaseline(new Baseline(baseline.inputs(), baseline.plainViews(), baseline.partitions(), why));
    }
}
