package io.tagus.be.node.lookup;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.BatchStream;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.node.duck.Tasks;
import io.tagus.be.node.query.FragmentSql;
import io.tagus.be.node.scan.ScanSql;
import io.tagus.be.node.store.FileStore;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Finds a row by its unique key in paged copies of its tablet's segments and delete files. DuckDB would plan a query and
 * decompress a row group for it. A copy is of one immutable file, so it is never out of date.
 */
public final class LookupCache {
    private static final Logger LOG = LogManager.getLogger(LookupCache.class);
    /**
     * Copying so many rows, or so many bytes of a file, costs about as much as a lookup through DuckDB. Copies are made once
     * the misses have cost as much.
     */
    private static final int ROWS_OF_A_MISS = 20_000;

    private static final int BYTES_OF_A_MISS = 2 << 20;
    private static final int LEAST_MISSES = 3;
    private static final int REMEMBERED_WISHES = 10_000;

    /** What misses are counted by. */
    private record Wish(long tabletId, List<Field> fields) {}

    private final long capacity;
    private final ScanSql scans;
    private final PagedFiles copies;
    private final BufferAllocator allocator = new RootAllocator();
    private final Cache<Wish, AtomicLong> wishes =
            Caffeine.newBuilder().maximumSize(REMEMBERED_WISHES).build();
    private final AtomicLong hits = new AtomicLong();
    private final AtomicLong misses = new AtomicLong();

    /** @param capacity in bytes of the store's scratch folder */
    public LookupCache(long capacity, FileStore store, ScanSql scans, Tasks tasks, Clock clock) {
        this.capacity = capacity;
        this.scans = scans;
        this.copies = new PagedFiles(capacity, store, tasks, clock);
    }

    /** The fragment's result; empty unless it is just a lookup, and all of its files have copies. */
    public Optional<BatchStream> find(Fragment fragment) {
        Input input = fragment.inputs().values().stream().findAny().orElse(null);
        if (capacity == 0
                || !(input instanceof Input.Keyed keyed)
                || !keyed.alone().printed().equals(fragment)
                || !keyed.scan().writtenBy().isEmpty()
                || keyed.scan().tablets().size() != 1
                || keyed.scan().tablets().get(0).segments().isEmpty()) {
            return Optional.empty();
        }
        TabletFiles tablet = keyed.scan().tablets().get(0);
        Map<String, PagedFile> held = new HashMap<>();
        List<PagedFiles.Source> lacking = new ArrayList<>();
        for (PagedFiles.Source source : sources(keyed, tablet)) {
            PagedFile copy = copies.find(source.name());
            if (copy == null) {
                lacking.add(source);
            } else {
                held.put(source.file().id(), copy);
            }
        }
        Optional<BatchStream> row = lacking.isEmpty() ? read(keyed, tablet, held) : Optional.empty();
        (row.isPresent() ? hits : misses).incrementAndGet();
        if (!lacking.isEmpty()) {
            noteMiss(new Wish(tablet.tabletId(), keyed.scan().fields()), lacking);
        }
        return row;
    }

    /** These files have been deleted. */
    public void forget(Collection<String> fileIds) {
        copies.forget(fileIds);
    }

    public BackendStatus.Lookups status() {
        return new BackendStatus.Lookups(capacity, copies.usedBytes(), copies.isFilling(), hits.get(), misses.get());
    }

    private List<PagedFiles.Source> sources(Input.Keyed keyed, TabletFiles tablet) {
        List<Field> fields = new ArrayList<>(keyed.key());
        fields.addAll(keyed.scan().fields());
        List<PagedFiles.Source> sources = new ArrayList<>();
        for (SegmentFile segment : tablet.segments()) {
            sources.add(new PagedFiles.Source(
                    new PagedFiles.Name(segment.file().id(), fields),
                    segment.file(),
                    keyed.key().size(),
                    () -> printedRows(
                            fields, new TabletFiles(tablet.tabletId(), List.of(segment), List.of(), List.of()))));
        }
        for (DeleteFile deletes : tablet.deletes()) {
            sources.add(new PagedFiles.Source(
                    new PagedFiles.Name(deletes.file().id(), List.of()),
                    deletes.file(),
                    2,
                    () -> scans.positions(List.of(deletes))));
        }
        return sources;
    }

    private String printedRows(List<Field> fields, TabletFiles files) {
        Input.Scan scan = new Input.Scan(fields, List.of(files));
        return FragmentSql.select(Fragment.of(scan, fields).printed(), input -> scans.liveRows(scan));
    }

    private void noteMiss(Wish wish, List<PagedFiles.Source> lacking) {
        AtomicLong count = wishes.get(wish, unused -> new AtomicLong());
        long price = lacking.stream()
                .map(PagedFiles.Source::file)
                .mapToLong(file -> Math.max(file.rows() / ROWS_OF_A_MISS, file.bytes() / BYTES_OF_A_MISS))
                .sum();
        if (count.incrementAndGet() >= Math.max(LEAST_MISSES, price)) {
            count.set(0);
            copies.ask(lacking);
        }
    }

    private Optional<BatchStream> read(Input.Keyed keyed, TabletFiles tablet, Map<String, PagedFile> held) {
        Key key = Key.of(keyed.values());
        try {
            for (int i = tablet.segments().size() - 1; i >= 0; i--) {
                String segmentId = tablet.segments().get(i).file().id();
                try (PagedFile.Match match = search(copyOf(segmentId, held), key)) {
                    if (match != null && !isDeleted(tablet, segmentId, match.position(), held)) {
                        return Optional.of(new OneBatch(match.row()));
                    }
                }
            }
        } catch (IOException e) {
            LOG.info("The lookup cache has lost a copy of tablet {}: {}", tablet.tabletId(), e.toString());
            return Optional.empty();
        }
        return Optional.of(
                new OneBatch(copyOf(tablet.segments().get(0).file().id(), held).noRow(allocator)));
    }

    private boolean isDeleted(TabletFiles tablet, String segmentId, long position, Map<String, PagedFile> held)
            throws IOException {
        Key key = Key.of(List.of(segmentId, position));
        for (DeleteFile deletes : tablet.deletes()) {
            if (deletes.segmentIds().contains(segmentId)) {
                try (PagedFile.Match match = search(copyOf(deletes.file().id(), held), key)) {
                    if (match != null) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private PagedFile.@Nullable Match search(PagedFile copy, Key key) throws IOException {
        try {
            return copy.find(key, allocator).orElse(null);
        } catch (IOException e) {
            copies.drop(copy);
            throw e;
        }
    }

    private static PagedFile copyOf(String fileId, Map<String, PagedFile> held) {
        return Objects.requireNonNull(held.get(fileId));
    }

    private static final class OneBatch implements BatchStream {
        private final VectorSchemaRoot batch;
        private boolean given;

        OneBatch(VectorSchemaRoot batch) {
            this.batch = batch;
        }

        @Override
        public boolean next() {
            boolean first = !given;
            given = true;
            return first && batch.getRowCount() > 0;
        }

        @Override
        public VectorSchemaRoot batch() {
            return batch;
        }

        @Override
        public void close() {
            batch.close();
        }
    }
}
