package io.tagus.be.api.flight;

import io.tagus.be.api.query.BatchStream;
import io.tagus.common.ErrorCode;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The batches of a DoGet. Flight asks for a few ahead of the reader, and the backend waits beyond those. */
final class RemoteBatches implements BatchStream {
    private final Call call;
    private final FlightStream stream;
    private boolean closed;

    private RemoteBatches(Call call, FlightStream stream) {
        this.call = call;
        this.stream = stream;
    }

    /** Returns when the backend has started, so that a failure to start is thrown here. */
    static BatchStream open(Connection connection, Protocol.Get request) {
        Ticket ticket = new Ticket(Json.write(request, Protocol.Get.class));
        Call call = connection.newCall();
        RemoteBatches batches = null;
        try {
            batches = new RemoteBatches(call, call.run(flight -> flight.getStream(ticket)));
            batches.batch();
            return batches;
        } catch (RuntimeException e) {
            call.close();
            if (batches != null) {
                batches.close();
            }
            throw e;
        }
    }

    @Override
    public synchronized boolean next() {
        if (closed) {
            throw Call.interrupted();
        }
        return call.run(flight -> stream.next());
    }

    @Override
    public VectorSchemaRoot batch() {
        return call.run(flight -> stream.getRoot());
    }

    @Override
    public void close() {
        // First, and without the lock: this wakes a reader on another thread.
        call.close();
        release();
    }

    private synchronized void release() {
        if (closed) {
            return;
        }
        closed = true;
        // Flight waits for the cancelled call to end, and would keep its buffers if it were interrupted.
        boolean interrupted = Thread.interrupted();
        try {
            stream.close();
        } catch (Exception e) {
            throw ErrorCode.INTERNAL.causedBy(e, "A backend's result could not be released");
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
