package io.tagus.be.node.flight;

import io.grpc.Context;
import io.tagus.be.api.Backend;
import io.tagus.be.api.flight.Chunks;
import io.tagus.be.api.flight.Command;
import io.tagus.be.api.flight.Json;
import io.tagus.be.api.flight.Protocol;
import io.tagus.be.api.flight.WireErrors;
import io.tagus.be.api.query.BatchStream;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.NoOpFlightProducer;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * Turns Flight calls into calls of a backend. Each runs in its gRPC context, which is cancelled when the caller gives up
 * or vanishes; the backend's tasks, and its calls to peers, end with that context.
 */
final class BackendService extends NoOpFlightProducer {
    private static final Logger LOG = LogManager.getLogger(BackendService.class);

    private final Backend backend;
    private final BufferAllocator allocator;
    private final Executor workers;

    BackendService(Backend backend, BufferAllocator allocator, Executor workers) {
        this.backend = backend;
        this.allocator = allocator;
        this.workers = Context.currentContextExecutor(workers);
    }

    @Override
    public void doAction(CallContext context, Action action, StreamListener<Result> out) {
        serve(() -> out.onNext(Command.serve(action, backend)), out::onCompleted, out::onError);
    }

    @Override
    public void getStream(CallContext context, Ticket ticket, ServerStreamListener out) {
        BatchSender sender = new BatchSender(out);
        // Until this method returns, gRPC cannot tell the sender that there is room.
        workers.execute(() ->
                serve(() -> get(Json.read(ticket.getBytes(), Protocol.Get.class), sender), out::completed, out::error));
    }

    private void get(Protocol.Get request, BatchSender sender) {
        if (request instanceof Protocol.Execute execute) {
            try (BatchStream batches = backend.execute(execute.queryId(), execute.fragment())) {
                sender.send(batches);
            }
            return;
        }
        String fileId = ((Protocol.Read) request).fileId();
        try (InputStream bytes = backend.read(fileId);
                BatchStream chunks = Chunks.split(bytes, allocator)) {
            sender.send(chunks);
        } catch (IOException | UncheckedIOException e) {
            throw ErrorCode.BACKEND_FAILED.causedBy(e, "The backend cannot read file %s. Check its disk.", fileId);
        }
    }

    @Override
    public Runnable acceptPut(CallContext context, FlightStream in, StreamListener<PutResult> out) {
        return () -> serve(() -> upload(in, out), out::onCompleted, out::onError);
    }

    private void upload(FlightStream in, StreamListener<PutResult> out) {
        // The schema first: it comes with the descriptor, and only the wait for it ends if the call is cancelled.
        BatchStream chunks = new Received(in, in.getRoot());
        Protocol.Upload upload = Json.read(in.getDescriptor().getCommand(), Protocol.Upload.class);
        byte[] fileId =
                backend.upload(upload.operationId(), Chunks.join(chunks)).getBytes(StandardCharsets.UTF_8);
        try (ArrowBuf answer = allocator.buffer(fileId.length)) {
            answer.writeBytes(fileId);
            out.onNext(PutResult.metadata(answer));
        }
    }

    /** Ends the call whatever happens: a caller waits for as long as this process answers pings. */
    private static void serve(Runnable work, Runnable complete, Consumer<Throwable> fail) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            fail.accept(WireErrors.encode(explain(e)));
            return;
        }
        complete.run();
    }

    /** Causes do not cross the network, so they are logged here. */
    private static TagusException explain(Throwable thrown) {
        TagusException failure = thrown instanceof TagusException known
                ? known
                : ErrorCode.INTERNAL.causedBy(thrown, "A backend failed unexpectedly. Its log has the details.");
        if (failure.getCause() != null
                && failure.code().kind() != ErrorCode.Kind.USER
                && !Context.current().isCancelled()) {
            if (failure.code().kind() == ErrorCode.Kind.INTERNAL) {
                LOG.error("A call failed", failure);
            } else {
                LOG.warn(
                        "A call failed: {} ({})",
                        failure.getMessage(),
                        failure.getCause().toString());
            }
        }
        return failure;
    }

    private record Received(FlightStream stream, VectorSchemaRoot batch) implements BatchStream {
        @Override
        public boolean next() {
            return stream.next();
        }

        /** Flight closes the stream when the call ends. */
        @Override
        public void close() {}
    }
}
