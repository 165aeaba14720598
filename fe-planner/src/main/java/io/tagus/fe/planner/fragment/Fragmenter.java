package io.tagus.fe.planner.fragment;

import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.planner.emit.SqlEmitter;
import io.tagus.fe.planner.prune.InputDemands;
import io.tagus.fe.planner.pushdown.Gather;
import io.tagus.fe.planner.pushdown.Pushdown;
import io.tagus.fe.planner.pushdown.Reads;
import io.tagus.fe.planner.scan.Demand;
import io.tagus.fe.planner.scan.InputScan;
import io.tagus.fe.planner.scan.Leaves;
import io.tagus.fe.planner.scan.Slice;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Places a query and cuts it into fragments. On one backend it stays as it is. On several, each {@link Gather} becomes
 * the root's own share, computed in place, plus an exchange that pulls the needed columns of the other shares.
 */
public final class Fragmenter {
    private final Placement placement;
    private final FragmentInputs rootInputs = new FragmentInputs();
    private final List<Fragments.Feed> feeds = new ArrayList<>();

    private Fragmenter(Placement placement) {
        this.placement = placement;
    }

    /**
     * @param scans those of the query
     * @param colocates whether operators may rely on the tablets of a bucket being read together
     */
    public static Fragments cut(RelNode query, List<TabletScan> scans, ReplicaChooser chooser, boolean colocates) {
        return new Cutter(query, query, scans, colocates).cut(chooser);
    }

    /** Cuts one query again and again. Its fragment is the same for any one backend, and is written only once. */
    public static final class Cutter {
        private final RelNode query;
        private final RelNode onOneBackend;
        private final List<TabletScan> scans;
        private final boolean colocates;
        private @Nullable Fragment whole;

        /** @param onOneBackend what runs in the query's place if it is not spread */
        public Cutter(RelNode query, RelNode onOneBackend, List<TabletScan> scans, boolean colocates) {
            this.query = query;
            this.onOneBackend = onOneBackend;
            this.scans = scans;
            this.colocates = colocates;
        }

        public Fragments cut(ReplicaChooser chooser) {
            Needs needs = chooser.needsOf(scans, colocates);
            Placement fewest = chooser.place(scans, needs);
            if (fewest.nodes().size() > 1) {
                RelNode pushed = Pushdown.apply(query, needs);
                Fragmenter spread = new Fragmenter(chooser.place(scans, needs));
                return spread.finish(pushed, spread.onRoot(pushed));
            }
            if (whole == null) {
                Fragmenter single = new Fragmenter(fewest);
                whole = single.rootInputs.fragment(Leaves.replace(onOneBackend, single::readOnRoot));
            }
            return new Fragments(query, fewest, whole, List.of());
        }
    }

    /** A query whose leaves are scans of tablets and Values, as one fragment for an engine that reads every file itself. */
    public static Fragment whole(RelNode query, SqlEmitter emitter) {
        FragmentInputs inputs = new FragmentInputs();
        return inputs.fragment(
                Leaves.replace(
                        query,
                        leaf -> leaf instanceof TabletScan scan ? inputs.read(scan, scan.slices(), false) : leaf),
                emitter);
    }

    private Fragments finish(RelNode query, RelNode root) {
        return new Fragments(query, placement, rootInputs.fragment(root), List.copyOf(feeds));
    }

    private RelNode readOnRoot(RelNode leaf) {
        if (leaf instanceof InputScan scan) {
            return rootInputs.read(scan.input(), scan);
        }
        return leaf instanceof TabletScan scan ? rootInputs.read(scan, scan.slices(), false) : leaf;
    }

    private RelNode onRoot(RelNode query) {
        return onRoot(query, Demand.everything(query).columns());
    }

    private RelNode onRoot(RelNode node, ImmutableBitSet columns) {
        if (node instanceof Gather gather) {
            return gather(gather, new NarrowRows(gather, columns.asList()));
        }
        if (node.getInputs().isEmpty()) {
            return readOnRoot(node);
        }
        List<Demand> demands = InputDemands.of(node, new Demand(List.of(), columns));
        List<RelNode> inputs = new ArrayList<>();
        for (int i = 0; i < demands.size(); i++) {
            inputs.add(onRoot(node.getInput(i), demands.get(i).columns()));
        }
        return Leaves.rebuild(node, inputs, this::onRoot);
    }

    private RelNode gather(Gather gather, NarrowRows rows) {
        RelNode sent = rows.narrow(gather.getInput());
        List<RelNode> parts = new ArrayList<>();
        List<Input.Source> sources = new ArrayList<>();
        sharesOf(gather.reads()).forEach((node, slices) -> {
            Fragment feed = null;
            if (node.equals(placement.root())) {
                parts.add(over(sent, slices, rootInputs, false));
            } else {
                FragmentInputs inputs = new FragmentInputs();
                feed = inputs.fragment(over(sent, slices, inputs, true));
                sources.add(new Input.Source(new BackendAddress(node.host(), node.port()), feed));
            }
            feeds.add(new Fragments.Feed(gather, node, slices, feed));
        });
        if (!sources.isEmpty()) {
            parts.add(rootInputs.read(new Input.Exchange(sources), sent));
        }
        if (parts.isEmpty()) {
            parts.add(over(sent, Map.of(), rootInputs, false));
        }
        return rows.widen(parts.size() == 1 ? parts.get(0) : LogicalUnion.create(parts, true));
    }

    private static RelNode over(
            RelNode query, Map<TabletScan, List<Slice>> slices, FragmentInputs inputs, boolean filters) {
        return Leaves.replace(
                query,
                leaf -> leaf instanceof TabletScan scan
                        ? inputs.read(scan, slices.getOrDefault(scan, List.of()), filters)
                        : leaf);
    }

    /** What each backend reads of each scan. One that has no tablet of a spread scan is left out. */
    private Map<Node, Map<TabletScan, List<Slice>>> sharesOf(Reads reads) {
        Map<Node, Map<TabletScan, List<Slice>>> shares = new TreeMap<>(Comparator.comparingLong(Node::id));
        for (TabletScan scan : reads.spread()) {
            for (Slice slice : scan.slices()) {
                slice.tablets().stream()
                        .collect(Collectors.groupingBy(tablet -> placement.readerOf(tablet.id())))
                        .forEach((node, tablets) -> shares.computeIfAbsent(node, unused -> new LinkedHashMap<>())
                                .computeIfAbsent(scan, unused -> new ArrayList<>())
                                .add(slice.withTablets(tablets)));
            }
        }
        for (Map<TabletScan, List<Slice>> share : shares.values()) {
            for (Reads.Copy copy : reads.copies()) {
                if (copy.beside().stream().anyMatch(share::containsKey)) {
                    share.put(copy.scan(), copy.scan().slices());
                }
            }
        }
        return shares;
    }
}
