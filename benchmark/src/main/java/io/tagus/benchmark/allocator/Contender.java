package io.tagus.benchmark.allocator;

/** An allocator under measurement. */
interface Contender {
    /** @param nanos the time spent planning, without that of building the input or applying the moves */
    record Outcome(long nanos, long copies, Shape rest) {}

    /** Plans rounds with no throttle, and completes their moves, until one plans nothing. */
    Outcome settle(Shape shape);
}
