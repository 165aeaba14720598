package io.tagus.benchmark.allocator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Puts a layout through each change on both allocators, in turns. */
record AllocatorBenchmark(int runs) {
    /** What happens to an even layout. */
    enum Change {
        NOTHING,
        ADD_NODE,
        LOSE_NODE,
        ASSIGN_ALL;

        /** The layout to settle. It has the given number of nodes, before a loss or after an addition. */
        Shape of(int replicas, int nodes) {
            return switch (this) {
                case NOTHING -> Shape.even(replicas, nodes);
                case ADD_NODE -> Shape.even(replicas, nodes - 1).withAnotherNode();
                case LOSE_NODE -> Shape.even(replicas, nodes).withoutLastNode();
                case ASSIGN_ALL -> Shape.even(replicas, nodes).unassigned();
            };
        }
    }

    /** @param fewest the fewest copies that would have given the same spread */
    record Score(double millis, long copies, long fewest, int spread) {}

    /** One score for each contender: the median time of the runs after a first one, which warms up. */
    List<Score> measure(Shape shape, List<Contender> contenders) {
        double[][] millis = new double[contenders.size()][runs];
        List<Score> scores = new ArrayList<>();
        for (int run = -1; run < runs; run++) {
            for (int i = 0; i < contenders.size(); i++) {
                Contender.Outcome outcome = contenders.get(i).settle(shape);
                if (!outcome.rest().isWhole()) {
                    throw new IllegalStateException(
                            contenders.get(i).getClass().getSimpleName() + " left a tablet short");
                }
                millis[i][Math.max(0, run)] = outcome.nanos() / 1e6;
                if (run == runs - 1) {
                    Arrays.sort(millis[i]);
                    int spread = outcome.rest().spread();
                    scores.add(new Score(millis[i][runs / 2], outcome.copies(), shape.fewestCopies(spread), spread));
                }
            }
        }
        return scores;
    }
}
