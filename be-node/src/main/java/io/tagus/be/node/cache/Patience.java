package io.tagus.be.node.cache;

import io.tagus.be.node.duck.Futures;
import io.tagus.common.ErrorCode;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Waiting that ends when the query does.
 *
 * @param checkCancelled throws if it has
 */
public record Patience(Runnable checkCancelled) {
    private static final long CHECK_INTERVAL_MILLIS = 20;

    /** Waits for at most the given time, and says whether the wait is over. */
    @FunctionalInterface
    interface Attempt {
        boolean succeeds(long millis) throws InterruptedException;
    }

    void until(Attempt attempt) {
        try {
            do {
                checkCancelled.run();
            } while (!attempt.succeeds(CHECK_INTERVAL_MILLIS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.INTERRUPTED.causedBy(e, "Query execution was interrupted");
        }
    }

    /** The work's result, or its own exception. */
    public <T> T await(CompletableFuture<T> work) {
        CountDownLatch done = new CountDownLatch(1);
        CompletableFuture<T> watched = work.whenComplete((result, failure) -> done.countDown());
        until(millis -> done.await(millis, TimeUnit.MILLISECONDS));
        return Futures.join(watched);
    }
}
