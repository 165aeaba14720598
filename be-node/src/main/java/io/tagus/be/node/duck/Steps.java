package io.tagus.be.node.duck;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Works on several files at once, for a task that would otherwise wait for a repository with each in turn. */
public record Steps(Executor background) {
    private static final int FILES_AT_ONCE = 8;

    /** Runs the step for 0 up to {@code count}, several at once, until one says no or fails. None runs on afterwards. */
    public boolean forAll(int count, IntPredicate step) {
        AtomicInteger next = new AtomicInteger();
        AtomicInteger passed = new AtomicInteger();
        Runnable worker = () -> {
            try {
                for (int i = next.getAndIncrement(); i < count && step.test(i); i = next.getAndIncrement()) {
                    passed.incrementAndGet();
                }
            } finally {
                next.set(count);
            }
        };
        Futures.join(CompletableFuture.allOf(IntStream.range(0, Math.min(count, FILES_AT_ONCE))
                .mapToObj(i -> CompletableFuture.runAsync(worker, count == 1 ? Runnable::run : background))
                .toArray(CompletableFuture<?>[]::new)));
        return passed.get() == count;
    }
}
