package io.tagus.fe.cluster.snapshot;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Grant;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.catalog.model.SnapshotJob;
import io.tagus.fe.catalog.model.View;
import io.tagus.fe.catalog.property.Names;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.repair.FileBatches;
import io.tagus.fe.cluster.repair.WritePath;
import io.tagus.fe.cluster.table.TableCreator;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * RESTORE: places the tablets in a supposed catalog, has their backends fetch the files, and then adds all tables in one
 * commit. Until that commit the catalog holds nothing but the job.
 */
public record Restores(
        Sequencer sequencer,
        Cluster cluster,
        Repositories repositories,
        SnapshotJobs jobs,
        TableCreator creator,
        WritePath writePath,
        Mounter mounter,
        Clock clock) {
    /** The cluster's TSOs jump past a snapshot's, and changelogs expire by them. */
    private static final Duration MOST_AHEAD = Duration.ofHours(1);

    /** @param authorize throws if the user may not define that view */
    public record Request(
            String database,
            String snapshot,
            String repository,
            Selection selection,
            RestoreOptions options,
            Access access,
            Consumer<View> authorize) {}

    /** Returns once the job is recorded. What would refuse its commit now refuses the statement. */
    public void start(Request request) {
        CatalogState state = sequencer.current();
        Database database = state.database(request.database());
        Repository repository = Repositories.named(state, request.repository());
        Archive archive = repositories.archive(repository);
        archive.checkIs(repository);
        Manifest manifest = archive.manifest(request.snapshot());
        request.access().check(Grant.Privilege.SELECT, manifest.database());
        checkTime(manifest, request.options().timestamp());
        Restoration restoration = resolve(request, repository, manifest, database);
        CatalogState planned = sequencer.suppose(sequencer.current(), change(restoration, creator::place));
        restoration
                .views()
                .forEach(view -> request.authorize().accept((View) planned.relation(database.name(), view.name())));
        SnapshotJob.Order order = new SnapshotJob.Order(
                SnapshotJob.Kind.RESTORE,
                repository.id(),
                manifest.name(),
                manifest.tso(),
                Stream.concat(restoration.tables().stream(), restoration.views().stream())
                        .map(target -> target.name())
                        .toList(),
                request.options().allocation(),
                request.options().timeoutSeconds());
        jobs.start(
                database.id(),
                order,
                run -> repositories.turns().shared(repository, run::check, () -> run(run, archive, restoration)),
                () -> {});
    }

    private void checkTime(Manifest manifest, @Nullable String wanted) {
        if (wanted != null && !wanted.equals(manifest.timestamp())) {
            throw ErrorCode.INVALID.error(
                    "Snapshot '%s' has the backup_timestamp %s, not '%s'. Correct the property, or leave it out.",
                    manifest.name(), manifest.timestamp(), wanted);
        }
        if (Tso.millis(manifest.tso()) - clock.millis() > MOST_AHEAD.toMillis()) {
            throw ErrorCode.INVALID.error(
                    "Snapshot '%s' was made at %s UTC, more than an hour ahead of this server's clock. Correct the clock, or wait.",
                    manifest.name(), manifest.timestamp());
        }
    }

    private static Restoration resolve(Request request, Repository repository, Manifest manifest, Database database) {
        List<Restoration.Target<Manifest.SavedTable>> tables = new ArrayList<>();
        List<Restoration.Target<View>> views = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Selection.Item item :
                request.selection().choose(manifest.objects(), "snapshot '" + manifest.name() + "'")) {
            String name = Names.check("table", item.newName());
            if (!names.add(name)) {
                throw ErrorCode.INVALID.error("Duplicated alias name: two tables would be named '%s'", name);
            }
            boolean renamed = !name.equals(item.name());
            manifest.tables().stream()
                    .filter(saved -> saved.table().name().equals(item.name()))
                    .forEach(saved ->
                            tables.add(new Restoration.Target<>(saved.only(item.partitions()), name, renamed)));
            manifest.views().stream()
                    .filter(view -> view.name().equals(item.name()))
                    .forEach(view -> {
                        Selection.checkWhole(item);
                        views.add(new Restoration.Target<>(view, name, renamed));
                    });
        }
        if (names.isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "Every table of snapshot '%s' is excluded, so nothing is left to restore", manifest.name());
        }
        return new Restoration(repository, manifest, database.id(), tables, views, request.options(), request.access());
    }

    private CatalogChange change(Restoration restoration, RestoredTables.Placer placer) {
        return draft -> {
            draft.follow(restoration.manifest().tso());
            RestoredTables restored = new RestoredTables(draft, restoration, creator, placer);
            if (restoration.options().mount()) {
                mounter.mount(draft, restoration);
            } else {
                restored.putTables();
            }
            restored.putViews();
        };
    }

    private void run(JobRun run, Archive archive, Restoration restoration) {
        Manifest manifest = restoration.manifest();
        // A drop may have had its turn since the statement read the manifest.
        if (archive.manifest(manifest.name()).tso() != manifest.tso()) {
            throw ErrorCode.CONFLICT.error(
                    "Snapshot '%s' was replaced before the restore began. Run it again.", manifest.name());
        }
        CatalogChange placing = change(restoration, creator::place);
        if (restoration.options().mount()) {
            run.finish(placing);
            return;
        }
        CatalogState planned = sequencer.suppose(sequencer.current(), placing);
        Downloads downloads = new Downloads(planned, restoration);
        Map<Node, List<Contents.File>> files = downloads.filesByNode();
        Map<Long, List<String>> ids = new HashMap<>();
        files.forEach((node, own) ->
                ids.put(node.id(), own.stream().map(Contents.File::id).toList()));
        writePath.sparing(ids, () -> {
            run.startCopying(files.values().stream().flatMap(List::stream).toList(), 0);
            run.inParallel(files.keySet().stream()
                    .<Runnable>map(
                            node -> () -> fetch(run, archive.location(), node, Objects.requireNonNull(files.get(node))))
                    .toList());
            run.finish(change(restoration, downloads));
        });
    }

    private void fetch(JobRun run, RepositoryLocation location, Node node, List<Contents.File> files) {
        for (List<DataFile> batch : FileBatches.of(files)) {
            run.check();
            cluster.backend(node).restore(location, batch);
            run.copied(batch);
        }
    }
}
