package io.tagus.fe.cluster.snapshot;

import io.tagus.fe.catalog.Draft;

/** Takes over a RESTORE whose {@code storage_type} is {@code remote_snapshot}. */
@FunctionalInterface
public interface Mounter {
    /**
     * Adds the tables, but not the views. It is tried on a supposed catalog when the statement runs, and then runs
     * inside the commit that ends the job, in the repository's turn and with a TSO above the snapshot's.
     */
    void mount(Draft draft, Restoration restoration);
}
