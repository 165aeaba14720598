package io.tagus.be.api.query;

import org.apache.arrow.vector.VectorSchemaRoot;

/** A fragment's result, one Arrow batch at a time. Closing it early stops the fragment. */
public interface BatchStream extends AutoCloseable {
    /** Loads the next batch, and returns false at the end. A failure is thrown, never shown as an early end. */
    boolean next();

    /** The batch that {@link #next} loaded, valid until the next call. */
    VectorSchemaRoot batch();

    @Override
    void close();
}
