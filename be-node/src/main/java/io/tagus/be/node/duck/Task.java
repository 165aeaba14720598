package io.tagus.be.node.duck;

import io.tagus.be.api.query.BatchStream;
import io.tagus.common.ErrorCode;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;

/**
 * One piece of work on its own DuckDB connection. One thread at a time works with it; any thread may cancel or close
 * it. Every failure comes out as a {@link io.tagus.common.TagusException}.
 */
public final class Task implements AutoCloseable {
    private static final Logger LOG = LogManager.getLogger(Task.class);
    private static final int BATCH_ROWS = 2048;
    private static final long INTERRUPT_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** Something done with the connection. */
    @FunctionalInterface
    public interface Step<T> {
        T run(DuckDBConnection connection) throws SQLException, IOException;
    }

    /** Reads the current row of a result. */
    @FunctionalInterface
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    private final String queryId;
    private final DuckDBConnection connection;
    private final DuckErrors errors;
    private final BufferAllocator allocator;
    private final Tasks tasks;
    private final ReentrantLock working = new ReentrantLock();
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final List<Runnable> cancelActions = new CopyOnWriteArrayList<>();
    private volatile boolean cancelled;
    private volatile boolean stopped;
    private boolean closed;
    private int tables;

    Task(String queryId, DuckDBConnection connection, DuckErrors errors, BufferAllocator allocator, Tasks tasks) {
        this.queryId = queryId;
        this.connection = connection;
        this.errors = errors;
        this.allocator = allocator;
        this.tasks = tasks;
    }

    public String queryId() {
        return queryId;
    }

    /** A name for a temporary table. No input's name starts with an underscore. */
    public String newTableName() {
        return "_t" + tables++;
    }

    public <T> T call(Step<T> step) {
        working.lock();
        try {
            checkCancelled();
            return step.run(connection);
        } catch (SQLException | IOException e) {
            checkCancelled();
            throw errors.translate(e);
        } finally {
            working.unlock();
        }
    }

    /** Starts other work of the same query, on another thread and connection. It cannot see this task's temporary tables. */
    public <T> CompletableFuture<T> aside(Function<Task, T> work) {
        return CompletableFuture.supplyAsync(() -> tasks.run(queryId, work), tasks.background());
    }

    /** Runs a statement that yields no rows. */
    public void run(String sql) {
        LOG.debug("Query {} runs: {}", queryId, sql);
        call(unused -> {
            try (Statement statement = connection.createStatement()) {
                return statement.execute(sql);
            }
        });
    }

    /** Keeps the rows of a SELECT in a new temporary table, and returns its name. */
    public String keep(String select) {
        String table = newTableName();
        run("CREATE TEMP TABLE " + table + " AS " + select);
        return table;
    }

    /** The rows of a table. Creating it by a prepared statement would give the count too, but plans it twice. */
    public long count(String table) {
        return list("SELECT count(*) FROM " + table, row -> row.getLong(1)).get(0);
    }

    /** Runs an UPDATE or DELETE, and returns the number of rows. */
    public long change(String sql) {
        return call(unused -> {
            try (Statement statement = connection.createStatement()) {
                return statement.executeLargeUpdate(sql);
            }
        });
    }

    /** Runs a statement with a small result. */
    public <T> List<T> list(String sql, RowMapper<T> mapper) {
        return first(Integer.MAX_VALUE, sql, mapper);
    }

    /** Reads at most so many rows. DuckDB takes longer to plan a LIMIT than to read a small table. */
    public <T> List<T> first(int count, String sql, RowMapper<T> mapper) {
        return call(unused -> {
            try (Statement statement = connection.createStatement();
                    ResultSet result = query(statement, sql)) {
                List<T> rows = new ArrayList<>();
                while (rows.size() < count && result.next()) {
                    rows.add(mapper.map(result));
                }
                return rows;
            }
        });
    }

    /** Starts a SELECT whose rows are made as they are pulled. The task ends with the stream. */
    public BatchStream stream(String select) {
        return call(unused -> {
            Statement statement = connection.createStatement();
            resources.push(statement);
            DuckDBResultSet result = (DuckDBResultSet) query(statement, select);
            ArrowReader reader = (ArrowReader) result.arrowExportStream(allocator, BATCH_ROWS);
            resources.push(reader);
            return new Batches(reader, reader.getVectorSchemaRoot());
        });
    }

    /**
     * When a streaming query fails before its first rows, the driver drops the error and reports an invalid result set.
     * EXPLAIN ANALYZE runs the same plan without streaming, and so fails again, with the real error.
     */
    private ResultSet query(Statement statement, String sql) throws SQLException {
        LOG.debug("Query {} runs: {}", queryId, sql);
        try {
            return statement.executeQuery(sql);
        } catch (SQLException e) {
            if (cancelled || !"Invalid Input Error: Invalid result set".equals(e.getMessage())) {
                throw e;
            }
            try (Statement again = connection.createStatement()) {
                again.execute("EXPLAIN ANALYZE " + sql);
            }
            throw ErrorCode.BACKEND_FAILED.causedBy(
                    e, "The query failed for a cause that has passed, such as a shortage of memory. Run it again.");
        }
    }

    /** Closes the resource when the task ends, before those that were added earlier. */
    public void onClose(AutoCloseable resource) {
        working.lock();
        try {
            if (closed) {
                release(resource);
            } else {
                resources.push(resource);
            }
        } finally {
            working.unlock();
        }
    }

    /** Runs the action if the task is, or has been, cancelled. It may run twice. */
    public void onCancel(Runnable action) {
        cancelActions.add(action);
        if (cancelled) {
            action.run();
        }
    }

    public void checkCancelled() {
        if (cancelled) {
            throw stopped ? DuckErrors.stopped() : DuckErrors.interrupted();
        }
    }

    void cancel() {
        cancelled = true;
        cancelActions.forEach(tasks.background()::execute);
        // DuckDB forgets an interrupt that comes just before a statement starts, so one is not enough.
        tasks.background().execute(() -> {
            while (working.isLocked() && interrupt()) {
                LockSupport.parkNanos(INTERRUPT_INTERVAL_NANOS);
            }
        });
    }

    /** Cancels the task because its backend is stopping, and waits until it is out of DuckDB. */
    @SuppressWarnings("LockNotBeforeTry") // Taking the lock is the wait; nothing runs under it.
    void stop() {
        stopped = true;
        cancel();
        working.lock();
        working.unlock();
    }

    private synchronized boolean interrupt() {
        if (!closed) {
            DuckDb.interrupt(connection);
        }
        return !closed;
    }

    @Override
    public void close() {
        if (!working.tryLock()) {
            cancel();
            working.lock();
        }
        try {
            cancelled = true;
            synchronized (this) {
                closed = true;
            }
            while (!resources.isEmpty()) {
                release(resources.pop());
            }
        } finally {
            working.unlock();
        }
    }

    private void release(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            LOG.warn("Query {} could not release a resource", queryId, e);
        }
    }

    private final class Batches implements BatchStream {
        private final ArrowReader reader;
        private final VectorSchemaRoot batch;

        Batches(ArrowReader reader, VectorSchemaRoot batch) {
            this.reader = reader;
            this.batch = batch;
        }

        @Override
        public boolean next() {
            boolean more = call(unused -> reader.loadNextBatch());
            // An interrupted query may look as if it had ended.
            checkCancelled();
            return more;
        }

        @Override
        public VectorSchemaRoot batch() {
            return batch;
        }

        @Override
        public void close() {
            Task.this.close();
        }
    }
}
