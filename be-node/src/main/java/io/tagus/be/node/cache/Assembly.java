package io.tagus.be.node.cache;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Puts the chunks of a slice one after another: from cache files that have them, or else from the repository. */
final class Assembly implements AutoCloseable {
    private static final Logger LOG = LogManager.getLogger(Assembly.class);
    private static final int MOST_BYTES_PER_READ = 2 << 20;
    private static final int READS_AHEAD = 4;

    /** Where a cache file has a chunk. */
    private record Copy(CacheFile file, long offset) {}

    private final RemoteFile remote;
    private final Layout layout;
    private final Space space;
    private final Downloads downloads;
    private final List<Lease> donors = new ArrayList<>();
    private final Map<Layout.Chunk, Copy> copies = new HashMap<>();
    private int fetchedChunks;

    /** Holds the cache files that have a part of the slice, until it is closed. */
    Assembly(RemoteFile remote, Layout layout, Slice slice, Space space, Downloads downloads) {
        this.remote = remote;
        this.layout = layout;
        this.space = space;
        this.downloads = downloads;
        for (CacheFile file : space.filesOf(remote.cacheKey())) {
            if (file.slice().overlaps(slice) && layout.has(file.slice())) {
                space.hold(file, Lease.Term.BRIEF).ifPresent(this::drawOn);
            }
        }
    }

    private void drawOn(Lease donor) {
        donors.add(donor);
        if (!donor.file().isIntact()) {
            space.retire(donor.file());
            return;
        }
        long offset = donor.file().header().length();
        for (Layout.Chunk chunk : layout.chunks(donor.slice())) {
            copies.put(chunk, new Copy(donor.file(), offset));
            offset += chunk.length();
        }
    }

    boolean hasCopies(Slice slice) {
        return layout.chunks(slice).stream().allMatch(copies::containsKey);
    }

    int fetchedChunks() {
        return fetchedChunks;
    }

    void write(Slice slice, OutputStream out, Patience patience) throws IOException {
        List<Layout.Chunk> chunks = layout.chunks(slice);
        Deque<List<Layout.Chunk>> unasked = ranges(chunks);
        Deque<CompletableFuture<byte[]>> asked = new ArrayDeque<>();
        long fetchedUpTo = 0;
        for (Layout.Chunk chunk : chunks) {
            while (asked.size() < READS_AHEAD && !unasked.isEmpty()) {
                asked.add(fetch(unasked.remove()));
            }
            Copy copy = copies.get(chunk);
            if (copy != null) {
                patience.checkCancelled().run();
                out.write(read(copy, chunk).orElseGet(() -> patience.await(fetch(List.of(chunk)))));
            } else if (chunk.offset() >= fetchedUpTo) {
                byte[] range = patience.await(asked.remove());
                out.write(range);
                fetchedUpTo = chunk.offset() + range.length;
            }
        }
    }

    /** The chunks to fetch, with neighbours put together. No byte between chunks is read. */
    private Deque<List<Layout.Chunk>> ranges(List<Layout.Chunk> chunks) {
        Deque<List<Layout.Chunk>> ranges = new ArrayDeque<>();
        long start = 0;
        long end = -1;
        for (Layout.Chunk chunk : chunks) {
            if (!copies.containsKey(chunk)) {
                if (chunk.offset() != end || end - start + chunk.length() > MOST_BYTES_PER_READ) {
                    ranges.add(new ArrayList<>());
                    start = chunk.offset();
                }
                ranges.getLast().add(chunk);
                end = chunk.offset() + chunk.length();
            }
        }
        return ranges;
    }

    private CompletableFuture<byte[]> fetch(List<Layout.Chunk> range) {
        fetchedChunks += range.size();
        return downloads.fetch(remote, range);
    }

    private Optional<byte[]> read(Copy copy, Layout.Chunk chunk) {
        try (FileChannel file = FileChannel.open(copy.file().path())) {
            byte[] bytes = Bytes.read(file, copy.offset(), chunk.length());
            if (Bytes.checksum(bytes) == chunk.checksum()) {
                return Optional.of(bytes);
            }
            LOG.warn(
                    "A chunk in {} fails its checksum, and is fetched again",
                    copy.file().path());
        } catch (IOException e) {
            LOG.warn(
                    "A chunk in {} cannot be read, and is fetched again: {}",
                    copy.file().path(),
                    e.toString());
        }
        space.retire(copy.file());
        return Optional.empty();
    }

    @Override
    public void close() {
        donors.forEach(Lease::close);
    }
}
