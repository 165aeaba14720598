package io.tagus.be.api.flight;

import io.tagus.be.api.query.BatchStream;
import io.tagus.common.ErrorCode;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.OutboundStreamListener;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** A DoPut of one file, which reads its source no faster than the backend stores it. */
final class RemoteUpload implements FlightClient.PutListener {
    /** Flight does not tell a client when it may send again, and would spin. */
    private static final long POLL_MILLIS = 1;

    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable String fileId;
    private volatile @Nullable Throwable failure;

    private RemoteUpload() {}

    /** Returns the file's id. If the source fails, the call is cancelled, and the backend keeps nothing. */
    static String send(Connection connection, String operationId, InputStream bytes, BufferAllocator allocator) {
        FlightDescriptor descriptor =
                FlightDescriptor.command(Json.write(new Protocol.Upload(operationId), Protocol.Upload.class));
        RemoteUpload upload = new RemoteUpload();
        try (Call call = connection.newCall();
                BatchStream chunks = Chunks.split(bytes, allocator)) {
            OutboundStreamListener out = call.run(flight -> flight.startPut(descriptor, chunks.batch(), upload));
            return upload.send(call, chunks, out);
        } catch (UncheckedIOException e) {
            throw ErrorCode.STORAGE.causedBy(
                    e,
                    "The file could not be uploaded: %s",
                    Objects.requireNonNull(e.getCause()).getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Call.interrupted();
        }
    }

    private String send(Call call, BatchStream chunks, OutboundStreamListener out) throws InterruptedException {
        while (awaitRoom(out) && chunks.next()) {
            out.putNext();
        }
        if (!isCancelled()) {
            out.completed();
        }
        ended.await();
        Throwable cause = failure;
        if (cause != null) {
            throw call.explain(cause);
        }
        return Objects.requireNonNull(fileId);
    }

    /** Returns false if the call has ended. */
    private boolean awaitRoom(OutboundStreamListener out) throws InterruptedException {
        while (!out.isReady()) {
            if (ended.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                return false;
            }
        }
        return !isCancelled();
    }

    @Override
    public void onNext(PutResult result) {
        fileId = StandardCharsets.UTF_8
                .decode(result.getApplicationMetadata().nioBuffer())
                .toString();
    }

    @Override
    public void onError(Throwable cause) {
        failure = cause;
        ended.countDown();
    }

    @Override
    public void onCompleted() {
        ended.countDown();
    }

    @Override
    public boolean isCancelled() {
        return ended.getCount() == 0;
    }

    @Override
    public void getResult() {
        throw new UnsupportedOperationException("The sender waits for the result itself");
    }
}
