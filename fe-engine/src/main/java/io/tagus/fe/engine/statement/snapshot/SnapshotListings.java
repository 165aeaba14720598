package io.tagus.fe.engine.statement.snapshot;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.catalog.model.SnapshotJob;
import io.tagus.fe.cluster.snapshot.Manifest;
import io.tagus.fe.cluster.snapshot.Repositories;
import io.tagus.fe.cluster.snapshot.SnapshotJobs;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.statement.show.Report;
import io.tagus.fe.parser.statement.Show;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** SHOW REPOSITORIES, SNAPSHOT, BACKUP and RESTORE. */
public record SnapshotListings(Repositories repositories, SnapshotJobs jobs) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    public Report repositories(Show show, Execution execution) {
        execution.access().check(Grant.Privilege.ADMIN);
        Report report =
                Report.of("RepoId", "RepoName", "CreateTime", "IsReadOnly", "Location", "Broker", "Type", "ErrMsg");
        for (Repository repository : execution.state().ownedBy(Entity.ROOT, Repository.class)) {
            report.add(
                    repository.id(),
                    repository.name(),
                    time(repository.createdAtMillis(), execution),
                    Boolean.toString(repository.readOnly()),
                    repository.location(),
                    "-",
                    repository.type().name(),
                    repositories.fault(repository).orElse(null));
        }
        return report.likeOn(1, true);
    }

    /** A user sees the snapshots of the databases that they may read. A filter on the timestamp adds the details. */
    public Report snapshots(Show show, Execution execution) {
        boolean detailed = namesTimestamp(show.filter().where());
        Report report = detailed
                ? Report.of("Snapshot", "Timestamp", "Database", "Details", "Status")
                : Report.of("Snapshot", "Timestamp", "Status");
        for (Repositories.Listed listed : repositories.snapshots(
                Repositories.named(execution.state(), show.object().name()))) {
            Manifest manifest = listed.manifest();
            if (!execution.access().has(Grant.Privilege.SELECT, manifest == null ? null : manifest.database(), null)) {
                continue;
            }
            if (!detailed) {
                report.add(
                        listed.name(),
                        manifest == null ? null : manifest.timestamp(),
                        manifest == null ? "ERROR: " + listed.error() : "OK");
            } else if (manifest != null) {
                report.add(listed.name(), manifest.timestamp(), manifest.database(), manifest.details(), "OK");
            }
        }
        return report.likeOn(0, true);
    }

    public Report backups(Show show, Execution execution) {
        Report report = Report.of(
                "JobId",
                "SnapshotName",
                "DbName",
                "State",
                "BackupObjs",
                "CreateTime",
                "SnapshotFinishedTime",
                "UploadFinishedTime",
                "FinishedTime",
                "UnfinishedTasks",
                "Progress",
                "TaskErrMsg",
                "Status",
                "Timeout");
        String database = execution.database(show.database());
        for (SnapshotJob job : jobsOf(database, SnapshotJob.Kind.BACKUP, execution)) {
            String created = time(job.createdAtMillis(), execution);
            List<@Nullable Object> row = new ArrayList<>(List.of(
                    job.id(),
                    job.order().snapshot(),
                    database,
                    state(job),
                    job.order().objects().toString(),
                    created,
                    created));
            report.add(withEnd(row, job, execution));
        }
        return report.likeOn(1, true);
    }

    public Report restores(Show show, Execution execution) {
        Report report = Report.of(
                "JobId",
                "Label",
                "Timestamp",
                "DbName",
                "State",
                "AllowLoad",
                "ReplicationNum",
                "ReplicaAllocation",
                "RestoreObjs",
                "CreateTime",
                "MetaPreparedTime",
                "SnapshotFinishedTime",
                "DownloadFinishedTime",
                "FinishedTime",
                "UnfinishedTasks",
                "Progress",
                "TaskErrMsg",
                "Status",
                "Timeout");
        String database = execution.database(show.database());
        for (SnapshotJob job : jobsOf(database, SnapshotJob.Kind.RESTORE, execution)) {
            SnapshotJob.Order order = job.order();
            Allocation allocation = order.allocation();
            String created = time(job.createdAtMillis(), execution);
            List<@Nullable Object> row = new ArrayList<>(List.of(
                    job.id(), order.snapshot(), Manifest.timestamp(order.snapshotTso()), database, state(job), "true"));
            row.add(allocation == null ? null : allocation.total());
            row.add(allocation == null ? null : allocation.toString());
            row.addAll(List.of(order.objects().toString(), created, created, created));
            report.add(withEnd(row, job, execution));
        }
        return report.likeOn(1, true);
    }

    /** Adds the columns that both kinds of job end with. */
    private @Nullable Object[] withEnd(List<@Nullable Object> row, SnapshotJob job, Execution execution) {
        SnapshotJob.Outcome outcome = job.outcome();
        SnapshotJob.Progress progress = jobs.progress(job);
        String error = outcome == null ? null : outcome.error();
        String ended = outcome == null ? null : time(outcome.finishedAtMillis(), execution);
        row.add(error == null ? ended : null);
        row.add(ended);
        row.add(outcome == null ? progress.totalFiles() - progress.files() + " files" : "");
        row.add("%s/%s files, %s/%s bytes%s"
                .formatted(
                        progress.files(),
                        progress.totalFiles(),
                        progress.bytes(),
                        progress.totalBytes(),
                        progress.reusedFiles() == 0
                                ? ""
                                : "; " + progress.reusedFiles() + " files were there already"));
        row.add(error == null ? "" : error);
        row.add(error == null ? "[OK]" : "[ERROR] " + error);
        row.add(job.order().timeoutSeconds());
        return row.toArray();
    }

    private static List<SnapshotJob> jobsOf(String database, SnapshotJob.Kind kind, Execution execution) {
        execution.access().check(Grant.Privilege.LOAD, database);
        return execution.state().ownedBy(execution.state().database(database).id(), SnapshotJob.class).stream()
                .filter(job -> job.order().kind() == kind)
                .toList();
    }

    private static String state(SnapshotJob job) {
        if (job.outcome() != null) {
            return job.outcome().error() == null ? "FINISHED" : "CANCELLED";
        }
        return switch (job.stage()) {
            case PENDING -> "PENDING";
            case COPYING -> job.order().kind() == SnapshotJob.Kind.BACKUP ? "UPLOADING" : "DOWNLOADING";
            case SEALING -> "UPLOAD_INFO";
        };
    }

    private static boolean namesTimestamp(@Nullable SqlNode condition) {
        if (condition instanceof SqlIdentifier column) {
            return column.isSimple() && column.getSimple().equalsIgnoreCase("Timestamp");
        }
        return condition instanceof SqlCall call
                && call.getOperandList().stream().anyMatch(SnapshotListings::namesTimestamp);
    }

    static String time(long millis, Execution execution) {
        return TIME.format(Instant.ofEpochMilli(millis).atZone(execution.timeZone()));
    }
}
