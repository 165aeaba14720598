package io.tagus.fe.server.http;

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
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.Failures;
import io.tagus.fe.server.mysql.Tls;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Listens for HTTP clients. A connection carries one request, which runs on a thread of its own. */
public final class HttpServer implements AutoCloseable {
    public static final Setting<Boolean> REQUIRE_HTTPS =
            Setting.flag("require_https", false, "Whether the HTTP port refuses requests without TLS.");

    private static final Logger LOG = LogManager.getLogger(HttpServer.class);
    private static final int HEADER_BYTES = 256 << 10;
    private static final int CHUNK_BYTES = 64 << 10;
    /** Parsing and planning recurse over expressions. */
    private static final long STACK_BYTES = 16 << 20;

    private static final long STOP_SECONDS = 20;

    private final StreamLoadEndpoint endpoint;
    private final @Nullable StatusPages pages;
    private final Tls tls;
    private final LongSupplier mostRequests;
    private final Supplier<Duration> headerTimeout;
    private final EventLoopGroup loops =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("tagus-http", true), NioIoHandler.newFactory());
    private final ChannelGroup channels = new DefaultChannelGroup(loops.next(), true);
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(null, work, "tagus-http-request", STACK_BYTES);
        thread.setDaemon(true);
        return thread;
    });
    private final AtomicInteger requests = new AtomicInteger();

    public HttpServer(
            Engine engine, RandomGenerator random, LongSupplier mostRequests, Supplier<Duration> headerTimeout) {
        this(engine, random, mostRequests, headerTimeout, null, new Tls(null, false));
    }

    /**
     * @param pages null to serve only loads
     * @param tls with a certificate, the one port takes HTTPS too
     */
    public HttpServer(
            Engine engine,
            RandomGenerator random,
            LongSupplier mostRequests,
            Supplier<Duration> headerTimeout,
            @Nullable StatusPages pages,
            Tls tls) {
        this.pages = pages;
        this.tls = tls;
        this.endpoint = new StreamLoadEndpoint(engine, this::runUnlessStopped, new ErrorLogs(random));
        this.mostRequests = mostRequests;
        this.headerTimeout = headerTimeout;
    }

    /** Opens the port, or any free one for port 0, and returns its number. */
    public int listen(InetSocketAddress address) {
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.AUTO_READ, false)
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
                    "Cannot listen on HTTP port %s of %s: %s. Stop what uses it, or choose another with --http-port.",
                    address.getPort(),
                    NetUtil.toAddressString(address.getAddress()),
                    bound.cause().getMessage());
        }
        channels.add(bound.channel());
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    /** Closes the port and every connection, and waits for their loads to end. */
    @Override
    public void close() {
        channels.close().awaitUninterruptibly();
        threads.shutdown();
        try {
            if (!threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("Stopping while loads are still running");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        loops.shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private void accept(SocketChannel channel) {
        channels.add(channel);
        if (tls.context() != null) {
            channel.pipeline().addLast(new OptionalSslHandler(tls.context()));
        }
        channel.pipeline()
                .addLast(
                        new HttpServerCodec(new HttpDecoderConfig()
                                .setMaxHeaderSize(HEADER_BYTES)
                                .setMaxChunkSize(CHUNK_BYTES)),
                        new HttpCall(channel, headerTimeout.get(), this::serve));
    }

    private void serve(HttpCall call) {
        if (tls.required() && !call.isEncrypted()) {
            call.refuse(
                    HttpResponseStatus.FORBIDDEN,
                    "This port takes only HTTPS while require_https is on. Use https://.");
            return;
        }
        long limit = mostRequests.getAsLong();
        if (requests.incrementAndGet() > limit) {
            requests.decrementAndGet();
            call.refuse(
                    HttpResponseStatus.SERVICE_UNAVAILABLE,
                    "Too many requests: the limit is " + limit + ". Try again later, or raise qe_max_connection.");
            return;
        }
        runUnlessStopped(() -> {
            try {
                if (pages == null || !pages.serve(call)) {
                    endpoint.serve(call);
                }
            } catch (RuntimeException | Error e) {
                call.refuse(
                        HttpResponseStatus.INTERNAL_SERVER_ERROR,
                        Failures.forClient(e).getMessage());
            } finally {
                requests.decrementAndGet();
            }
        });
    }

    private void runUnlessStopped(Runnable work) {
        if (!threads.isShutdown()) {
            threads.execute(work);
        }
    }
}
