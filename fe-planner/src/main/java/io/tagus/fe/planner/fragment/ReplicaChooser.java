package io.tagus.fe.planner.fragment;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.planner.fragment.Backends.State;
import io.tagus.fe.planner.fragment.Needs.Need;
import io.tagus.fe.planner.scan.Slice;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;

/**
 * Picks a replica for each tablet of a query, on as few backends as possible, and the root that yields the result.
 * The root is the one with the most to read, so that the least has to travel.
 */
public final class ReplicaChooser {
    private final Eligibility eligibility;
    private final RootRule rule;

    /** The best first. A backend's place here is its number in a {@link Cover}. */
    private final List<State> ranked;

    private final Map<Long, Integer> ranks = new HashMap<>();

    public ReplicaChooser(Backends backends, RootRule rule) {
        this.eligibility = new Eligibility(backends);
        this.rule = rule;
        this.ranked = backends.all().stream()
                .sorted(Comparator.comparingInt(State::failures)
                        .thenComparing(state -> rule.writes() && state.node().loadDisabled())
                        .thenComparing(state -> !isPreferred(state.node()))
                        .thenComparingInt(State::load))
                .toList();
        ranked.forEach(state -> ranks.put(state.node().id(), ranks.size()));
    }

    /** @throws io.tagus.common.TagusException UNAVAILABLE, with each replica's reason, if a tablet cannot be read */
    public Placement place(List<TabletScan> scans) {
        return place(scans, needsOf(scans, false));
    }

    /** Keeps to whatever the needs have granted so far. */
    Placement place(List<TabletScan> scans, Needs granted) {
        List<Need> needs = granted.all();
        Node required = rule.required();
        if (required != null) {
            eligibility.checkRoot(required, rule.writes());
            int root = rankOf(required);
            List<Need> elsewhere =
                    needs.stream().filter(need -> !need.readers().get(root)).toList();
            return assign(needs, root, cover(elsewhere));
        }
        if (scans.isEmpty() && !rule.writes()) {
            return Placement.FRONTEND;
        }
        boolean readsMount = scans.stream().anyMatch(scan -> scan.mount().isPresent());
        BitSet able = ranksOf(rule.writes() ? eligibility.forWrite() : eligibility.forQuery(readsMount));
        if (able.isEmpty()) {
            // Pruning left no tablet, or one of them would have been refused.
            return Placement.FRONTEND;
        }
        BitSet cover = cover(needs);
        int root = cover.stream()
                .filter(able::get)
                .boxed()
                .min(Comparator.<Integer>comparingLong(rank -> -bytesOn(rank, needs))
                        .thenComparing(Comparator.naturalOrder()))
                .orElse(able.nextSetBit(0));
        return assign(needs, root, cover);
    }

    Needs needsOf(List<TabletScan> scans, boolean colocates) {
        Map<Long, Need> needs = new LinkedHashMap<>();
        for (TabletScan scan : scans) {
            String table = scan.qualifiedName();
            for (Slice slice : scan.slices()) {
                for (Tablet tablet : slice.tablets()) {
                    List<State> able = eligibility.forTablet(table, slice.partition(), tablet);
                    needs.put(
                            tablet.id(),
                            new Need(List.of(tablet.id()), bytesOf(tablet), ranksOf(leastFailed(able, tablet))));
                }
            }
        }
        return new Needs(needs, colocates);
    }

    /** The root reads all that it can; the others share the rest evenly. */
    private Placement assign(Collection<Need> needs, int root, BitSet cover) {
        Map<Long, Node> readers = new HashMap<>();
        long[] assigned = new long[ranked.size()];
        for (Need need : needs) {
            int reader = need.readers().get(root)
                    ? root
                    : need.readers().stream()
                            .filter(cover::get)
                            .boxed()
                            .min(Comparator.comparingLong(rank -> assigned[rank]))
                            .orElseThrow();
            assigned[reader] += need.bytes();
            need.tabletIds().forEach(id -> readers.put(id, ranked.get(reader).node()));
        }
        return new Placement(ranked.get(root).node(), readers);
    }

    private static BitSet cover(Collection<Need> needs) {
        return Cover.smallest(needs.stream().map(Need::readers).toList());
    }

    /** A retry moves away from the backends that failed, but one that lacks a single file may still be needed. */
    private static List<State> leastFailed(List<State> states, Tablet tablet) {
        ToIntFunction<State> distrust =
                state -> state.damagedTabletIds().contains(tablet.id()) ? Integer.MAX_VALUE : state.failures();
        int least = states.stream().mapToInt(distrust).min().orElseThrow();
        List<State> kept = new ArrayList<>(states);
        kept.removeIf(state -> distrust.applyAsInt(state) > least);
        return kept;
    }

    private static long bytesOn(int rank, Collection<Need> needs) {
        return needs.stream()
                .filter(need -> need.readers().get(rank))
                .mapToLong(Need::bytes)
                .sum();
    }

    /** One more than its segments' size, so that empty tablets are spread too. */
    private static long bytesOf(Tablet tablet) {
        return 1
                + tablet.contents().segments().stream()
                        .mapToLong(segment -> segment.file().bytes())
                        .sum();
    }

    private boolean isPreferred(Node node) {
        return rule.preferredIds().contains(node.id());
    }

    private BitSet ranksOf(List<State> states) {
        BitSet set = new BitSet();
        states.forEach(state -> set.set(rankOf(state.node())));
        return set;
    }

    private int rankOf(Node node) {
        return Objects.requireNonNull(ranks.get(node.id()));
    }
}
