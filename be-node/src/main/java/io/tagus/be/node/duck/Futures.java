package io.tagus.be.node.duck;

import io.tagus.common.TagusException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Waits for work that runs in the background. */
public final class Futures {
    private Futures() {}

    /** The work's result. A {@link TagusException} that it threw comes out as itself. */
    public static <T> T join(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof TagusException failure ? failure : e;
        }
    }
}
