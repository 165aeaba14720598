package io.tagus.fe.planner.fragment;

import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.planner.emit.InputRel;
import io.tagus.fe.planner.emit.SqlEmitter;
import io.tagus.fe.planner.scan.InputScan;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.Slice;
import io.tagus.fe.planner.scan.TabletScan;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalUnion;

/**
 * Cuts a placed query into fragments. The root runs every operator. Each scan becomes the root's own tablets, read in
 * place, plus an exchange that pulls the needed rows and columns of the other tablets.
 */
public final class Fragmenter {
    private static final String FEED_INPUT = "tablets";

    private final Placement placement;
    private final Map<String, Input> inputs = new LinkedHashMap<>();
    private final List<Fragments.Feed> feeds = new ArrayList<>();

    private Fragmenter(Placement placement) {
        this.placement = placement;
    }

    public static Fragments cut(RelNode query, Placement placement) {
        Fragmenter fragmenter = new Fragmenter(placement);
        RelNode root = Leaves.replace(query, fragmenter::replace);
        return new Fragments(fragment(root, fragmenter.inputs), List.copyOf(fragmenter.feeds));
    }

    private RelNode replace(RelNode leaf) {
        if (leaf instanceof InputScan scan) {
            return new InputRel(scan.getCluster(), add(scan.input()), scan.getRowType());
        }
        return leaf instanceof TabletScan scan ? gather(scan) : leaf;
    }

    private RelNode gather(TabletScan scan) {
        NarrowScan narrow = new NarrowScan(scan);
        List<RelNode> parts = new ArrayList<>();
        List<Input.Source> sources = new ArrayList<>();
        for (Node node : placement.nodes()) {
            List<Slice> slices = slicesOn(node, scan);
            if (slices.isEmpty()) {
                continue;
            }
            if (node.equals(placement.root())) {
                parts.add(narrow.read(add(narrow.input(slices))));
            } else {
                Fragment feed =
                        fragment(narrow.filter(narrow.read(FEED_INPUT)), Map.of(FEED_INPUT, narrow.input(slices)));
                feeds.add(new Fragments.Feed(scan, node, slices, feed));
                sources.add(new Input.Source(new BackendAddress(node.host(), node.port()), feed));
            }
        }
        if (!sources.isEmpty()) {
            parts.add(narrow.read(add(new Input.Exchange(sources))));
        }
        if (parts.isEmpty()) {
            parts.add(narrow.read(add(narrow.noRows())));
        }
        return narrow.widen(parts.size() == 1 ? parts.get(0) : LogicalUnion.create(parts, true));
    }

    private List<Slice> slicesOn(Node node, TabletScan scan) {
        List<Slice> slices = new ArrayList<>();
        for (Slice slice : scan.slices()) {
            List<Tablet> tablets = slice.tablets().stream()
                    .filter(tablet -> placement.readerOf(tablet.id()).id() == node.id())
                    .toList();
            if (!tablets.isEmpty()) {
                slices.add(slice.withTablets(tablets));
            }
        }
        return slices;
    }

    private String add(Input input) {
        String name = "input" + inputs.size();
        inputs.put(name, input);
        return name;
    }

    private static Fragment fragment(RelNode query, Map<String, Input> inputs) {
        return new Fragment(new SqlEmitter().emit(query), inputs, Types.columns(query.getRowType()));
    }
}
