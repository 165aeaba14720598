package io.tagus.fe.cluster.table;

import io.tagus.common.TagusException;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.change.TimeRanges;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.property.DynamicSchedule;
import io.tagus.fe.catalog.rights.Access;
import java.time.Clock;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Adds and drops the partitions of tables with a {@link DynamicSchedule}, as time goes by. */
public final class DynamicPartitions {
    private static final Logger LOG = LogManager.getLogger(DynamicPartitions.class);

    /**
     * How the last round went for a table.
     *
     * @param failure null if it succeeded
     */
    public record Outcome(long atMillis, @Nullable String failure) {}

    private final Sequencer sequencer;
    private final TableCreator creator;
    private final ReplicaPlacer placer;
    private final Clock clock;
    private final Map<Long, Outcome> outcomes = new ConcurrentHashMap<>();

    public DynamicPartitions(Sequencer sequencer, TableCreator creator, ReplicaPlacer placer, Clock clock) {
        this.sequencer = sequencer;
        this.creator = creator;
        this.placer = placer;
        this.clock = clock;
    }

    /** Checks a schedule that a user has just given a table, if any, and follows it in the same commit. */
    public void adopt(Draft draft, Table table, Access access) {
        DynamicSchedule.of(table).ifPresent(schedule -> {
            placer.checkAllowed(Objects.requireNonNullElse(schedule.allocation(), table.defaultAllocation()), access);
            follow(draft, table, schedule);
        });
    }

    /** Follows every table's schedule. A table that cannot get its new partitions also keeps its old ones. */
    public void round() {
        List<Long> tableIds = sequencer.current().tables().stream()
                .filter(table -> DynamicSchedule.of(table)
                        .filter(DynamicSchedule::enabled)
                        .isPresent())
                .map(Table::id)
                .toList();
        outcomes.keySet().retainAll(Set.copyOf(tableIds));
        for (long id : tableIds) {
            String failure = null;
            try {
                sequencer.commit(draft -> draft.state()
                        .find(Table.class, id)
                        .ifPresent(table ->
                                DynamicSchedule.of(table).ifPresent(schedule -> follow(draft, table, schedule))));
            } catch (TagusException e) {
                failure = e.getMessage();
                LOG.warn("Could not bring the dynamic partitions of table {} up to date: {}", id, failure);
            }
            outcomes.put(id, new Outcome(clock.millis(), failure));
        }
    }

    public Optional<Outcome> lastOutcome(Table table) {
        return Optional.ofNullable(outcomes.get(table.id()));
    }

    private void follow(Draft draft, Table table, DynamicSchedule schedule) {
        if (!schedule.enabled()) {
            return;
        }
        LocalDateTime now =
                LocalDateTime.ofInstant(clock.instant(), Objects.requireNonNullElse(schedule.zone(), clock.getZone()));
        schedule.start().ifPresent(start -> dropBefore(draft, table, schedule, schedule.startOf(start, now)));
        addMissing(draft, table, schedule, now);
    }

    private static void dropBefore(Draft draft, Table table, DynamicSchedule schedule, LocalDateTime oldest) {
        for (Partition partition : draft.state().partitions(table)) {
            Bounds.Range range = (Bounds.Range) partition.bounds();
            if (!TimeRanges.end(range).isAfter(oldest)
                    && schedule.reserved().stream()
                            .noneMatch(span -> TimeRanges.overlaps(range, span.from(), span.to()))) {
                draft.remove(partition);
            }
        }
    }

    /** A period that a partition already holds, even in part, is passed over. */
    private void addMissing(Draft draft, Table table, DynamicSchedule schedule, LocalDateTime now) {
        NavigableMap<LocalDateTime, LocalDateTime> ends = new TreeMap<>();
        for (Partition partition : draft.state().partitions(table)) {
            Bounds.Range range = (Bounds.Range) partition.bounds();
            ends.put(TimeRanges.start(range), TimeRanges.end(range));
        }
        Column column =
                table.schema().columnsOf(table.partitioning().fieldIds()).get(0);
        Map<String, Bounds> missing = new LinkedHashMap<>();
        for (long period = schedule.first(); period <= schedule.end(); period++) {
            LocalDateTime start = schedule.startOf(period, now);
            LocalDateTime end = schedule.startOf(period + 1, now);
            Map.Entry<LocalDateTime, LocalDateTime> before = ends.lowerEntry(end);
            if (TimeRanges.holds(start) && (before == null || !before.getValue().isAfter(start))) {
                missing.put(schedule.nameOf(start), TimeRanges.between(start, end, column));
            }
        }
        if (!missing.isEmpty()) {
            creator.addScheduled(draft, table, missing, schedule);
        }
    }
}
