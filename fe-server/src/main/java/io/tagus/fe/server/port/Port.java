package io.tagus.fe.server.port;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.tagus.common.ErrorCode;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A listening socket, its connections, and the threads that serve them. */
public final class Port implements AutoCloseable {
    private final EventLoopGroup loops;
    private final ChannelGroup channels;
    private final Workers workers;

    public Port(String name, int loopCount, Workers workers) {
        this.loops = new MultiThreadIoEventLoopGroup(
                loopCount, new DefaultThreadFactory(name, true), NioIoHandler.newFactory());
        this.channels = new DefaultChannelGroup(loops.next(), true);
        this.workers = workers;
    }

    /**
     * Opens the port, or any free one for port 0, and returns its number.
     *
     * @param kind what an error calls it
     * @param flag the option that chooses it
     * @param accept sets up each new connection
     */
    public int listen(InetSocketAddress address, String kind, String flag, Consumer<SocketChannel> accept) {
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        channels.add(channel);
                        accept.accept(channel);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw ErrorCode.UNAVAILABLE.causedBy(
                    bound.cause(),
                    "Cannot listen on %s %s of %s: %s. Stop what uses it, or choose another with %s.",
                    kind,
                    address.getPort(),
                    NetUtil.toAddressString(address.getAddress()),
                    bound.cause().getMessage(),
                    flag);
        }
        channels.add(bound.channel());
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    /** Closes the port and every connection, and waits for their statements to end. */
    @Override
    public void close() {
        channels.close().awaitUninterruptibly();
        workers.close();
        loops.shutdownGracefully(0, Workers.STOP_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
