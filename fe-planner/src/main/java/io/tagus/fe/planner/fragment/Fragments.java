package io.tagus.fe.planner.fragment;

import io.tagus.be.api.query.Fragment;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.planner.pushdown.Gather;
import io.tagus.fe.planner.scan.Slice;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * A query in pieces: the root's fragment, and those that it pulls from other backends.
 *
 * @param query the operators of them all
 * @param feeds the root's own shares among them, which are part of its fragment
 */
public record Fragments(RelNode query, Placement placement, Fragment root, List<Feed> feeds) {
    /**
     * One backend's share of what is under a gather.
     *
     * @param slices what it reads of each scan there
     * @param fragment null if the backend is the root
     */
    public record Feed(
            Gather gather,
            Node node,
            Map<TabletScan, List<Slice>> slices,
            @Nullable Fragment fragment) {}

    /** The tablets that a backend reads, by id. */
    public Set<Long> tabletsOn(long nodeId) {
        if (feeds.isEmpty()) {
            return placement.readers().keySet().stream()
                    .filter(id -> placement.readerOf(id).id() == nodeId)
                    .collect(Collectors.toSet());
        }
        return feeds.stream()
                .filter(feed -> feed.node().id() == nodeId)
                .flatMap(feed -> feed.slices().values().stream())
                .flatMap(List::stream)
                .flatMap(slice -> slice.tablets().stream())
                .map(Tablet::id)
                .collect(Collectors.toSet());
    }
}
