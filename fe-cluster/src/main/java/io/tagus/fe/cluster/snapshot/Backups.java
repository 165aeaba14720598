package io.tagus.fe.cluster.snapshot;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.repository.ObjectKeys;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Snapshot;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.catalog.model.SnapshotJob;
import io.tagus.fe.catalog.property.PropertyValues;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.repair.FileBatches;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/** BACKUP: pins one catalog value, has backends copy the files that the repository lacks, and then writes the manifest. */
public record Backups(Sequencer sequencer, Cluster cluster, Repositories repositories, SnapshotJobs jobs) {
    /** @param access whose groups' replicas are read */
    public record Request(
            String database,
            String snapshot,
            String repository,
            Selection selection,
            Map<String, String> properties,
            Access access) {}

    /** Returns once the job is recorded. The snapshot shows the catalog as it was during this call. */
    public void start(Request request, Consumer<String> warn) {
        Options options = Options.of(request.properties());
        Repository repository = Repositories.named(sequencer.current(), request.repository());
        Archive archive = repositories.archive(repository);
        archive.checkWritable(repository);
        archive.checkFree(Archive.checkName(request.snapshot()));
        Snapshot pin = sequencer.snapshot();
        BackupPlan plan;
        try {
            plan = BackupPlan.of(pin, request, warn);
        } catch (RuntimeException e) {
            pin.close();
            throw e;
        }
        SnapshotJob.Order order = new SnapshotJob.Order(
                SnapshotJob.Kind.BACKUP,
                repository.id(),
                request.snapshot(),
                pin.now(),
                plan.manifest().objects(),
                null,
                options.timeoutSeconds());
        jobs.start(
                plan.databaseId(),
                order,
                run -> repositories
                        .turns()
                        .shared(repository, run::check, () -> run(run, repository, plan, options.recopy())),
                pin::close);
    }

    private record Options(long timeoutSeconds, boolean recopy) {
        static Options of(Map<String, String> given) {
            Map<String, String> properties = new TreeMap<>(given);
            String type = Objects.requireNonNullElse(properties.remove("type"), "full");
            if (!List.of("full", "incremental").contains(type.toLowerCase(Locale.ROOT))) {
                throw ErrorCode.INVALID.error("Property type must be full or incremental, not '%s'", type);
            }
            long timeout = RestoreOptions.takeTimeout(properties);
            boolean recopy = PropertyValues.takeFlag(properties, "recopy");
            PropertyValues.refuseUnknown(properties.keySet(), "BACKUP takes timeout, recopy and type.");
            return new Options(timeout, recopy);
        }
    }

    private void run(JobRun run, Repository repository, BackupPlan plan, boolean recopy) {
        Archive archive = repositories.archive(repository);
        Manifest manifest = plan.manifest();
        // A restored table shares files with its original.
        List<Contents.File> files = manifest.files().distinct().toList();
        List<Contents.File> lacking = recopy ? files : archive.lacking(files);
        run.startCopying(lacking, files.size() - lacking.size());
        run.inParallel(plan.share(lacking, cluster::isAlive).stream()
                .<Runnable>map(lane -> () -> lane.forEach(part -> copy(run, archive.location(), part)))
                .toList());
        List<Contents.File> absent = archive.lacking(files);
        if (!absent.isEmpty()) {
            throw ErrorCode.REPOSITORY.error(
                    "Object '%s' is not in repository '%s' after it was copied. Every backend must see the same "
                            + "folder under repository_root, and nothing else may change it.",
                    ObjectKeys.data(absent.get(0).id()), repository.name());
        }
        archive.checkWritable(repository);
        run.reach(SnapshotJob.Stage.SEALING);
        archive.seal(manifest);
        run.finish(draft -> {});
    }

    private void copy(JobRun run, RepositoryLocation location, BackupPlan.Part part) {
        for (List<DataFile> batch : FileBatches.of(part.files())) {
            copyFromAny(run, location, part.sources(), batch);
            run.copied(batch);
        }
    }

    /** Replicas can be damaged in different files, so when none gives the whole batch, each file is sought alone. */
    private void copyFromAny(JobRun run, RepositoryLocation location, List<Node> sources, List<DataFile> batch) {
        List<TagusException> failures = new ArrayList<>();
        for (Node source : sources) {
            run.check();
            try {
                cluster.backend(source).backUp(location, batch);
                return;
            } catch (TagusException e) {
                if (e.code() != ErrorCode.BACKEND_FAILED) {
                    throw e;
                }
                failures.add(e);
            }
        }
        if (batch.size() == 1) {
            throw failures.get(0);
        }
        batch.forEach(file -> copyFromAny(run, location, sources, List.of(file)));
    }
}
