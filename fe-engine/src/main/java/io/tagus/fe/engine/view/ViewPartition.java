package io.tagus.fe.engine.view;

import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Partition;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A partition that a view should have, and the partitions of its inputs that its rows come from. */
public record ViewPartition(Bounds bounds, List<Partition> sources) {
    private static final int LONGEST_NAME = 50;

    static Set<Long> sourceIds(List<ViewPartition> partitions) {
        return partitions.stream()
                .flatMap(partition -> partition.sources().stream())
                .map(Partition::id)
                .collect(Collectors.toSet());
    }

    /** The letters and digits of its bounds, such as {@code p_20240101_20240201}. Two partitions may want one name. */
    String wantedName() {
        Stream<@Nullable String> values = Stream.of("DEFAULT");
        if (bounds instanceof Bounds.Range range) {
            List<String> upper = range.upper();
            values = Stream.of(
                    range.lower().isEmpty() ? "MINVALUE" : range.lower().get(0),
                    upper == null ? "MAXVALUE" : upper.get(0));
        } else if (bounds instanceof Bounds.Listed listed) {
            values = listed.tuples().stream().map(tuple -> tuple.get(0));
        }
        String name = values.map(value -> value == null ? "NULL" : value.replaceAll("[^A-Za-z0-9]", ""))
                .collect(Collectors.joining("_", "p_", ""));
        return name.substring(0, Math.min(name.length(), LONGEST_NAME));
    }
}
