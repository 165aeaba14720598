package io.tagus.be.node;

import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.be.api.BackendDirectory;
import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.api.query.BatchStream;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Profile;
import io.tagus.be.api.query.UploadedColumn;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.be.api.repository.StoredObject;
import io.tagus.be.api.write.Compaction;
import io.tagus.be.api.write.KeyLookup;
import io.tagus.be.api.write.RowDeletion;
import io.tagus.be.api.write.RowMerge;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.api.write.Staged;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.be.node.backup.FileCopier;
import io.tagus.be.node.cache.BlockCache;
import io.tagus.be.node.duck.DuckDb;
import io.tagus.be.node.duck.Steps;
import io.tagus.be.node.duck.Tasks;
import io.tagus.be.node.hot.HotCache;
import io.tagus.be.node.hot.HotScans;
import io.tagus.be.node.json.JsonFunction;
import io.tagus.be.node.lookup.LookupCache;
import io.tagus.be.node.query.Exchanges;
import io.tagus.be.node.query.Fragments;
import io.tagus.be.node.repository.Repositories;
import io.tagus.be.node.scan.ParquetSql;
import io.tagus.be.node.scan.RemoteScans;
import io.tagus.be.node.scan.ScanSql;
import io.tagus.be.node.shared.CloudStore;
import io.tagus.be.node.store.FileStore;
import io.tagus.be.node.store.Identity;
import io.tagus.be.node.text.ParquetUpload;
import io.tagus.be.node.text.TextSql;
import io.tagus.be.node.write.Compactor;
import io.tagus.be.node.write.ConvertFunction;
import io.tagus.be.node.write.DeleteWriter;
import io.tagus.be.node.write.Merger;
import io.tagus.be.node.write.ParquetWriter;
import io.tagus.be.node.write.Stager;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** A backend: a folder of immutable files, and a DuckDB that reads and writes them. */
public final class BackendNode implements Backend, AutoCloseable {
    private final BackendAddress address;
    private final BackendDirectory directory;
    private final long startedAtMillis;
    private final DuckDb.Limits limits;
    private final Identity identity;
    private final BackendStatus.Run run;
    private final FileStore store;
    private final Tasks tasks;
    private final Repositories repositories;
    private final BlockCache cache;
    private final LongSupplier cacheSize;
    private final CloudStore shared;
    private final ParquetSql parquet;
    private final HotCache hot;
    private final LookupCache lookups;
    private final Fragments fragments;
    private final Stager stager;
    private final DeleteWriter deletes;
    private final Merger merger;
    private final Compactor compactor;
    private final FileCopier copier;
    private final AtomicLong filesServed = new AtomicLong();
    private volatile boolean stopped;

    /** A backend for the replicas of tables. */
    public BackendNode(
            Path folder,
            BackendAddress address,
            BackendDirectory directory,
            Settings settings,
            Clock clock,
            RandomGenerator random) {
        this(folder, address, Set.of(BackendStatus.Role.DATA), directory, settings, clock, random);
    }

    /**
     * Opens or creates the folder, which no other backend may be using. DuckDB starts when it is first needed.
     *
     * @param address where peers find this backend in the directory
     * @param random must be safe for several threads
     */
    public BackendNode(
            Path folder,
            BackendAddress address,
            Set<BackendStatus.Role> roles,
            BackendDirectory directory,
            Settings settings,
            Clock clock,
            RandomGenerator random) {
        this.address = address;
        this.directory = directory;
        this.startedAtMillis = clock.millis();
        // The identity comes first: a folder of a newer format must not be touched.
        this.identity = new Identity(folder, newId(random));
        this.run = new BackendStatus.Run(newId(random), identity.folderId(), roles);
        this.store = new FileStore(folder, random);
        this.repositories = new Repositories(random);
        Path cacheFolder = store.filesFolder().resolveSibling("cache");
        this.cacheSize = () -> CacheSize.of(settings, roles, cacheFolder, folder);
        this.cache = new BlockCache(
                cacheFolder, isSearchNode() ? cacheSize.getAsLong() : 0, repositories::at, this::inBackground);
        this.shared = new CloudStore(repositories, cache);
        this.limits = limits(settings, store, cacheFolder);
        this.tasks = new Tasks(
                new DuckDb(limits, List.of(ConvertFunction::register, JsonFunction::register)), this::suspectNamedIn);
        this.parquet = new ParquetSql(store);
        this.hot = new HotCache(
                store.scratchFolder(),
                new HotCache.Limits(
                        settings.get(BackendSettings.HOT_CACHE_SIZE_MB) << 20,
                        settings.get(BackendSettings.HOT_CACHE_MIN_ROWS)),
                tasks,
                parquet,
                clock);
        this.lookups = new LookupCache(
                settings.get(BackendSettings.LOOKUP_CACHE_SIZE_MB) << 20, store, new ScanSql(parquet), tasks, clock);
        RemoteScans scans = new RemoteScans(parquet, shared, cache, tasks.background());
        ParquetWriter writer = new ParquetWriter(store, shared, new Steps(tasks.background()));
        this.fragments = new Fragments(
                new HotScans(hot), scans, new TextSql(store), new Exchanges(address, directory, tasks.background()));

        this.stager = new Stager(fragments, writer, random);
        this.deletes = new DeleteWriter(scans::ownFiles, writer);
        this.merger = new Merger(scans::ownFiles, writer, deletes);
        this.compactor = new Compactor(scans::ownFiles, writer, deletes);
        this.copier = new FileCopier(store, shared, repositories);
    }

    private boolean isSearchNode() {
        return run.roles().contains(BackendStatus.Role.SEARCH);
    }

    private void inBackground(Runnable work) {
        tasks.background().execute(work);
    }

    private void suspectNamedIn(String error) {
        store.suspectNamedIn(error);
        cache.suspectNamedIn(error);
        hot.suspectNamedIn(error);
    }

    private static String newId(RandomGenerator random) {
        return HexFormat.of().toHexDigits(random.nextLong());
    }

    private static DuckDb.Limits limits(Settings settings, FileStore store, Path cacheFolder) {
        int threads = Math.toIntExact(settings.get(BackendSettings.THREADS));
        return new DuckDb.Limits(
                BackendSettings.MEMORY_LIMIT_MB.name(),
                settings.get(BackendSettings.MEMORY_LIMIT_MB),
                threads == 0 ? Runtime.getRuntime().availableProcessors() : threads,
                List.of(store.filesFolder(), store.scratchFolder(), cacheFolder),
                store.scratchFolder().resolve("spill"));
    }

    @Override
    public BackendStatus heartbeat(Authority authority) {
        checkRunning();
        identity.accept(authority);
        if (!isSearchNode() && !shared.isAttached()) {
            cache.resize(0);
        }
        return status();
    }

    @Override
    public BackendStatus status() {
        checkRunning();
        File disk = store.filesFolder().toFile();
        return new BackendStatus(
                startedAtMillis,
                disk.getTotalSpace(),
                disk.getUsableSpace(),
                limits.threads(),
                limits.memoryMegabytes() << 20,
                tasks.count(),
                new BackendStatus.Counters(
                        fragments.count(), parquet.filesScanned(), store.filesWritten(), filesServed.get()),
                run,
                store.damaged(),
                cache.status(),
                hot.status(),
                lookups.status());
    }

    /** A data node learns only here that it has a cache. */
    @Override
    public BackendStatus heartbeat(Authority authority, RepositoryLocation storage) {
        checkRunning();
        identity.accept(authority);
        if (!isSearchNode() && !shared.isAttached()) {
            cache.resize(cacheSize.getAsLong());
        }
        shared.attach(authority.clusterId(), storage);
        return status();
    }

    @Override
    public BatchStream execute(String queryId, Fragment fragment) {
        checkRunning();
        return lookups.find(fragment).orElseGet(() -> tasks.stream(queryId, task -> fragments.select(task, fragment)));
    }

    @Override
    public Profile profile(String queryId, Fragment fragment) {
        return tasks.run(queryId, task -> fragments.profile(task, fragment));
    }

    @Override
    public void cancel(String queryId) {
        tasks.cancel(queryId);
    }

    @Override
    public Staged stage(StageRequest request) {
        return tasks.run(request.queryId(), task -> stager.stage(task, request));
    }

    @Override
    public Staged stageDeletion(RowDeletion request) {
        return tasks.run(request.queryId(), task -> stager.stageDeletion(task, request));
    }

    @Override
    public Optional<WrittenDeletes> resolve(KeyLookup request) {
        return tasks.run(request.operationId(), task -> deletes.resolve(task, request));
    }

    @Override
    public RowMerge.Result merge(RowMerge request) {
        return tasks.run(request.operationId(), task -> merger.merge(task, request));
    }

    @Override
    public DataFile compactTombstones(RowMerge.Tombstones request) {
        store.distrust(request.files().stream().map(DataFile::id).toList());
        return tasks.run(request.operationId(), task -> merger.compact(task, request));
    }

    /** Damage that went into a merged file would get a good checksum, so what is read is checked again first. */
    @Override
    public Compaction.Result compact(Compaction request) {
        store.distrust(request.fileIds());
        store.distrust(request.tablet().deletes().stream()
                .map(dead -> dead.file().id())
                .toList());
        if (request.keepChangesAfter() != Long.MAX_VALUE) {
            // Before-images come from the segments that stay, too.
            request.tablet().deletes().stream()
                    .filter(dead -> dead.stamp() != null)
                    .forEach(dead -> store.distrust(List.copyOf(dead.segmentIds())));
        }
        return tasks.run(request.operationId(), task -> compactor.compact(task, request));
    }

    @Override
    public WrittenDeletes remap(Compaction.Remap request) {
        return tasks.run(request.operationId(), task -> deletes.remap(task, request));
    }

    @Override
    public String upload(String operationId, InputStream bytes) {
        checkRunning();
        return store.addUpload(operationId, bytes);
    }

    @Override
    public List<UploadedColumn> describe(String queryId, String fileId) {
        return tasks.run(
                queryId,
                task -> ParquetUpload.open(task, store.locateUpload(fileId)).columns());
    }

    @Override
    public void fetch(BackendAddress source, List<DataFile> files) {
        checkRunning();
        for (DataFile file : files) {
            if (!store.holds(file)) {
                copy(source, file);
            }
        }
        // Also when nothing was copied: a concurrent fetch may have added a file and not yet forced the folder.
        store.sync();
    }

    private void copy(BackendAddress source, DataFile file) {
        try (InputStream bytes = directory.at(source).read(file.id())) {
            if (!store.addCopy(file, bytes)) {
                throw ErrorCode.BACKEND_FAILED.error(
                        "File %s is corrupt on backend %s: its copy fails the checksum", file.id(), source);
            }
        } catch (IOException e) {
            throw ErrorCode.BACKEND_FAILED.causedBy(
                    e,
                    "Backend %s could not copy file %s from %s. Check the disks of both.",
                    address,
                    file.id(),
                    source);
        }
    }

    @Override
    public List<String> verify(List<DataFile> files) {
        checkRunning();
        return files.stream()
                .filter(file -> !store.verify(file))
                .map(DataFile::id)
                .toList();
    }

    @Override
    public InputStream read(String fileId) {
        checkRunning();
        InputStream bytes = store.open(fileId);
        filesServed.incrementAndGet();
        return bytes;
    }

    @Override
    public List<String> listFiles() {
        checkRunning();
        return store.list();
    }

    @Override
    public void delete(Authority authority, List<String> fileIds) {
        checkRunning();
        identity.authorize(authority);
        store.delete(fileIds);
        hot.forget(fileIds);
        lookups.forget(fileIds);
        if (shared.isAttached()) {
            cache.forget(Set.copyOf(fileIds));
        }
    }

    @Override
    public List<String> listCached() {
        checkRunning();
        return cache.fileIds();
    }

    @Override
    public List<String> listShared() {
        checkRunning();
        return shared.list();
    }

    @Override
    public void deleteShared(Authority authority, List<String> fileIds) {
        checkRunning();
        identity.authorize(authority);
        shared.delete(authority, fileIds);
    }

    @Override
    public void backUp(RepositoryLocation repository, List<DataFile> files) {
        for (DataFile file : files) {
            checkRunning();
            copier.backUp(repository, file);
        }
    }

    @Override
    public void restore(RepositoryLocation repository, List<DataFile> files) {
        for (DataFile file : files) {
            checkRunning();
            copier.restore(repository, file);
        }
        store.sync();
    }

    @Override
    public Optional<byte[]> findObject(RepositoryLocation repository, String key) {
        checkRunning();
        return repositories.at(repository).find(key);
    }

    @Override
    public boolean writeObject(
            Authority authority, RepositoryLocation repository, String key, byte[] bytes, boolean replace) {
        checkRunning();
        identity.authorize(authority);
        if (!replace) {
            return repositories.at(repository).create(key, bytes);
        }
        repositories.at(repository).put(key, bytes);
        return true;
    }

    @Override
    public List<StoredObject> listObjects(RepositoryLocation repository, String folder) {
        checkRunning();
        return repositories.at(repository).list(folder);
    }

    @Override
    public void deleteObjects(Authority authority, RepositoryLocation repository, List<String> keys) {
        checkRunning();
        identity.authorize(authority);
        repositories.at(repository).discardUnfinished();
        repositories.at(repository).delete(keys);
    }

    @Override
    public void uncache(Authority authority, List<Long> tabletIds, Map<String, Long> mountedFiles) {
        checkRunning();
        identity.authorize(authority);
        cache.release(Set.copyOf(tabletIds), mountedFiles);
    }

    /** Interrupts all work. Every later call fails with BACKEND_FAILED. */
    @Override
    public void close() {
        stopped = true;
        tasks.close();
    }

    private void checkRunning() {
        if (stopped) {
            throw ErrorCode.BACKEND_FAILED.error("Backend %s is stopped", address);
        }
    }
}
