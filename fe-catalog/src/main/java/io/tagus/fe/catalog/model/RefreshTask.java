package io.tagus.fe.catalog.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One refresh of a materialized view, from the moment it is asked for.
 *
 * @param tableId the view's storage
 * @param queuedTso the commit that queued it. Clients know the task by this number
 * @param run null until it starts
 * @param outcome null until it ends
 */
public record RefreshTask(
        long id,
        long tableId,
        long queuedTso,
        Trigger trigger,
        MaterializedView.Method method,
        @Nullable Run run,
        @Nullable Outcome outcome)
        implements Entity {

    /** Who asked: a REFRESH statement, or the server, for BUILD IMMEDIATE. */
    public enum Trigger {
        MANUAL,
        SYSTEM
    }

    /** Where a task stands. */
    public enum Status {
        PENDING,
        RUNNING,
        SUCCESS,
        FAILED
    }

    /** The work that a task committed. */
    public enum Work {
        NONE,
        INCREMENTAL,
        COMPLETE
    }

    /** Why a delta could not be applied. */
    public enum Reason {
        CHANGELOG_BROKEN,
        STREAM_UNSUPPORTED,
        PLAN_SIGNATURE_MISMATCH,
        INCREMENTAL_EXECUTION_FAILED
    }

    /** When a task started, and the id that its work bears on the backends. */
    public record Run(long startedAtMillis, String queryId) {}

    /**
     * How a task ended.
     *
     * @param error null if it succeeded
     */
    public record Outcome(
            long finishedAtMillis,
            Work work,
            @Nullable Reason reason,
            @Nullable String error) {}

    @Override
    public List<Long> owners() {
        return List.of(tableId);
    }

    public Status status() {
        if (outcome == null) {
            return run == null ? Status.PENDING : Status.RUNNING;
        }
        return outcome.error() == null ? Status.SUCCESS : Status.FAILED;
    }

    public RefreshTask started(Run next) {
        return new RefreshTask(id, tableId, queuedTso, trigger, method, next, outcome);
    }

    public RefreshTask ended(Outcome next) {
        return new RefreshTask(id, tableId, queuedTso, trigger, method, run, next);
    }
}
