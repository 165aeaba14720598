package io.tagus.fe.cluster.allocator.model;

import org.jspecify.annotations.Nullable;

/**
 * One step that brings a tablet closer to its allocation, or a group closer to balance.
 *
 * @param sourceId the backend to copy from; null for a drop, or if there is nothing to copy
 * @param replaces the backend whose replica is dropped once the copy is complete
 * @param cause the tablet's state, which is HEALTHY if the move is for balance
 */
public record Move(
        Action action,
        long tabletId,
        long backendId,
        @Nullable Long sourceId,
        @Nullable Long replaces,
        Health cause,
        Priority priority,
        String reason) {
    /** What happens to the tablet's replica on the backend. */
    public enum Action {
        /** It is added if there is none, and gets the files that it lacks or that are damaged. */
        COPY,
        DROP
    }

    public boolean isBalance() {
        return cause == Health.HEALTHY;
    }
}
