package io.tagus.be.api;

import io.tagus.be.api.query.BatchStream;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Profile;
import io.tagus.common.ErrorCode;

/** Runs query fragments. Every failure is a {@link io.tagus.common.TagusException}. */
public interface FragmentRunner {
    /** Starts a fragment. Rows are produced as the caller pulls them, so a slow reader holds bounded memory. */
    BatchStream execute(String queryId, Fragment fragment);

    /** Interrupts all work under the id, here and on the peers that feed it, and any that starts soon after. */
    void cancel(String queryId);

    /** Runs a fragment to its end, drops its rows, and tells what its operators did. */
    default Profile profile(String queryId, Fragment fragment) {
        throw ErrorCode.UNSUPPORTED.error("EXPLAIN ANALYZE is not supported by this runner");
    }
}
