package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * A channel as a connection's thread sees it: blocking, and bounded in both directions. It keeps reading while a
 * statement runs, which is how a disconnect is noticed.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
final class Wire extends SimpleChannelInboundHandler<Packet> {
    /** For a wait that no statement can cancel. */
    static final Runnable UNCANCELLABLE = () -> {};

    private static final Logger LOG = LogManager.getLogger(Wire.class);
    private static final int LOGIN_PACKET_BYTES = 128 << 10;
    private static final int MOST_QUEUED_BYTES = 1 << 20;
    /** What a queued packet counts for besides its payload, so that empty ones cannot pile up. */
    private static final int PACKET_OVERHEAD_BYTES = 128;

    private static final long LINGER_SECONDS = 1;

    private final Channel channel;
    private final InetSocketAddress peer;
    private final Queue<Packet> packets = new ArrayDeque<>();
    private long queuedBytes;
    private volatile int packetLimit = LOGIN_PACKET_BYTES;

    Wire(Channel channel) {
        this.channel = channel;
        this.peer = (InetSocketAddress) channel.remoteAddress();
    }

    InetSocketAddress peer() {
        return peer;
    }

    boolean isEncrypted() {
        return channel.pipeline().get(SslHandler.class) != null;
    }

    int packetLimit() {
        return packetLimit;
    }

    void setPacketLimit(int bytes) {
        packetLimit = bytes;
    }

    /**
     * Waits for the next packet.
     *
     * @param checkCancelled throws to end the wait; it is asked again after each {@link #wake}
     */
    synchronized Packet read(Duration timeout, Runnable checkCancelled) throws ConnectionClosed {
        await(() -> !packets.isEmpty(), timeout, checkCancelled);
        Packet packet = packets.remove();
        adjustQueue(-weight(packet));
        return packet;
    }

    /** Sends a copy of the bytes, without waiting. */
    void write(ByteBuf bytes) {
        channel.writeAndFlush(channel.alloc().ioBuffer(bytes.readableBytes()).writeBytes(bytes));
    }

    /** Waits until the client has taken most of what was written. */
    synchronized void awaitWritable(Duration timeout, Runnable checkCancelled) throws ConnectionClosed {
        await(channel::isWritable, timeout, checkCancelled);
    }

    synchronized void wake() {
        notifyAll();
    }

    /** Closes once what was written has been sent, or soon in any case. */
    void closeAfterWrites() {
        if (channel.isOpen()) {
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(sent -> close());
            channel.eventLoop().schedule(this::close, LINGER_SECONDS, TimeUnit.SECONDS);
        }
    }

    void close() {
        channel.close();
    }

    @Override
    protected synchronized void channelRead0(ChannelHandlerContext context, Packet packet) {
        packets.add(packet);
        adjustQueue(weight(packet));
        notifyAll();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        wake();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        wake();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause.getCause() instanceof IOException handshake) {
            LOG.info(
                    "Closing the connection from {}: TLS failed: {}",
                    peer,
                    handshake.getClass().getSimpleName());
        } else if (!(cause instanceof IOException)) {
            LOG.error("Closing the connection from {}", peer, cause);
        }
        close();
    }

    private void await(BooleanSupplier ready, Duration timeout, Runnable checkCancelled) throws ConnectionClosed {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            if (!channel.isActive()) {
                throw new ConnectionClosed("the client has disconnected");
            }
            checkCancelled.run();
            if (ready.getAsBoolean()) {
                return;
            }
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                close();
                throw new ConnectionClosed("the client was silent for " + timeout.toSeconds() + " seconds");
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                close();
                throw new ConnectionClosed("its thread was interrupted");
            }
        }
    }

    /** Reading stops when the queue is full. Only the event loop switches it, so that two switches cannot cross. */
    private void adjustQueue(long change) {
        boolean wasFull = isFull();
        queuedBytes += change;
        if (isFull() == wasFull) {
            return;
        }
        if (channel.eventLoop().inEventLoop()) {
            updateReading();
        } else {
            channel.eventLoop().execute(this::updateReading);
        }
    }

    private synchronized void updateReading() {
        channel.config().setAutoRead(!isFull());
    }

    private boolean isFull() {
        return queuedBytes > MOST_QUEUED_BYTES;
    }

    private static long weight(Packet packet) {
        return (long) packet.payload().readableBytes() + PACKET_OVERHEAD_BYTES;
    }
}
