package io.tagus.fe.cluster.allocator.model;

/** How a tablet stands to its allocation. A tablet is in the first state that fits. */
public enum Health {
    UNRECOVERABLE("no live replica is complete"),
    VERSION_INCOMPLETE("a replica lacks files"),
    COLOCATE_MISMATCH("a backend of its bucket has no replica"),
    COLOCATE_REDUNDANT("a replica is not on a backend of its bucket"),
    FORCE_REDUNDANT("a replica is bad, and no other backend is free"),
    REPLICA_MISSING("it has too few live replicas"),
    REPLICA_RELOCATING("a replica has to leave its backend"),
    REPLICA_MISSING_FOR_TAG("a group has too few replicas"),
    REDUNDANT("it has more replicas than its allocation needs"),
    HEALTHY("it matches its allocation");

    private final String reason;

    Health(String reason) {
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
