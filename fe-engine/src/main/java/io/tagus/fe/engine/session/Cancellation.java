package io.tagus.fe.engine.session;

import io.tagus.common.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Whether a statement has been asked to stop, and who must hear of it. It interrupts no thread: H2 would close. */
final class Cancellation {
    private static final Logger LOG = LogManager.getLogger(Cancellation.class);

    private final List<Runnable> listeners = new ArrayList<>();
    private volatile @Nullable String reason;
    private boolean ended;

    void listen(Runnable listener) {
        synchronized (this) {
            if (reason == null) {
                listeners.add(listener);
                return;
            }
        }
        listener.run();
    }

    void cancel(String why) {
        List<Runnable> waiting;
        synchronized (this) {
            if (ended || reason != null) {
                return;
            }
            reason = why;
            waiting = List.copyOf(listeners);
        }
        for (Runnable listener : waiting) {
            try {
                listener.run();
            } catch (RuntimeException e) {
                LOG.warn("Could not cancel part of a statement", e);
            }
        }
    }

    boolean isCancelled() {
        return reason != null;
    }

    void check() {
        if (reason != null) {
            throw ErrorCode.INTERRUPTED.error("Query execution was interrupted: %s", reason);
        }
    }

    synchronized void end() {
        ended = true;
        listeners.clear();
    }
}
