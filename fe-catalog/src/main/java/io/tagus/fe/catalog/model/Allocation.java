package io.tagus.fe.catalog.model;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How many replicas of each tablet each resource group holds. */
public record Allocation(SortedMap<String, Integer> replicas) {
    public Allocation {
        replicas = Collections.unmodifiableSortedMap(new TreeMap<>(replicas));
    }

    public static Allocation of(String group, int replicas) {
        return new Allocation(new TreeMap<>(Map.of(group, replicas)));
    }

    public int total() {
        return replicas.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** As the property spells it: {@code tag.location.a: 2, tag.location.b: 1}. */
    @Override
    public String toString() {
        return replicas.entrySet().stream()
                .map(group -> "tag.location." + group.getKey() + ": " + group.getValue())
                .collect(Collectors.joining(", "));
    }
}
