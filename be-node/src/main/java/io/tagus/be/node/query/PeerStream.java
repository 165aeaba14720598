package io.tagus.be.node.query;

import io.tagus.be.api.query.BatchStream;
import io.tagus.be.node.duck.Task;
import io.tagus.common.TagusException;
import java.io.IOException;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Feeds a peer's batches to DuckDB without copying them, and keeps the peer's own error if it fails. */
final class PeerStream extends ArrowReader {
    private final BatchStream batches;
    private boolean started;
    private volatile @Nullable RuntimeException failure;

    private PeerStream(BatchStream batches, BufferAllocator allocator) {
        super(allocator);
        this.batches = batches;
    }

    /** Adds all the rows to a table. A registered Arrow stream can be scanned only once, so no query reads it itself. */
    static void insert(Task task, String table, BatchStream batches) {
        if (!batches.next()) {
            return;
        }
        // Arrow exports buffers only through the allocator that holds them.
        BufferAllocator allocator = batches.batch().getVector(0).getAllocator();
        PeerStream reader = new PeerStream(batches, allocator);
        ArrowArrayStream exported = ArrowArrayStream.allocateNew(allocator);
        task.onClose(() -> {
            try (exported) {
                if (exported.snapshot().release != 0) {
                    exported.release();
                }
            }
        });
        Data.exportArrayStream(allocator, reader, exported);
        String name = task.newTableName();
        task.call(connection -> {
            connection.registerArrowStream(name, exported);
            return name;
        });
        try {
            task.run("INSERT INTO " + table + " SELECT * FROM " + name);
        } catch (TagusException e) {
            RuntimeException peerFailure = reader.failure;
            throw peerFailure == null ? e : peerFailure;
        }
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        if (!started) {
            started = true;
            return true;
        }
        try {
            return batches.next();
        } catch (RuntimeException e) {
            failure = e;
            throw new IOException("The peer failed", e);
        }
    }

    @Override
    public VectorSchemaRoot getVectorSchemaRoot() {
        return batches.batch();
    }

    @Override
    protected Schema readSchema() {
        return batches.batch().getSchema();
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    /** The batches belong to whoever opened them. */
    @Override
    protected void closeReadSource() {}
}
