package io.tagus.benchmark.allocator;

/** An allocator under measurement. */
interface Contender {
    /**
     * @param nanos the time spent planning, without that of building the input or applying the moves
     * @param finished false if it was stopped for taking too long
     */
    record Outcome(long nanos, long copies, Shape rest, boolean finished) {}

    /** Plans rounds with no throttle, and completes their moves, until one plans nothing. */
    Outcome settle(Shape shape);
}
