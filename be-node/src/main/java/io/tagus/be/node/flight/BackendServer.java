package io.tagus.be.node.flight;

import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.tagus.be.api.Backend;
import io.tagus.be.api.flight.ClusterToken;
import io.tagus.be.api.flight.NodeTls;
import io.tagus.be.api.flight.Protocol;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.common.ErrorCode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.auth.ServerAuthHandler;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Serves a backend to frontends and peers, over Arrow Flight. */
public final class BackendServer implements AutoCloseable {
    private static final Logger LOG = LogManager.getLogger(BackendServer.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int STOP_SECONDS = 5;

    private final Server server;
    private final int port;
    private final ExecutorService workers;
    private final BufferAllocator allocator;

    private BackendServer(Server server, ExecutorService workers, BufferAllocator allocator) {
        this.server = server;
        this.port = server.getPort();
        this.workers = workers;
        this.allocator = allocator;
    }

    /** @param port 0 for any free one */
    public static BackendServer start(Backend backend, String bindHost, int port, ClusterToken token) {
        return start(backend, bindHost, port, token, PATIENCE);
    }

    /** @param patience a caller is pinged after this much silence, and its work is cancelled after as much again */
    public static BackendServer start(
            Backend backend, String bindHost, int port, ClusterToken token, Duration patience) {
        ExecutorService workers = Executors.newCachedThreadPool(BackendServer::daemon);
        BufferAllocator allocator = new RootAllocator();
        BackendService service = new BackendService(backend, allocator, workers);
        try {
            Server server = NettyServerBuilder.forAddress(
                            new InetSocketAddress(InetAddress.getByName(bindHost), port),
                            token.tls().map(NodeTls::forListener).orElseGet(InsecureServerCredentials::create))
                    .executor(workers)
                    .maxInboundMessageSize(Protocol.MOST_MESSAGE_BYTES)
                    .keepAliveTime(patience.toNanos(), TimeUnit.NANOSECONDS)
                    .keepAliveTimeout(patience.toNanos(), TimeUnit.NANOSECONDS)
                    .addService(
                            FlightGrpcUtils.createFlightService(allocator, service, ServerAuthHandler.NO_OP, workers))
                    .intercept(new Gate(token))
                    .build();
            return new BackendServer(server.start(), workers, allocator);
        } catch (IOException e) {
            workers.shutdown();
            throw ErrorCode.UNAVAILABLE.causedBy(
                    e,
                    "The backend cannot listen on %s (%s). Choose another address or port.",
                    new BackendAddress(bindHost, port),
                    Objects.requireNonNullElse(e.getCause(), e).getMessage());
        }
    }

    public int port() {
        return port;
    }

    /** The Arrow memory that file transfers hold. */
    public long bufferedBytes() {
        return allocator.getAllocatedMemory();
    }

    /** Frees the port and cancels the calls in flight. The backend stays open. */
    @Override
    public void close() {
        server.shutdownNow();
        try {
            boolean disconnected = server.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
            workers.shutdown();
            if (!disconnected || !workers.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("Calls on port {} were still running when it closed", port);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "tagus-flight");
        thread.setDaemon(true);
        return thread;
    }
}
