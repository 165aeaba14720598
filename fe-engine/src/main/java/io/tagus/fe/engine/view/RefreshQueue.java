package io.tagus.fe.engine.view;

import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.RefreshTask;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Runs the tasks that are queued in the catalog: those of one view in order and one at a time, views side by side. */
public final class RefreshQueue {
    private final Sequencer sequencer;
    private final Executor executor;
    private final Consumer<RefreshTask> runner;
    /** By view, the run that was submitted last. */
    private final Map<Long, CompletableFuture<Void>> tails = new HashMap<>();

    public RefreshQueue(Sequencer sequencer, Executor executor, Consumer<RefreshTask> runner) {
        this.sequencer = sequencer;
        this.executor = executor;
        this.runner = runner;
    }

    /** Has a committed task run, and then calls {@code onEnd}. The task itself records how it ended. */
    public synchronized void submit(RefreshTask task, Runnable onEnd) {
        tails.values().removeIf(CompletableFuture::isDone);
        CompletableFuture<Void> run = tails.getOrDefault(task.tableId(), CompletableFuture.completedFuture(null))
                .thenRunAsync(() -> runThrough(task), executor)
                // The server is stopping, and its next start marks the task.
                .exceptionally(rejected -> null)
                .thenRun(onEnd);
        tails.put(task.tableId(), run);
    }

    /** Two sessions may submit their tasks in another order than they committed them. */
    private void runThrough(RefreshTask last) {
        sequencer.current().ownedBy(last.tableId(), RefreshTask.class).stream()
                .filter(task -> task.id() <= last.id() && task.status() == RefreshTask.Status.PENDING)
                .forEach(runner);
    }
}
