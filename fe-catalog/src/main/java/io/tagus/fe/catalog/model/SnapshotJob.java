package io.tagus.fe.catalog.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One backup or restore, from the moment it is asked for.
 *
 * @param outcome null until it ends
 */
public record SnapshotJob(
        long id,
        long databaseId,
        Order order,
        long createdAtMillis,
        Stage stage,
        @Nullable Outcome outcome) implements Entity {
    /** Which way the data goes. */
    public enum Kind {
        BACKUP,
        RESTORE
    }

    /** How far a job has come. */
    public enum Stage {
        PENDING,
        COPYING,
        /** A backup is writing its manifest, and can no longer be cancelled. */
        SEALING
    }

    /**
     * What was asked for.
     *
     * @param snapshotTso the moment that the snapshot shows
     * @param objects the tables and views, as SHOW lists them
     * @param allocation that of the restored tables, if one was named
     */
    public record Order(
            Kind kind,
            long repositoryId,
            String snapshot,
            long snapshotTso,
            List<String> objects,
            @Nullable Allocation allocation,
            long timeoutSeconds) {}

    /** Files and their bytes, counted once for each copy. {@code reusedFiles} were in the repository already. */
    public record Progress(long files, long totalFiles, long bytes, long totalBytes, long reusedFiles) {
        public static final Progress NONE = new Progress(0, 0, 0, 0, 0);
    }

    /** @param error null if it succeeded */
    public record Outcome(
            long finishedAtMillis,
            Progress progress,
            @Nullable String error) {}

    @Override
    public List<Long> owners() {
        return List.of(databaseId);
    }

    public boolean isRunning() {
        return outcome == null;
    }

    public SnapshotJob at(Stage next) {
        return new SnapshotJob(id, databaseId, order, createdAtMillis, next, outcome);
    }

    public SnapshotJob ended(Outcome next) {
        return new SnapshotJob(id, databaseId, order, createdAtMillis, stage, next);
    }
}
