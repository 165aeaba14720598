package io.tagus.be.api.flight;

import io.tagus.be.api.Backend;
import io.tagus.be.api.BackendDirectory;
import io.tagus.be.api.node.BackendAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** The backends in other processes, with one connection to each. */
public final class RemoteBackends implements BackendDirectory, AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int PINGS_PER_PATIENCE = 5;
    private static final int IDLE_THREAD_SECONDS = 10;
    private static final String CLOSED = "its caller is shutting down.";

    private final ClusterToken token;
    private final Duration patience;
    private final BufferAllocator allocator = new RootAllocator();
    private final Map<BackendAddress, Connection> connections = new ConcurrentHashMap<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(RemoteBackends::daemon);
    private final Executor background = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_THREAD_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            RemoteBackends::daemon);
    private boolean closed;

    public RemoteBackends(ClusterToken token) {
        this(token, PATIENCE);
    }

    /** @param patience how long a backend may take to answer a ping or a heartbeat */
    @SuppressWarnings("FutureReturnValueIgnored")
    public RemoteBackends(ClusterToken token, Duration patience) {
        this.token = token;
        this.patience = patience;
        long interval = patience.toNanos() / PINGS_PER_PATIENCE;
        timer.scheduleWithFixedDelay(
                () -> connections.values().forEach(connection -> connection.watch(background)),
                interval,
                interval,
                TimeUnit.NANOSECONDS);
    }

    /** Neither waits nor fails: each call connects if it must. */
    @Override
    public Backend at(BackendAddress address) {
        return new RemoteBackend(() -> connection(address), allocator, background);
    }

    /**
     * Fails the calls in flight to a backend that is known to be dead. The next call connects anew.
     *
     * @param reason follows "Backend host:port is unavailable: " in their errors
     */
    public void disconnect(BackendAddress address, String reason) {
        Connection connection = connections.get(address);
        if (connection != null) {
            connection.reset(reason);
        }
    }

    /** The Arrow memory that open streams hold. */
    public long bufferedBytes() {
        return allocator.getAllocatedMemory();
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.shutdownNow();
        connections.values().forEach(connection -> connection.close(CLOSED));
    }

    private synchronized Connection connection(BackendAddress address) {
        if (closed) {
            throw WireErrors.unavailable(address, CLOSED, null);
        }
        try {
            return connections.computeIfAbsent(address, unused -> new Connection(address, token, patience, allocator));
        } catch (IllegalArgumentException e) {
            throw WireErrors.unavailable(address, "that is not a valid host name and port. Use its IP address.", e);
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "tagus-flight-client");
        thread.setDaemon(true);
        return thread;
    }
}
