package io.tagus.fe.engine.write;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Works on a few items at a time. The limit is for each call, so a write that waits for a slow backend holds up no other.
 *
 * @param count how many at most, the caller's own thread included
 */
record Lanes(Executor threads, int count) {
    /** The results, in the items' order. A failure stops the items not yet begun, and is thrown once the rest have ended. */
    <T, R> List<R> map(List<T> items, Function<T, R> work) {
        AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
        AtomicInteger next = new AtomicInteger();
        Runnable lane = () -> {
            try {
                for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
                    results.set(i, work.apply(items.get(i)));
                }
            } finally {
                next.set(items.size());
            }
        };
        List<CompletableFuture<Void>> lanes = new ArrayList<>();
        for (int i = 1; i < Math.min(count, items.size()); i++) {
            lanes.add(CompletableFuture.runAsync(lane, this::startOrRun));
        }
        lanes.add(CompletableFuture.runAsync(lane, Runnable::run));
        try {
            CompletableFuture.allOf(lanes.toArray(CompletableFuture<?>[]::new)).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
        return IntStream.range(0, items.size()).mapToObj(results::get).toList();
    }

    /** A server that is stopping starts no more threads. */
    private void startOrRun(Runnable lane) {
        try {
            threads.execute(lane);
        } catch (RejectedExecutionException e) {
            lane.run();
        }
    }
}
