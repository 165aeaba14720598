package io.tagus.fe.cluster.repair;

import io.tagus.fe.cluster.allocator.model.Move;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a move has come.
 *
 * @param sourceId the backend that a copy last read from; null if there is nothing to copy
 * @param error why it failed or was cancelled; otherwise empty
 */
public record MoveStatus(
        Move move,
        State state,
        @Nullable Long sourceId,
        Progress progress,
        Instant created,
        @Nullable Instant started,
        @Nullable Instant finished,
        String error) {

    /** A move is cancelled when the catalog has changed under it, which is no fault of a backend. */
    public enum State {
        PENDING,
        RUNNING,
        FINISHED,
        FAILED,
        CANCELLED
    }

    /** The totals change as writes and compaction change the tablet. */
    public record Progress(long filesCopied, long filesTotal, long bytesCopied, long bytesTotal) {
        public static final Progress NONE = new Progress(0, 0, 0, 0);
    }

    MoveStatus startedAt(Instant now) {
        return new MoveStatus(move, State.RUNNING, sourceId, progress, created, now, null, "");
    }

    MoveStatus with(@Nullable Long source, Progress next) {
        return new MoveStatus(move, state, source, next, created, started, finished, error);
    }

    MoveStatus endedAt(Instant now, State outcome, String reason) {
        return new MoveStatus(move, outcome, sourceId, progress, created, started, now, reason);
    }
}
