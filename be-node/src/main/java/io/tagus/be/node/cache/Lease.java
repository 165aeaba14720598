package io.tagus.be.node.cache;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;

/** A hold on a cache file, which is not evicted until this is closed. Closing again does nothing. */
public final class Lease implements AutoCloseable {
    /** How long a file is held. */
    public enum Term {
        /** By work that ends whatever anyone else does, so others may wait for its room. */
        BRIEF,
        /** Until a query's client has read its rows, which may be never. Nobody waits for its room. */
        LASTING
    }

    private final CacheFile file;
    private final Runnable release;
    private final AtomicBoolean closed = new AtomicBoolean();

    Lease(CacheFile file, Runnable release) {
        this.file = file;
        this.release = release;
    }

    /** A Parquet file. */
    public Path path() {
        return file.path();
    }

    /** What the file holds, which may be more than was asked for. */
    public Slice slice() {
        return file.slice();
    }

    CacheFile file() {
        return file;
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            release.run();
        }
    }
}
