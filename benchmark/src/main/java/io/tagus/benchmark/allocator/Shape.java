package io.tagus.benchmark.allocator;

import java.util.Arrays;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A layout that either allocator can read.
 *
 * @param nodes how many; they are numbered from 0
 * @param holders the nodes of each tablet's replicas. A table is a run of {@link #TABLETS_PER_TABLE}
 */
record Shape(int nodes, List<List<Integer>> holders) {
    static final int TABLETS_PER_TABLE = 50;
    static final int COPIES = 2;

    /** Replicas dealt to the nodes in turn, which is even for the nodes and for each table. */
    static Shape even(int replicas, int nodes) {
        return new Shape(
                nodes,
                IntStream.range(0, replicas / COPIES)
                        .mapToObj(tablet -> IntStream.range(0, COPIES)
                                .mapToObj(copy -> (tablet * COPIES + copy) % nodes)
                                .toList())
                        .toList());
    }

    Shape withAnotherNode() {
        return new Shape(nodes + 1, holders);
    }

    Shape withoutLastNode() {
        return new Shape(
                nodes - 1,
                holders.stream()
                        .map(held ->
                                held.stream().filter(node -> node < nodes - 1).toList())
                        .toList());
    }

    Shape unassigned() {
        return new Shape(nodes, Collections.nCopies(holders.size(), List.of()));
    }

    boolean isWhole() {
        return holders.stream().allMatch(held -> Set.copyOf(held).size() == COPIES && held.size() == COPIES);
    }

    /** How many more replicas the fullest node has than the emptiest. */
    int spread() {
        IntSummaryStatistics counts = Arrays.stream(counts()).summaryStatistics();
        return counts.getMax() - counts.getMin();
    }

    /** The fewest copies after which every tablet is whole and the spread is no more than the given one. */
    long fewestCopies(int spread) {
        int[] counts = counts();
        long total = (long) holders.size() * COPIES;
        long missing = total - Arrays.stream(counts).sum();
        long fewest = Long.MAX_VALUE;
        for (long least = total / nodes; (least + spread) * nodes >= total; least--) {
            long under = 0;
            long over = 0;
            for (int count : counts) {
                under += Math.max(0, least - count);
                over += Math.max(0, count - least - spread);
            }
            fewest = Math.min(fewest, Math.max(under, missing + over));
        }
        return fewest;
    }

    private int[] counts() {
        int[] counts = new int[nodes];
        holders.forEach(held -> held.forEach(node -> counts[node]++));
        return counts;
    }
}
