package io.tagus.fe.cluster;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Node;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait for other processes. Each runs on a thread of its own, so that its caller can walk away from a
 * backend that has stopped answering, without being interrupted itself.
 */
final class Calls implements AutoCloseable {
    private static final int IDLE_THREAD_SECONDS = 10;

    private record Call(CompletableFuture<?> outcome, Collection<Node> needed) {}

    private final LongFunction<Cluster.Health> health;
    private final Set<Call> waiting = ConcurrentHashMap.newKeySet();

    /** Never shut down: its threads end by themselves when idle. */
    private final ExecutorService threads = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_THREAD_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), Calls::daemon);

    private volatile boolean closed;

    Calls(LongFunction<Cluster.Health> health) {
        this.health = health;
    }

    CompletableFuture<?> start(Runnable work) {
        return CompletableFuture.runAsync(work, threads);
    }

    /** Waits for a call to a separate backend, alive or not, up to a deadline. */
    <T> T within(Duration timeout, Supplier<T> call, Supplier<TagusException> late) {
        try {
            return await(
                    new CompletableFuture<T>().orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS),
                    List.of(),
                    true,
                    call);
        } catch (CompletionException e) {
            throw e.getCause() instanceof TimeoutException ? late.get() : e;
        }
    }

    /** Waits for a call to a node for as long as all that it needs are alive. */
    <T extends @Nullable Object> T whileAlive(Node called, Collection<Node> needed, Supplier<T> call) {
        // An embedded backend works on the calling thread, and an interrupt would close its files.
        return await(new CompletableFuture<T>(), needed, !called.isEmbedded(), call);
    }

    /** Call this after the node's health shows it dead: a call that starts later then sees that for itself. */
    void failThoseNeeding(long nodeId) {
        waiting.forEach(call ->
                call.needed.stream().filter(node -> node.id() == nodeId).forEach(node -> fail(call.outcome, node)));
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public void close() {
        closed = true;
        waiting.forEach(call -> call.outcome.completeExceptionally(stopping()));
    }

    private <T extends @Nullable Object> T await(
            CompletableFuture<T> outcome, Collection<Node> needed, boolean interruptible, Supplier<T> call) {
        Call entry = new Call(outcome, needed);
        waiting.add(entry);
        Future<?> worker = null;
        try {
            if (closed) {
                throw stopping();
            }
            needed.stream().filter(node -> !health.apply(node.id()).isAlive()).forEach(node -> fail(outcome, node));
            if (!outcome.isDone()) {
                worker = threads.submit(() -> run(call, outcome));
            }
            return outcome.join();
        } catch (CompletionException e) {
            if (worker != null) {
                worker.cancel(interruptible);
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        } finally {
            waiting.remove(entry);
        }
    }

    private static <T extends @Nullable Object> void run(Supplier<T> call, CompletableFuture<T> outcome) {
        try {
            T result = call.get();
            if (!outcome.complete(result) && result instanceof AutoCloseable unwanted) {
                unwanted.close();
            }
        } catch (Exception | Error e) {
            outcome.completeExceptionally(e);
        }
    }

    private void fail(CompletableFuture<?> outcome, Node dead) {
        outcome.completeExceptionally(ErrorCode.BACKEND_FAILED.error(
                "Backend %s (%s) of resource group '%s' is not alive. %s",
                dead.id(),
                Cluster.address(dead),
                dead.group(),
                health.apply(dead.id()).error()));
    }

    private static TagusException stopping() {
        return ErrorCode.BACKEND_FAILED.error("The frontend is stopping");
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "tagus-call");
        thread.setDaemon(true);
        return thread;
    }
}
