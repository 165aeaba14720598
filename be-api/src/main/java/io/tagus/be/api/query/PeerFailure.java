package io.tagus.be.api.query;

import io.tagus.be.api.node.BackendAddress;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;

/**
 * Says that a fragment failed through a peer that it pulled rows from, and not through its own backend. The peer is
 * named at the start of the message, since an error crosses the network as its code and message alone.
 */
public final class PeerFailure {
    private PeerFailure() {}

    /** An error that is the query's own, such as an overflow, stays as it is. */
    public static TagusException of(BackendAddress peer, TagusException failure) {
        return failure.code() == ErrorCode.BACKEND_FAILED
                ? ErrorCode.BACKEND_FAILED.causedBy(failure, "%s%s", prefix(peer), failure.getMessage())
                : failure;
    }

    public static boolean blames(TagusException failure, BackendAddress peer) {
        return failure.getMessage().startsWith(prefix(peer));
    }

    private static String prefix(BackendAddress peer) {
        return "Reading from backend " + peer + " failed: ";
    }
}
