package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The file that a client sends for LOAD DATA LOCAL, one packet at a time. An empty packet ends it. */
final class LocalFile extends InputStream {
    private final Link link;
    private final Duration timeout;
    private final Runnable checkCancelled;
    private ByteBuf chunk = Unpooled.EMPTY_BUFFER;
    private boolean ended;
    /** Kept, so that a file with a part missing can never be read to its end. */
    private @Nullable TagusException failure;

    LocalFile(Link link, Duration timeout, Runnable checkCancelled) {
        this.link = link;
        this.timeout = timeout;
        this.checkCancelled = checkCancelled;
    }

    @Override
    public synchronized int read() {
        return fill() ? chunk.readUnsignedByte() : -1;
    }

    @Override
    public synchronized int read(byte[] target, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, target.length);
        if (length == 0) {
            return 0;
        }
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, chunk.readableBytes());
        chunk.readBytes(target, offset, count);
        return count;
    }

    /** Discards what the statement left unread. The client listens for an answer only once it has sent it all. */
    synchronized void skipRest() throws ConnectionClosed {
        failure = ErrorCode.INTERRUPTED.error("The statement that asked for the client's file has ended");
        while (!ended) {
            Packet packet = link.wire().read(timeout, Wire.UNCANCELLABLE);
            link.writer().answer(packet);
            ended = !packet.tooLarge() && !packet.payload().isReadable();
        }
    }

    private boolean fill() {
        if (failure != null) {
            throw failure;
        }
        if (!ended && !chunk.isReadable()) {
            chunk = nextChunk();
            ended = !chunk.isReadable();
        }
        return !ended;
    }

    private ByteBuf nextChunk() {
        try {
            return link.read(timeout, checkCancelled).payload();
        } catch (ConnectionClosed e) {
            failure = ErrorCode.INTERRUPTED.causedBy(e, "The client's file was cut short: %s", e.getMessage());
            throw failure;
        } catch (TagusException e) {
            failure = e;
            throw e;
        }
    }
}
