package io.tagus.benchmark.allocator;

import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Puts a layout through each change on an allocator. */
record AllocatorBenchmark(int runs) {
    /** A first run that takes longer than this is not repeated: warming up makes no odds to it. */
    private static final double LONG_RUN_MILLIS = 10_000;

    /** What happens to a layout that is at rest. */
    enum Change {
        NOTHING,
        ADD_NODE,
        LOSE_NODE,
        ASSIGN_ALL;

        /** The layout to settle. It has the given number of nodes, before a loss or after an addition. */
        Shape of(IntFunction<Shape> atRest, int nodes) {
            return switch (this) {
                case NOTHING -> atRest.apply(nodes);
                case ADD_NODE -> atRest.apply(nodes - 1).withAnotherNode();
                case LOSE_NODE -> atRest.apply(nodes).withoutLastNode();
                case ASSIGN_ALL -> atRest.apply(nodes).unassigned();
            };
        }
    }

    /** @param fewest the fewest copies that would have given the same spread */
    record Score(double millis, long copies, long fewest, int spread, boolean finished) {}

    /** The median time of the runs after a first one, which warms up. */
    Score measure(Shape shape, Contender contender) {
        Contender.Outcome first = contender.settle(shape);
        if (first.finished() && !first.rest().isWhole()) {
            throw new IllegalStateException(contender.getClass().getSimpleName() + " left a tablet short");
        }
        double millis = first.nanos() / 1e6;
        if (millis < LONG_RUN_MILLIS) {
            millis = IntStream.range(0, runs)
                    .mapToDouble(run -> contender.settle(shape).nanos() / 1e6)
                    .sorted()
                    .toArray()[runs / 2];
        }
        int spread = first.rest().spread();
        return new Score(millis, first.copies(), shape.fewestCopies(spread), spread, first.finished());
    }
}
