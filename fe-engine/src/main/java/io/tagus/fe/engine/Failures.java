package io.tagus.fe.engine;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Turns whatever a statement throws into an error for its client. */
public final class Failures {
    private static final Logger LOG = LogManager.getLogger(Failures.class);

    private Failures() {}

    /** Logs what was not written for a client, because that is a fault of the server. */
    public static TagusException forClient(Throwable failure) {
        if (failure instanceof TagusException error) {
            return error;
        }
        if (failure instanceof StackOverflowError) {
            return ErrorCode.LIMIT_EXCEEDED.error("The statement is nested too deeply. Split it into simpler ones.");
        }
        LOG.error("A statement failed unexpectedly", failure);
        if (failure instanceof OutOfMemoryError) {
            return ErrorCode.LIMIT_EXCEEDED.error(
                    "The server ran out of memory. Send smaller statements, or raise -Xmx in TAGUS_JAVA_OPTS.");
        }
        return ErrorCode.INTERNAL.error("Internal error: %s. The server's log has the details.", failure);
    }

    static void logIfInternal(Throwable failure, String queryId) {
        if (failure instanceof TagusException error && error.code().kind() == ErrorCode.Kind.INTERNAL) {
            LOG.error("Statement {} failed", queryId, error);
        }
    }
}
