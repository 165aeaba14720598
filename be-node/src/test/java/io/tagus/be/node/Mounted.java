package io.tagus.be.node;

import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.ColumnFilter;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.repository.ObjectKeys;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.be.api.write.Staged;
import io.tagus.be.node.cache.BlockIndex;
import io.tagus.be.node.repository.Repositories;
import io.tagus.be.node.repository.Repository;
import io.tagus.common.settings.Settings;
import io.tagus.common.type.ColumnType;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** A backend that writes tablets, a repository that they are copied to, and a search node that reads them there. */
final class Mounted implements AutoCloseable {
    private final Path root;
    private final TestBackends writers;
    private final RepositoryLocation location;

    Mounted(Path root) {
        this.root = root;
        this.writers = new TestBackends(root.resolve("writers"));
        this.location = new RepositoryLocation.Local("archive", root.toString(), "repository");
    }

    Backend writer() {
        return writers.get(1);
    }

    /** One segment of the SELECT's rows, sorted by the first column, and copied to the repository. */
    SegmentFile write(String select, List<ColumnType> types) {
        Fragment rows = Requests.sql(select, types.toArray(ColumnType[]::new));
        Staged staged = writer().stage(Requests.insert(rows, Requests.columns(types), Requests.ONE_TABLET));
        SegmentFile segment =
                Requests.committed(staged, types.size()).get(0).segments().get(0);
        backUp(segment.file());
        return segment;
    }

    void backUp(DataFile file) {
        Repository repository = new Repositories(new Random(3)).at(location);
        repository.put(ObjectKeys.data(file.id()), local(file));
        repository.put(ObjectKeys.blocks(file.id()), BlockIndex.build(local(file), file));
    }

    Path local(DataFile file) {
        return writers.file(1, file.id());
    }

    Path object(String key) {
        return root.resolve("repository").resolve(key);
    }

    RepositoryLocation location() {
        return location;
    }

    Input.Remote input(List<? extends Field> fields, List<TabletFiles> tablets, ColumnFilter... filters) {
        return new Input.Remote(new Input.Scan(List.copyOf(fields), tablets), location, List.of(filters));
    }

    static BackendNode searchNode(Path folder, long cacheMegabytes) {
        return new BackendNode(
                folder,
                TestBackends.address(2),
                Set.of(BackendStatus.Role.SEARCH),
                peer -> {
                    throw new AssertionError("A scan asks no peer");
                },
                new Settings(BackendSettings.ALL, Map.of("file_cache_size_mb", Long.toString(cacheMegabytes))),
                Clock.systemUTC(),
                new Random(2));
    }

    static BackendStatus.Cache cache(Backend node) {
        return node.heartbeat(new Authority("cluster", 1)).cache();
    }

    @Override
    public void close() {
        writers.close();
    }
}
