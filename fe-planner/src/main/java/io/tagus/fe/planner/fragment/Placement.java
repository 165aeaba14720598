package io.tagus.fe.planner.fragment;

import io.tagus.fe.catalog.model.Node;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a query runs.
 *
 * @param root the backend that yields the result; null for the frontend, which reads no tablet
 * @param readers the backend that reads each tablet, by the tablet's id
 */
public record Placement(@Nullable Node root, Map<Long, Node> readers) {
    public static final Placement FRONTEND = new Placement(null, Map.of());

    public Node readerOf(long tabletId) {
        return Objects.requireNonNull(readers.get(tabletId));
    }

    /** Every backend that takes part, by id. */
    public List<Node> nodes() {
        return Stream.concat(Stream.ofNullable(root), readers.values().stream())
                .distinct()
                .sorted(Comparator.comparingLong(Node::id))
                .toList();
    }
}
