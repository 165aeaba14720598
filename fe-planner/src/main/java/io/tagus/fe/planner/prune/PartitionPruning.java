package io.tagus.fe.planner.prune;

import com.google.common.collect.Range;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a partition can hold a row that meets a condition. A partition's rows are seen as a few boxes, each
 * of which gives every partition column a set of values of its own.
 */
final class PartitionPruning {
    private final List<Column> columns;
    private final List<Integer> places;
    private final Condition condition;

    PartitionPruning(Table table, Condition condition) {
        this.columns = table.schema().columnsOf(table.partitioning().fieldIds());
        this.places = columns.stream().map(table.schema().columns()::indexOf).toList();
        this.condition = condition;
    }

    boolean mayMatch(Bounds bounds) {
        if (bounds instanceof Bounds.Listed listed) {
            return listed.tuples().stream()
                    .map(tuple -> startingWith(Bounds.typedTuple(tuple, columns)))
                    .anyMatch(condition::mayHold);
        }
        if (bounds instanceof Bounds.Range range) {
            List<String> upper = range.upper();
            List<Map<Integer, ValueSet>> below =
                    upper == null ? List.of(Map.of()) : below(Bounds.typed(upper, columns));
            return from(Bounds.typed(range.lower(), columns)).stream()
                    .flatMap(box -> below.stream().map(other -> intersect(box, other)))
                    .filter(box -> box.values().stream().noneMatch(ValueSet::isEmpty))
                    .anyMatch(condition::mayHold);
        }
        // A list's default partition keeps its rows when their value is listed later, so it can hold any.
        return condition.mayHold(Map.of());
    }

    /** The tuples at or above a bound: those that start with it, or first differ from it by a greater value. */
    private List<Map<Integer, ValueSet>> from(List<Object> bound) {
        List<Map<Integer, ValueSet>> boxes = new ArrayList<>();
        boxes.add(startingWith(bound));
        for (int i = 0; i < bound.size(); i++) {
            Point point = Point.of(bound.get(i));
            Range<Point> greater = Point.step(columns.get(i).type())
                    .map(step -> Range.atLeast(point.plus(step)))
                    .orElse(Range.greaterThan(point));
            boxes.add(differingAt(bound, i, ValueSet.of(greater)));
        }
        return boxes;
    }

    /** The tuples below a bound: those that first differ from it by a lesser value, or by NULL. */
    private List<Map<Integer, ValueSet>> below(List<Object> bound) {
        List<Map<Integer, ValueSet>> boxes = new ArrayList<>();
        for (int i = 0; i < bound.size(); i++) {
            Point point = Point.of(bound.get(i));
            Range<Point> less = Point.step(columns.get(i).type())
                    .map(step -> Range.atMost(point.plus(step.negate())))
                    .orElse(Range.lessThan(point));
            boxes.add(differingAt(bound, i, ValueSet.of(less).orNull()));
        }
        return boxes;
    }

    private Map<Integer, ValueSet> differingAt(List<Object> bound, int index, ValueSet values) {
        Map<Integer, ValueSet> box = startingWith(bound.subList(0, index));
        box.put(places.get(index), values);
        return box;
    }

    private Map<Integer, ValueSet> startingWith(List<? extends @Nullable Object> prefix) {
        Map<Integer, ValueSet> box = new HashMap<>();
        for (int i = 0; i < prefix.size(); i++) {
            box.put(places.get(i), ValueSet.only(prefix.get(i)));
        }
        return box;
    }

    private static Map<Integer, ValueSet> intersect(Map<Integer, ValueSet> left, Map<Integer, ValueSet> right) {
        Map<Integer, ValueSet> box = new HashMap<>(left);
        right.forEach((place, values) -> box.merge(place, values, (a, b) -> ValueSet.intersection(List.of(a, b))));
        return box;
    }
}
