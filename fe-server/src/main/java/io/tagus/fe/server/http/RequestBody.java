package io.tagus.fe.server.http;

import io.tagus.common.ErrorCode;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A request's body on its way from the network to a load. The socket is read only when all before has been taken. */
final class RequestBody {
    private static final long CHECK_MILLIS = 100;

    private enum Kind {
        BYTES,
        END,
        CUT_SHORT
    }

    private record Piece(Kind kind, ByteBuffer bytes) {}

    private final BlockingQueue<Piece> pieces = new LinkedBlockingQueue<>();
    private final Runnable askForMore;
    private final AtomicLong bytesRead = new AtomicLong();

    RequestBody(Runnable askForMore) {
        this.askForMore = askForMore;
    }

    void add(byte[] bytes) {
        pieces.add(new Piece(Kind.BYTES, ByteBuffer.wrap(bytes)));
    }

    void end() {
        pieces.add(new Piece(Kind.END, ByteBuffer.allocate(0)));
    }

    /** Has no effect after {@link #end}. */
    void cutShort() {
        pieces.add(new Piece(Kind.CUT_SHORT, ByteBuffer.allocate(0)));
    }

    long bytesRead() {
        return bytesRead.get();
    }

    /** A body with a part missing throws, and is never read to its end. */
    InputStream open(Duration timeout, Runnable checkCancelled) {
        return new InputStream() {
            private Piece piece = new Piece(Kind.BYTES, ByteBuffer.allocate(0));

            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                while (length > 0 && !piece.bytes().hasRemaining()) {
                    if (piece.kind() == Kind.END) {
                        return -1;
                    }
                    if (piece.kind() == Kind.CUT_SHORT) {
                        throw ErrorCode.INTERRUPTED.error("The request's body was cut short. Nothing was loaded.");
                    }
                    piece = next(timeout, checkCancelled);
                    bytesRead.addAndGet(piece.bytes().remaining());
                }
                int count = Math.min(length, piece.bytes().remaining());
                piece.bytes().get(target, offset, count);
                return count;
            }
        };
    }

    private Piece next(Duration timeout, Runnable checkCancelled) {
        try {
            for (long waited = 0; waited < timeout.toMillis(); waited += CHECK_MILLIS) {
                checkCancelled.run();
                if (pieces.isEmpty()) {
                    askForMore.run();
                }
                Piece piece = pieces.poll(CHECK_MILLIS, TimeUnit.MILLISECONDS);
                if (piece != null) {
                    return piece;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.INTERRUPTED.causedBy(e, "The load was interrupted");
        }
        throw ErrorCode.INTERRUPTED.error(
                "The client sent nothing for %s s, the limit of net_read_timeout. Nothing was loaded.",
                timeout.toSeconds());
    }
}
