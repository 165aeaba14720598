package io.tagus.be.node.lookup;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.query.BatchStream;
import io.tagus.be.node.duck.Tasks;
import io.tagus.be.node.store.FileStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** The paged copies that a backend keeps, within its room. They are made one at a time, in the background. */
final class PagedFiles {
    private static final Logger LOG = LogManager.getLogger(PagedFiles.class);
    private static final String QUERY_ID = "lookup-cache";
    private static final int MOST_WAITING = 1024;
    /** What a copy counts for at least, which bounds how many there are. */
    private static final int LEAST_KILOBYTES = 64;
    /** A byte of the heap counts for so many of the disk. */
    private static final int HEAP_PRICE = 32;
    /** Copies that push others out take at most one part in this many of the time. */
    private static final int SHARE_OF_TIME = 10;
    /** One copy may take one part in this many of the free disk space. */
    private static final int SHARE_OF_DISK = 4;

    private static final Duration REST_AFTER_FAILURE = Duration.ofSeconds(10);

    /**
     * Some columns of a stored file.
     *
     * @param fields of a segment, the key's first; empty for a delete file
     */
    record Name(String fileId, List<Field> fields) {}

    /** @param select yields all of the file's rows, in their order */
    record Source(Name name, DataFile file, int keyWidth, Supplier<String> select) {}

    private final long capacity;
    private final FileStore store;
    private final Tasks tasks;
    private final Clock clock;
    /** Empty for a file that can have no copy. */
    private final Cache<Name, Optional<PagedFile>> kept;

    private final Map<Name, Source> waiting = new LinkedHashMap<>();
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicLong evictions = new AtomicLong();
    private long restUntilMillis;

    PagedFiles(long capacity, FileStore store, Tasks tasks, Clock clock) {
        this.clock = clock;
        this.capacity = capacity;
        this.store = store;
        this.tasks = tasks;
        this.kept = Caffeine.newBuilder()
                .maximumWeight(capacity >> 10)
                .<Name, Optional<PagedFile>>weigher((name, copy) -> Math.max(
                        LEAST_KILOBYTES, copy.map(PagedFiles::kilobytes).orElse(0)))
                .executor(Runnable::run)
                .<Name, Optional<PagedFile>>evictionListener((name, copy, cause) -> evictions.incrementAndGet())
                .<Name, Optional<PagedFile>>removalListener(
                        (name, copy, cause) -> Objects.requireNonNull(copy).ifPresent(this::delete))
                .build();
    }

    @Nullable
    PagedFile find(Name name) {
        return Optional.ofNullable(kept.getIfPresent(name))
                .flatMap(copy -> copy)
                .orElse(null);
    }

    /** They are of use only together, so none is copied if one cannot be. */
    synchronized void ask(List<Source> sources) {
        if (clock.millis() < restUntilMillis
                || sources.stream().anyMatch(source -> Optional.empty().equals(kept.getIfPresent(source.name)))) {
            return;
        }
        boolean idle = waiting.isEmpty();
        for (Source source : sources) {
            if (waiting.size() < MOST_WAITING && !kept.asMap().containsKey(source.name)) {
                waiting.putIfAbsent(source.name, source);
            }
        }
        if (idle && !waiting.isEmpty()) {
            Source first = waiting.values().iterator().next();
            tasks.background().execute(() -> work(first));
        }
    }

    void drop(PagedFile copy) {
        kept.asMap().values().remove(Optional.of(copy));
    }

    void forget(Collection<String> fileIds) {
        Set<String> ids = Set.copyOf(fileIds);
        synchronized (this) {
            kept.asMap().keySet().removeIf(name -> ids.contains(name.fileId));
        }
    }

    synchronized boolean isFilling() {
        return !waiting.isEmpty();
    }

    long usedBytes() {
        return usedBytes.get();
    }

    /** A source waits until its copy is made, so that it is not asked for again. */
    private void work(Source first) {
        for (Source source = first; source != null; source = after(source)) {
            long start = clock.millis();
            long evicted = evictions.get();
            if (!copy(source)) {
                rest(REST_AFTER_FAILURE.toMillis());
            } else if (evictions.get() > evicted) {
                rest((clock.millis() - start) * (SHARE_OF_TIME - 1));
            }
        }
    }

    private synchronized void rest(long millis) {
        restUntilMillis = Math.max(restUntilMillis, clock.millis() + millis);
    }

    /** Returns false for a failure that the next file may well meet too. */
    private boolean copy(Source source) {
        Path path = store.newScratchPath();
        Optional<PagedFile> copy = Optional.empty();
        try {
            copy = write(source, path);
            copy.ifPresent(made -> usedBytes.addAndGet(made.bytes()));
            keep(source, copy);
            return true;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            LOG.info("The lookup cache could not copy file {}: {}", source.name.fileId, e.toString());
            return !store.holds(source.file);
        } finally {
            if (copy.isEmpty()) {
                store.discard(path);
            }
        }
    }

    /** The file may have been deleted meanwhile, and nothing would then drop its copy. */
    private synchronized void keep(Source source, Optional<PagedFile> copy) {
        kept.put(source.name, copy);
        if (!store.holds(source.file)) {
            kept.invalidate(source.name);
        }
    }

    private synchronized @Nullable Source after(Source done) {
        waiting.remove(done.name);
        return waiting.values().stream().findFirst().orElse(null);
    }

    /** Damage that went into a copy would get a good checksum, so the file is checked again first. */
    private Optional<PagedFile> write(Source source, Path path) throws IOException {
        store.distrust(List.of(source.name.fileId));
        long room = Math.min(capacity, store.scratchFolder().toFile().getUsableSpace() / SHARE_OF_DISK);
        try (BatchStream rows = tasks.stream(QUERY_ID, task -> source.select.get())) {
            return PagedFile.write(path, source.keyWidth, rows, room).filter(copy -> copy.rows() == source.file.rows());
        }
    }

    private void delete(PagedFile copy) {
        store.discard(copy.path());
        usedBytes.addAndGet(-copy.bytes());
    }

    private static int kilobytes(PagedFile copy) {
        return (int) Math.min(Integer.MAX_VALUE, Math.max(copy.bytes(), copy.heapBytes() * HEAP_PRICE) >> 10);
    }
}
