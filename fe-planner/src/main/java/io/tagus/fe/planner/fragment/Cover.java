package io.tagus.fe.planner.fragment;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds the fewest backends among which every tablet has a replica. Backends are numbered from the best, and a tablet
 * is the set of those that can read it. The search is exact up to a budget, and keeps a greedy answer beyond it.
 */
final class Cover {
    private static final int MOST_STEPS = 2_000;

    private int steps;

    private Cover() {}

    /** @param tablets none of them empty */
    static BitSet smallest(Collection<BitSet> tablets) {
        List<BitSet> distinct = tablets.stream()
                .distinct()
                .sorted(Comparator.comparingInt(BitSet::cardinality))
                .toList();
        BitSet best = greedy(distinct);
        Cover search = new Cover();
        // Greedy finds a cover of one whenever there is one.
        while (best.cardinality() > 2) {
            Optional<BitSet> smaller = search.within(best.cardinality() - 1, distinct);
            if (smaller.isEmpty()) {
                break;
            }
            best = smaller.get();
        }
        return best;
    }

    private static BitSet greedy(List<BitSet> tablets) {
        BitSet chosen = new BitSet();
        List<BitSet> uncovered = tablets;
        while (!uncovered.isEmpty()) {
            int[] counts =
                    new int[uncovered.stream().mapToInt(BitSet::length).max().orElseThrow()];
            uncovered.forEach(tablet -> tablet.stream().forEach(backend -> counts[backend]++));
            int widest = 0;
            for (int backend = 1; backend < counts.length; backend++) {
                widest = counts[backend] > counts[widest] ? backend : widest;
            }
            chosen.set(widest);
            uncovered = notOn(widest, uncovered);
        }
        return chosen;
    }

    /** Tries each replica of the tablet with the fewest, since any cover holds one of them. */
    private Optional<BitSet> within(int size, List<BitSet> uncovered) {
        if (uncovered.isEmpty()) {
            return Optional.of(new BitSet());
        }
        if (size == 0 || ++steps > MOST_STEPS) {
            return Optional.empty();
        }
        for (int backend : uncovered.get(0).stream().toArray()) {
            Optional<BitSet> rest = within(size - 1, notOn(backend, uncovered));
            if (rest.isPresent()) {
                rest.get().set(backend);
                return rest;
            }
        }
        return Optional.empty();
    }

    private static List<BitSet> notOn(int backend, List<BitSet> tablets) {
        List<BitSet> rest = new ArrayList<>(tablets);
        rest.removeIf(tablet -> tablet.get(backend));
        return rest;
    }
}
