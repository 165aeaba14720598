package io.tagus.fe.planner.fragment;

import io.tagus.be.api.query.Fragment;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.planner.scan.Slice;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.List;

/** A query in pieces: the root's fragment, and those that it pulls from other backends. */
public record Fragments(Fragment root, List<Feed> feeds) {
    /** The part of one scan that a backend other than the root reads. */
    public record Feed(TabletScan scan, Node node, List<Slice> slices, Fragment fragment) {}
}
