package io.tagus.be.node.duck;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.grpc.Context;
import io.tagus.be.api.query.BatchStream;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;

/** The work that runs on one DuckDB instance, by query id. */
public final class Tasks implements AutoCloseable {
    private static final Duration CANCEL_MEMORY = Duration.ofMinutes(1);
    private static final int MOST_REMEMBERED_CANCELS = 100_000;
    private static final int IDLE_THREAD_SECONDS = 10;

    private final DuckDb database;
    private final DuckErrors errors;
    private final BufferAllocator allocator = new RootAllocator();
    private final Set<Task> running = ConcurrentHashMap.newKeySet();
    private final Cache<String, Boolean> cancelled = Caffeine.newBuilder()
            .expireAfterWrite(CANCEL_MEMORY)
            .maximumSize(MOST_REMEMBERED_CANCELS)
            .build();
    private final Executor background = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_THREAD_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), Tasks::daemon);
    private volatile boolean stopping;

    /** @param onFileError hears DuckDB's own words when it fails on a file */
    public Tasks(DuckDb database, Consumer<String> onFileError) {
        this.database = database;
        this.errors = new DuckErrors(database.limits(), onFileError);
    }

    /** Does work that is over when it returns. */
    public <T> T run(String queryId, Function<Task, T> work) {
        try (Task task = start(queryId)) {
            return work.apply(task);
        } catch (TagusException e) {
            throw stopping ? DuckErrors.stopped() : e;
        }
    }

    /** Streams the SELECT that {@code prepare} returns. Its task lasts until the stream is closed. */
    public BatchStream stream(String queryId, Function<Task, String> prepare) {
        Task task = start(queryId);
        try {
            return task.stream(prepare.apply(task));
        } catch (RuntimeException | Error e) {
            task.close();
            if (stopping) {
                throw DuckErrors.stopped();
            }
            throw e;
        }
    }

    public void cancel(String queryId) {
        cancelled.put(queryId, true);
        running.stream().filter(task -> task.queryId().equals(queryId)).forEach(Task::cancel);
    }

    public int count() {
        return running.size();
    }

    /** Threads for what a task waits on. They end by themselves when idle. */
    public Executor background() {
        return background;
    }

    private Task start(String queryId) {
        DuckDBConnection connection;
        try {
            connection = database.connect();
        } catch (SQLException e) {
            throw ErrorCode.BACKEND_FAILED.causedBy(e, "DuckDB did not start. The server log has the details.");
        }
        Task task = new Task(queryId, connection, errors, allocator, this);
        task.onClose(() -> running.remove(task));
        task.onClose(connection);
        running.add(task);
        endWithCaller(task);
        if (stopping || cancelled.getIfPresent(queryId) != null) {
            task.cancel();
        }
        return task;
    }

    /** Cancels this task alone if the remote call that started it is given up. A retry may reuse its query id. */
    private static void endWithCaller(Task task) {
        Context call = Context.current();
        Context.CancellationListener listener = unused -> task.cancel();
        call.addListener(listener, Runnable::run);
        task.onClose(() -> call.removeListener(listener));
    }

    /** Interrupts all work. An open stream's buffers stay valid until its reader closes it. */
    @Override
    public void close() {
        stopping = true;
        running.forEach(Task::stop);
        database.close();
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "tagus-backend");
        thread.setDaemon(true);
        return thread;
    }
}
