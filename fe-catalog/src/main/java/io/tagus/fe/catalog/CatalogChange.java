package io.tagus.fe.catalog;

/**
 * A change to the catalog: a pure function of the draft. Its checks run inside the sequencer, behind every earlier
 * commit, so none goes stale. If it throws, nothing changes. It must be quick, and do no I/O.
 */
@FunctionalInterface
public interface CatalogChange {
    void applyTo(Draft draft);
}
