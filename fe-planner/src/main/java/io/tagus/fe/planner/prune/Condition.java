package io.tagus.fe.planner.prune;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** What a filter says about single columns. Every row that passes the filter meets it, and others may too. */
sealed interface Condition {
    Condition ALWAYS = new All(List.of());
    Condition NEVER = new Any(List.of());

    /** False only if no row can meet this whose columns hold the given values. Other columns may hold any. */
    boolean mayHold(Map<Integer, ValueSet> columns);

    /** The values that a column can have in the rows that meet this. */
    ValueSet valuesOf(int column);

    static Condition all(List<Condition> parts) {
        List<Condition> flat = parts.stream()
                .flatMap(part -> (part instanceof All all ? all.parts() : List.of(part)).stream())
                .toList();
        List<Condition> merged = mergeByColumn(flat, ValueSet::intersection);
        return merged.size() == 1 ? merged.get(0) : new All(merged);
    }

    static Condition any(List<Condition> parts) {
        List<Condition> flat = parts.stream()
                .flatMap(part -> (part instanceof Any any ? any.parts() : List.of(part)).stream())
                .toList();
        if (flat.contains(ALWAYS)) {
            return ALWAYS;
        }
        List<Condition> merged = mergeByColumn(flat, ValueSet::union);
        return merged.size() == 1 ? merged.get(0) : new Any(merged);
    }

    private static List<Condition> mergeByColumn(List<Condition> parts, Function<List<ValueSet>, ValueSet> merge) {
        List<Condition> merged = new ArrayList<>();
        Map<Integer, List<ValueSet>> byColumn = new TreeMap<>();
        for (Condition part : parts) {
            if (part instanceof In in) {
                byColumn.computeIfAbsent(in.column(), column -> new ArrayList<>())
                        .add(in.values());
            } else {
                merged.add(part);
            }
        }
        byColumn.forEach((column, sets) -> merged.add(new In(column, merge.apply(sets))));
        return merged;
    }

    /** The column, by its place in the scan, holds one of the values. */
    record In(int column, ValueSet values) implements Condition {
        @Override
        public boolean mayHold(Map<Integer, ValueSet> columns) {
            return values.overlaps(columns.getOrDefault(column, ValueSet.ALL));
        }

        @Override
        public ValueSet valuesOf(int other) {
            return other == column || values.isEmpty() ? values : ValueSet.ALL;
        }
    }

    /** Every part holds. */
    record All(List<Condition> parts) implements Condition {
        @Override
        public boolean mayHold(Map<Integer, ValueSet> columns) {
            return parts.stream().allMatch(part -> part.mayHold(columns));
        }

        @Override
        public ValueSet valuesOf(int column) {
            return ValueSet.intersection(
                    parts.stream().map(part -> part.valuesOf(column)).toList());
        }
    }

    /** At least one part holds. */
    record Any(List<Condition> parts) implements Condition {
        @Override
        public boolean mayHold(Map<Integer, ValueSet> columns) {
            return parts.stream().anyMatch(part -> part.mayHold(columns));
        }

        @Override
        public ValueSet valuesOf(int column) {
            return ValueSet.union(
                    parts.stream().map(part -> part.valuesOf(column)).toList());
        }
    }
}
