package io.tagus.fe.catalog.model;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A backend's tags other than its location, by type. They are labels for people, and decide nothing. */
public record NodeTags(long id, long nodeId, SortedMap<String, String> tags) implements Entity {
    public NodeTags {
        tags = Collections.unmodifiableSortedMap(new TreeMap<>(tags));
    }

    @Override
    public List<Long> owners() {
        return List.of(nodeId);
    }
}
