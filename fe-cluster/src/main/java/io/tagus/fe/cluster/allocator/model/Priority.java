package io.tagus.fe.cluster.allocator.model;

/** How soon a tablet is worked on, the most urgent first. */
public enum Priority {
    VERY_HIGH,
    HIGH,
    NORMAL,
    LOW;

    /** How many times {@code tablet_repair_delay_factor_second} a dead node is waited for. */
    public int delays() {
        return switch (this) {
            case VERY_HIGH -> 0;
            case HIGH -> 1;
            case NORMAL -> 2;
            case LOW -> 3;
        };
    }
}
