package io.tagus.fe.catalog;

import java.util.function.Consumer;

/** One catalog value and the TSO at which it was taken. While it is open, no file that it names is collected. */
public final class Snapshot implements AutoCloseable {
    private final CatalogState state;
    private final long now;
    private final Consumer<Snapshot> release;

    Snapshot(CatalogState state, long now, Consumer<Snapshot> release) {
        this.state = state;
        this.now = now;
        this.release = release;
    }

    public CatalogState state() {
        return state;
    }

    /** Every commit with a TSO up to this is in {@link #state}, and no later one is. */
    public long now() {
        return now;
    }

    @Override
    public void close() {
        release.accept(this);
    }
}
