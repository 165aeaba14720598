package io.tagus.fe.server.mysql;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.engine.Engine;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Listens for MySQL clients. */
public final class MysqlServer implements AutoCloseable {
    public static final Setting<Long> MAX_CONNECTIONS = Setting.number(
                    "qe_max_connection", 1024, 1, 65_536, "The most MySQL connections at a time.")
            .asMutable();
    public static final Setting<Long> LOGIN_TIMEOUT = Setting.number(
                    "login_timeout_second", 10, 1, 3600, "How long a client may take over each step of its login.")
            .asMutable();
    static final Setting<Long> MAX_PREPARED = Setting.number(
            "max_prepared_stmt_count", 4096, 0, 1 << 20, "The most prepared statements of one connection.");
    public static final List<Setting<?>> SETTINGS =
            List.of(MAX_CONNECTIONS, LOGIN_TIMEOUT, MAX_PREPARED, Tls.CERTIFICATE, Tls.KEY, Tls.REQUIRED);

    private static final Logger LOG = LogManager.getLogger(MysqlServer.class);
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(128 << 10, 256 << 10);
    /** Parsing and planning recurse over expressions. A stack costs memory only as deep as it is used. */
    private static final long STACK_BYTES = 16 << 20;

    private static final long STOP_SECONDS = 20;

    private final Engine engine;
    private final Settings settings;
    private final RandomGenerator random;
    private final Tls tls;
    private final EventLoopGroup loops;
    private final ChannelGroup channels;
    private final ExecutorService threads;
    private final AtomicInteger connections = new AtomicInteger();

    /** @param random makes login nonces, so it must be unpredictable */
    public MysqlServer(Engine engine, Settings settings, Tls tls, RandomGenerator random) {
        this.tls = tls;
        this.engine = engine;
        this.settings = settings;
        this.random = random;
        int loopCount = Math.max(1, Runtime.getRuntime().availableProcessors() / 4);
        this.loops = new MultiThreadIoEventLoopGroup(
                loopCount, new DefaultThreadFactory("tagus-network", true), NioIoHandler.newFactory());
        this.channels = new DefaultChannelGroup(loops.next(), true);
        AtomicInteger count = new AtomicInteger();
        this.threads = Executors.newCachedThreadPool(work -> {
            Thread thread = new Thread(null, work, "tagus-connection-" + count.incrementAndGet(), STACK_BYTES);
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Opens the port, or any free one for port 0, and returns the address. */
    public InetSocketAddress listen(InetSocketAddress address) {
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        accept(channel);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw ErrorCode.UNAVAILABLE.causedBy(
                    bound.cause(),
                    "Cannot listen on port %s of %s: %s. Stop what uses it, or choose another with --port.",
                    address.getPort(),
                    NetUtil.toAddressString(address.getAddress()),
                    bound.cause().getMessage());
        }
        channels.add(bound.channel());
        return new InetSocketAddress(
                address.getAddress(), ((InetSocketAddress) bound.channel().localAddress()).getPort());
    }

    /** Closes the port and every connection, and waits for their statements to end. */
    @Override
    public void close() {
        channels.close().awaitUninterruptibly();
        threads.shutdown();
        try {
            if (!threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("Stopping while statements are still running");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        loops.shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private void accept(Channel channel) {
        Wire wire = new Wire(channel);
        SslContext certificate = tls.context();
        if (certificate != null) {
            channel.pipeline().addLast(new TlsSwitch(certificate));
        }
        channel.pipeline().addLast(new PacketDecoder(wire::packetLimit), wire);
        channels.add(channel);
        Link link = Link.over(wire);
        long limit = settings.get(MAX_CONNECTIONS);
        if (connections.incrementAndGet() > limit) {
            connections.decrementAndGet();
            link.replies()
                    .refusal(ErrorCode.TOO_MANY_CONNECTIONS.error(
                            "Too many connections: the limit is %s. Close some, or raise %s.",
                            limit, MAX_CONNECTIONS.name()));
            link.writer().flush();
            wire.closeAfterWrites();
            return;
        }
        Login login = new Login(link, random, Duration.ofSeconds(settings.get(LOGIN_TIMEOUT)), tls);
        Connection connection = new Connection(engine, link, login, settings.get(MAX_PREPARED));
        channel.closeFuture().addListener(closed -> runUnlessStopped(connection::abandon));
        runUnlessStopped(() -> {
            try {
                connection.run();
            } finally {
                connections.decrementAndGet();
            }
        });
    }

    private void runUnlessStopped(Runnable work) {
        if (!threads.isShutdown()) {
            threads.execute(work);
        }
    }
}
