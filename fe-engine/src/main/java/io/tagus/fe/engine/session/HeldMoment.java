package io.tagus.fe.engine.session;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Snapshot;
import org.jspecify.annotations.Nullable;

/** A moment that all statements of a session read for a while, so that a dump of many tables is consistent. It blocks no writer. */
public final class HeldMoment {
    /** What a session holds it for. */
    public enum Holder {
        TRANSACTION("a transaction WITH CONSISTENT SNAPSHOT", "COMMIT"),
        LOCK("LOCK TABLES ... READ", "UNLOCK TABLES");

        private final String cause;
        private final String end;

        Holder(String cause, String end) {
            this.cause = cause;
            this.end = end;
        }
    }

    private final Sequencer sequencer;
    private @Nullable Snapshot snapshot;
    private Holder holder = Holder.LOCK;

    HeldMoment(Sequencer sequencer) {
        this.sequencer = sequencer;
    }

    /** Holds the present moment, in place of any other. */
    public void take(Holder by) {
        release();
        snapshot = sequencer.snapshot();
        holder = by;
    }

    public void release(Holder by) {
        if (holder == by) {
            release();
        }
    }

    public void release() {
        if (snapshot != null) {
            snapshot.close();
            snapshot = null;
        }
    }

    /** A change that was worked out from an old moment could undo later ones. */
    public void refuseChange() {
        if (snapshot != null) {
            throw ErrorCode.INVALID.error("Cannot change anything under %s. Run %s first.", holder.cause, holder.end);
        }
    }

    /** What a statement reads, which the caller closes. */
    Snapshot read() {
        return snapshot == null ? sequencer.snapshot() : sequencer.share(snapshot);
    }

    /** Where the rights of a statement are looked up: a held moment does not outlast a REVOKE. */
    CatalogState rightsFor(Snapshot read) {
        return snapshot == null ? read.state() : sequencer.current();
    }
}
