package io.tagus.fe.cluster.snapshot;

import io.tagus.be.api.file.DataFile;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.SnapshotJob;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A backup or restore while it runs: whether it may go on, and how far it is. */
final class JobRun {
    private final SnapshotJob job;
    private final Sequencer sequencer;
    private final Executor threads;
    private final Clock clock;
    private final BooleanSupplier stopping;
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    private volatile SnapshotJob.Progress progress = SnapshotJob.Progress.NONE;

    JobRun(SnapshotJob job, Sequencer sequencer, Executor threads, Clock clock, BooleanSupplier stopping) {
        this.job = job;
        this.sequencer = sequencer;
        this.threads = threads;
        this.clock = clock;
        this.stopping = stopping;
    }

    long id() {
        return job.id();
    }

    SnapshotJob.Progress progress() {
        return progress;
    }

    /** Throws if the job is to stop. */
    void check() {
        running(sequencer.current());
        RuntimeException failed = failure.get();
        if (failed != null) {
            throw failed;
        }
        if (stopping.getAsBoolean()) {
            throw ErrorCode.INTERRUPTED.error("%s", SnapshotJobs.STOPPED);
        }
        if ((clock.millis() - job.createdAtMillis()) / 1000 >= job.order().timeoutSeconds()) {
            throw ErrorCode.INTERRUPTED.error(
                    "The job ran longer than its timeout of %s s. Run it again with a longer one.",
                    job.order().timeoutSeconds());
        }
    }

    void startCopying(List<Contents.File> files, long reusedFiles) {
        progress = new SnapshotJob.Progress(
                0,
                files.size(),
                0,
                files.stream().mapToLong(Contents.File::bytes).sum(),
                reusedFiles);
        reach(SnapshotJob.Stage.COPYING);
    }

    synchronized void copied(List<DataFile> files) {
        SnapshotJob.Progress last = progress;
        progress = new SnapshotJob.Progress(
                last.files() + files.size(),
                last.totalFiles(),
                last.bytes() + files.stream().mapToLong(DataFile::bytes).sum(),
                last.totalBytes(),
                last.reusedFiles());
    }

    /** Runs each piece on a thread of its own, and waits for all. One that fails stops the others at their next check. */
    void inParallel(List<Runnable> pieces) {
        pieces.stream()
                .map(piece -> CompletableFuture.runAsync(() -> runPiece(piece), threads))
                .toList()
                .forEach(CompletableFuture::join);
        check();
    }

    private void runPiece(Runnable piece) {
        try {
            piece.run();
        } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
        }
    }

    void reach(SnapshotJob.Stage stage) {
        sequencer.commit(draft -> draft.put(running(draft.state()).at(stage)));
    }

    /** One commit holds the job's result and its end, so a CANCEL comes before both or after both. */
    void finish(CatalogChange result) {
        sequencer.commit(draft -> {
            SnapshotJob current = running(draft.state());
            result.applyTo(draft);
            draft.put(current.ended(new SnapshotJob.Outcome(Tso.millis(draft.tso()), progress, null)));
        });
    }

    private SnapshotJob running(CatalogState state) {
        return state.find(SnapshotJob.class, job.id())
                .filter(SnapshotJob::isRunning)
                .orElseThrow(() -> ErrorCode.INTERRUPTED.error("The job was cancelled, or its database dropped"));
    }
}
