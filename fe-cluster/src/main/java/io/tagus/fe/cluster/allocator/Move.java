package io.tagus.fe.cluster.allocator;

/** One step that brings a tablet closer to its allocation. */
public record Move(Action action, long tabletId, long backendId, Cause cause) {
    /** What happens to the tablet's replica on the backend. */
    public enum Action {
        /** It is added if there is none, and gets the files that it lacks. */
        COPY,
        DROP
    }

    /** Why, the most urgent first. */
    public enum Cause {
        VERSION_INCOMPLETE("a replica lacks files"),
        REDUNDANT("the allocation does not need the replica"),
        REPLICA_MISSING("the tablet has too few live replicas"),
        REPLICA_MISSING_FOR_TAG("a group has too few replicas"),
        REPLICA_RELOCATING("a replica is on a backend that is being decommissioned");

        private final String reason;

        Cause(String reason) {
            this.reason = reason;
        }

        public String reason() {
            return reason;
        }
    }
}
