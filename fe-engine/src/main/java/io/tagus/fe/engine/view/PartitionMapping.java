package io.tagus.fe.engine.view;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import io.tagus.common.type.Values;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.MaterializedView.PartitionBy;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.view.DateUnit;
import io.tagus.fe.planner.view.PartitionLineage.Origin;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Works out a view's partitions from those that it follows. Partitions whose values overlap, once they are truncated,
 * make one partition of the view, so that each source belongs to exactly one.
 *
 * @param cutoff partitions that end by this time are left out
 */
record PartitionMapping(PartitionBy by, LocalDateTime cutoff) {
    private static final int LAST_YEAR = 9999;
    private static final Comparator<@Nullable Object> ORDER = Comparator.nullsFirst(Values::compare);

    /** A range with null for an open end. */
    private record Span(@Nullable Object lower, @Nullable Object upper, ColumnType type, List<Partition> sources) {}

    /** Listed values as text, and the truncated ones by which lists are merged. */
    private record Group(Set<@Nullable String> values, Set<@Nullable String> keys, List<Partition> sources) {}

    List<ViewPartition> of(CatalogState state, List<Origin> origins) {
        for (Origin origin : origins) {
            if ((by.unit() != null || hasLimit()) && !type(origin).kind().isTemporal()) {
                throw ErrorCode.INVALID.error(
                        "%s needs a DATE or DATETIME column, and '%s' is %s",
                        by.unit() != null ? "PARTITION BY date_trunc" : ViewOptions.SYNC_LIMIT,
                        by.column(),
                        type(origin));
            }
        }
        return origins.get(0).table().partitioning().kind() == Table.Partitioning.Kind.RANGE
                ? ranges(state, origins)
                : lists(state, origins);
    }

    private List<ViewPartition> ranges(CatalogState state, List<Origin> origins) {
        List<Span> spans = new ArrayList<>();
        origins.forEach(
                origin -> state.partitions(origin.table()).forEach(partition -> spans.add(span(origin, partition))));
        spans.sort((left, right) -> ORDER.compare(left.lower(), right.lower()));
        Deque<Span> merged = new ArrayDeque<>();
        for (Span span : spans) {
            Span last = merged.peekLast();
            if (last == null || (last.upper() != null && ORDER.compare(last.upper(), span.lower()) <= 0)) {
                merged.add(span);
            } else {
                boolean longer =
                        span.upper() == null || (last.upper() != null && ORDER.compare(span.upper(), last.upper()) > 0);
                last.sources().addAll(span.sources());
                merged.removeLast();
                merged.add(new Span(last.lower(), longer ? span.upper() : last.upper(), last.type(), last.sources()));
            }
        }
        return merged.stream()
                .filter(span -> !hasLimit()
                        || span.upper() == null
                        || time(span.upper()).isAfter(cutoff))
                .map(span -> new ViewPartition(
                        new Bounds.Range(
                                span.lower() == null ? List.of() : List.of(ValueText.of(span.lower(), span.type())),
                                span.upper() == null ? null : List.of(ValueText.of(span.upper(), span.type()))),
                        span.sources()))
                .toList();
    }

    private Span span(Origin origin, Partition partition) {
        Bounds.Range range = (Bounds.Range) partition.bounds();
        ColumnType type = type(origin);
        List<String> end = range.upper();
        Object lower =
                range.lower().isEmpty() ? null : Values.convert(range.lower().get(0), type);
        Object upper = end == null ? null : Values.convert(end.get(0), type);
        for (DateUnit unit : units(origin)) {
            lower = lower == null ? null : bound(unit.floor(time(lower)), type);
            upper = upper == null ? null : bound(unit.ceiling(time(upper)), type);
        }
        return new Span(lower, upper, type, new ArrayList<>(List.of(partition)));
    }

    private List<ViewPartition> lists(CatalogState state, List<Origin> origins) {
        List<ViewPartition> partitions = new ArrayList<>();
        List<Group> groups = new ArrayList<>();
        Set<@Nullable String> keys = new HashSet<>();
        for (Origin origin : origins) {
            for (Partition partition : state.partitions(origin.table())) {
                if (partition.bounds() instanceof Bounds.Listed listed) {
                    Group group = group(origin, partition, listed);
                    if (!Collections.disjoint(keys, group.keys())) {
                        groups.removeIf(other -> absorb(group, other));
                    }
                    keys.addAll(group.keys());
                    groups.add(group);
                } else if (origins.size() == 1
                        && units(origin).isEmpty()
                        && origin.table().partitioning().fieldIds().size() == 1) {
                    partitions.add(new ViewPartition(partition.bounds(), List.of(partition)));
                } else {
                    throw ErrorCode.INVALID.error(
                            "Partitioning by '%s' cannot follow the default partition '%s' of table '%s', "
                                    + "whose rows could belong to any partition of the view",
                            by.column(), partition.name(), origin.table().name());
                }
            }
        }
        for (Group group : groups) {
            if (!hasLimit()
                    || group.values().stream()
                            .anyMatch(value -> value != null && !time(value).isBefore(cutoff))) {
                partitions.add(new ViewPartition(
                        new Bounds.Listed(group.values().stream()
                                .map(Collections::<@Nullable String>singletonList)
                                .toList()),
                        group.sources()));
            }
        }
        return partitions;
    }

    private Group group(Origin origin, Partition partition, Bounds.Listed listed) {
        Group group = new Group(new TreeSet<>(ORDER), new HashSet<>(), new ArrayList<>(List.of(partition)));
        for (List<@Nullable String> tuple : listed.tuples()) {
            String value = tuple.get(origin.position());
            group.values().add(truncated(value, origin.truncations(), type(origin)));
            group.keys().add(truncated(value, units(origin), type(origin)));
        }
        return group;
    }

    private static boolean absorb(Group group, Group other) {
        if (Collections.disjoint(group.keys(), other.keys())) {
            return false;
        }
        group.values().addAll(other.values());
        group.keys().addAll(other.keys());
        group.sources().addAll(other.sources());
        return true;
    }

    private static @Nullable String truncated(@Nullable String value, List<DateUnit> units, ColumnType type) {
        if (value == null || units.isEmpty()) {
            return value;
        }
        LocalDateTime time = time(value);
        for (DateUnit unit : units) {
            time = unit.floor(time);
        }
        return ValueText.of(Values.convert(time, type), type);
    }

    /** The query's truncations, then that of PARTITION BY. */
    private List<DateUnit> units(Origin origin) {
        List<DateUnit> units = new ArrayList<>(origin.truncations());
        if (by.unit() != null) {
            units.add(DateUnit.of(by.unit()));
        }
        return units;
    }

    private boolean hasLimit() {
        return !cutoff.equals(LocalDateTime.MIN);
    }

    /** Null where rounding has reached an end of the calendar. */
    private static @Nullable Object bound(LocalDateTime time, ColumnType type) {
        return time.getYear() > LAST_YEAR || !time.isAfter(LocalDate.of(0, 1, 1).atStartOfDay())
                ? null
                : Values.convert(time, type);
    }

    private static LocalDateTime time(Object value) {
        return (LocalDateTime) Values.convert(value, ColumnType.datetime(6));
    }

    private static ColumnType type(Origin origin) {
        Table table = origin.table();
        return table.schema()
                .columnsOf(table.partitioning().fieldIds())
                .get(origin.position())
                .type();
    }
}
