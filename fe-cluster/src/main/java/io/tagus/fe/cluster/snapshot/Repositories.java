package io.tagus.fe.cluster.snapshot;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.change.Mounts;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.catalog.model.SnapshotJob;
import io.tagus.fe.catalog.property.Names;
import io.tagus.fe.catalog.property.PropertyValues;
import io.tagus.fe.cluster.Cluster;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Adds and drops repositories, and lists and drops their snapshots. */
public final class Repositories {
    private static final String TAKE_OVER = "take_over";

    private final Sequencer sequencer;
    private final Cluster cluster;
    private final Locations locations;
    private final RandomGenerator random;
    private final RepositoryTurns turns = new RepositoryTurns();

    /** A snapshot in a listing: its manifest, or else why that cannot be read. */
    public record Listed(
            String name,
            @Nullable Manifest manifest,
            @Nullable String error) {}

    public Repositories(Sequencer sequencer, Cluster cluster, Locations locations, RandomGenerator random) {
        this.sequencer = sequencer;
        this.cluster = cluster;
        this.locations = locations;
        this.random = random;
    }

    public static Repository named(CatalogState state, String name) {
        return state.find(Repository.class, Repository.nameKey(name))
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "Repository '%s' does not exist. SHOW REPOSITORIES lists those that do.", name));
    }

    /** Reaches the place, and makes it a repository that this cluster writes if it is none yet. */
    public void create(
            String name, Repository.Type type, String location, Map<String, String> given, boolean readOnly) {
        checkNameFree(sequencer.current(), Names.check("repository", name));
        Map<String, String> properties = new TreeMap<>(given);
        boolean takeOver = PropertyValues.takeFlag(properties, TAKE_OVER);
        if (takeOver && readOnly) {
            throw ErrorCode.INVALID.error("A READ ONLY repository is not written. Leave out %s.", TAKE_OVER);
        }
        Archive archive = new Archive(locations.locate(name, type, location, properties), sequencer, cluster);
        String clusterId = cluster.authority().clusterId();
        if (!readOnly && archive.marker().isEmpty()) {
            archive.checkIsNoStorage();
            archive.writeMarker(new Archive.Marker(HexFormat.of().toHexDigits(random.nextLong()), clusterId), false);
        }
        String identity = archive.marker()
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "There is no repository at \"%s\" for '%s' to read. Check the location.", location, name))
                .identity();
        if (takeOver) {
            checkPlaceFree(sequencer.current(), identity);
            archive.writeMarker(new Archive.Marker(identity, clusterId), true);
        }
        sequencer.commit(draft -> {
            checkNameFree(draft.state(), name);
            checkPlaceFree(draft.state(), identity);
            draft.put(new Repository(
                    draft.newId(), name, type, location, properties, readOnly, identity, Tso.millis(draft.tso())));
        });
    }

    /** Forgets a repository, and leaves its files. */
    public void drop(String name) {
        sequencer.commit(draft -> {
            Repository repository = named(draft.state(), name);
            Mounts.checkRepositoryUnused(draft.state(), repository.id(), name);
            for (SnapshotJob job : SnapshotJobs.running(draft.state())) {
                if (job.order().repositoryId() == repository.id()) {
                    throw ErrorCode.INVALID.error(
                            "Repository '%s' is in use by the %s of snapshot '%s'. Wait for it, or CANCEL it.",
                            name, job.order().kind(), job.order().snapshot());
                }
            }
            draft.remove(repository);
        });
    }

    /** Why a repository cannot be read right now, if it cannot. */
    public Optional<String> fault(Repository repository) {
        try {
            archive(repository).checkIs(repository);
            return Optional.empty();
        } catch (TagusException e) {
            return Optional.of(e.getMessage());
        }
    }

    public List<Listed> snapshots(Repository repository) {
        Archive archive = archive(repository);
        archive.checkIs(repository);
        List<Listed> listed = new ArrayList<>();
        for (String name : archive.snapshots()) {
            try {
                archive.findManifest(name).ifPresent(manifest -> listed.add(new Listed(name, manifest, null)));
            } catch (TagusException e) {
                listed.add(new Listed(name, null, e.getMessage()));
            }
        }
        return listed;
    }

    /** Waits for the repository's jobs. The manifest goes first, so a crash leaves only unused files for the next drop. */
    public void dropSnapshot(Repository repository, String snapshot, Runnable checkStopped, Consumer<String> warn) {
        Archive archive = archive(repository);
        turns.alone(repository, checkStopped, () -> {
            CatalogState state = sequencer.current();
            state.get(Repository.class, repository.id());
            archive.checkWritable(repository);
            Mounts.checkSnapshotUnused(state, repository.id(), snapshot);
            archive.deleteManifest(snapshot);
            try {
                archive.sweep(checkStopped);
            } catch (TagusException e) {
                warn.accept("Snapshot '%s' is dropped, but its files stay until the next DROP SNAPSHOT. %s"
                        .formatted(snapshot, e.getMessage()));
            }
        });
    }

    Archive archive(Repository repository) {
        return new Archive(locations.locate(repository), sequencer, cluster);
    }

    RepositoryTurns turns() {
        return turns;
    }

    private static void checkNameFree(CatalogState state, String name) {
        if (state.find(Repository.class, Repository.nameKey(name)).isPresent()) {
            throw ErrorCode.INVALID.error(
                    "Repository '%s' already exists. Choose another name, or drop it first.", name);
        }
    }

    /** Under a second name, a snapshot could be dropped from behind a mount. */
    private static void checkPlaceFree(CatalogState state, String identity) {
        for (Repository other : state.ownedBy(Entity.ROOT, Repository.class)) {
            if (other.identity().equals(identity)) {
                throw ErrorCode.INVALID.error(
                        "That location holds repository '%s' already. Use it, or drop it first.", other.name());
            }
        }
    }
}
