package io.tagus.fe.server.http;

import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.ssl.OptionalSslHandler;
import io.tagus.common.settings.Setting;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.Failures;
import io.tagus.fe.server.mysql.Tls;
import io.tagus.fe.server.port.Port;
import io.tagus.fe.server.port.Workers;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Listens for HTTP clients. A connection carries one request, which runs on a thread of its own. */
public final class HttpServer implements AutoCloseable {
    public static final Setting<Boolean> REQUIRE_HTTPS =
            Setting.flag("require_https", false, "Whether the HTTP port refuses requests without TLS.");

    private static final int HEADER_BYTES = 256 << 10;
    private static final int CHUNK_BYTES = 64 << 10;
    private final StreamLoadEndpoint endpoint;
    private final @Nullable StatusPages pages;
    private final Tls tls;
    private final LongSupplier mostRequests;
    private final Supplier<Duration> headerTimeout;
    private final Workers workers = new Workers("tagus-http-request");
    private final Port port = new Port("tagus-http", 1, workers);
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
        this.endpoint = new StreamLoadEndpoint(engine, workers, new ErrorLogs(random));
        this.mostRequests = mostRequests;
        this.headerTimeout = headerTimeout;
    }

    /** Opens the port, or any free one for port 0, and returns its number. */
    public int listen(InetSocketAddress address) {
        return port.listen(address, "HTTP port", "--http-port", this::accept);
    }

    /** Closes the port and every connection, and waits for their loads to end. */
    @Override
    public void close() {
        port.close();
    }

    private void accept(SocketChannel channel) {
        channel.config().setAutoRead(false);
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
        workers.execute(() -> {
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
}
