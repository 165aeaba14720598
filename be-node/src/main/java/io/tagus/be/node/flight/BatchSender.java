package io.tagus.be.node.flight;

import io.tagus.be.api.flight.Protocol;
import io.tagus.be.api.query.BatchStream;
import io.tagus.common.ErrorCode;
import java.util.concurrent.Semaphore;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Sends the batches of one DoGet, no faster than the caller takes them. */
final class BatchSender {
    private static final long MOST_BATCH_BYTES = 4 << 20;

    private final ServerStreamListener out;
    private final Semaphore changed = new Semaphore(0);

    /** Must be made on the thread that gRPC starts the call on, and used on another. */
    BatchSender(ServerStreamListener out) {
        this.out = out;
        out.setOnReadyHandler(changed::release);
        out.setOnCancelHandler(changed::release);
    }

    void send(BatchStream batches) {
        VectorSchemaRoot first = batches.batch();
        // Buffers move without a copy only within the allocator that holds them.
        try (VectorSchemaRoot sent =
                VectorSchemaRoot.create(first.getSchema(), first.getVector(0).getAllocator())) {
            out.start(sent);
            while (batches.next()) {
                send(batches.batch(), sent);
            }
        }
    }

    /** Halves a batch of long rows, so that the few messages that a caller reads ahead stay small. */
    private void send(VectorSchemaRoot batch, VectorSchemaRoot sent) {
        int rows = batch.getRowCount();
        long bytes = batch.getFieldVectors().stream()
                .mapToLong(FieldVector::getBufferSize)
                .sum();
        if (bytes > MOST_BATCH_BYTES && rows > 1) {
            try (VectorSchemaRoot head = batch.slice(0, rows / 2);
                    VectorSchemaRoot tail = batch.slice(rows / 2)) {
                send(head, sent);
                send(tail, sent);
            }
            return;
        }
        if (bytes > Protocol.MOST_JSON_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "A row of the result has more than %s MB, too much to send between nodes. Select shorter values.",
                    Protocol.MOST_JSON_BYTES >> 20);
        }
        awaitRoom();
        try (ArrowRecordBatch buffers = new VectorUnloader(batch).getRecordBatch()) {
            new VectorLoader(sent).load(buffers);
        }
        out.putNext();
        sent.clear();
    }

    private void awaitRoom() {
        changed.drainPermits();
        while (!out.isCancelled()) {
            if (out.isReady()) {
                return;
            }
            changed.acquireUninterruptibly();
        }
        throw ErrorCode.INTERRUPTED.error("The caller has gone");
    }
}
