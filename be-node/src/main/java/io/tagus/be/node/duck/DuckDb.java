package io.tagus.be.node.duck;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.common.ErrorCode;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.locks.Lock;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** One in-memory DuckDB instance, started at first use, that can reach only the folders it is given. */
public final class DuckDb implements AutoCloseable {
    /**
     * What an instance may use.
     *
     * @param memorySetting the name of the setting that gave {@code memoryMegabytes}, for messages
     * @param spill where to put what outgrows memory; null to fail instead
     */
    public record Limits(
            String memorySetting,
            long memoryMegabytes,
            int threads,
            List<Path> folders,
            @Nullable Path spill) {}

    /** Adds to an instance before its first use. */
    @FunctionalInterface
    public interface Setup {
        void apply(DuckDBConnection connection) throws SQLException;
    }

    private final Limits limits;
    private final List<Setup> setups;
    private @Nullable DuckDBConnection root;
    private boolean closed;

    public DuckDb(Limits limits, List<Setup> setups) {
        this.limits = limits;
        this.setups = setups;
    }

    Limits limits() {
        return limits;
    }

    /** A connection of its own, whose temporary tables go when it closes. */
    synchronized DuckDBConnection connect() throws SQLException {
        if (closed) {
            throw DuckErrors.stopped();
        }
        if (root == null) {
            root = start();
        }
        return root.duplicate();
    }

    /**
     * Tries once to interrupt the connection. {@link Statement#cancel} does nothing once a statement has
     * returned a streaming result, while the query goes on, and the driver's method that always works is not public.
     */
    static void interrupt(DuckDBConnection connection) {
        try {
            Field lockField = DuckDBConnection.class.getDeclaredField("connRefLock");
            Method interrupt = DuckDBConnection.class.getDeclaredMethod("interrupt");
            lockField.setAccessible(true);
            interrupt.setAccessible(true);
            Lock lock = (Lock) lockField.get(connection);
            if (lock.tryLock()) {
                try {
                    interrupt.invoke(connection);
                } finally {
                    lock.unlock();
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The DuckDB driver cannot be interrupted", e);
        }
    }

    private DuckDBConnection start() throws SQLException {
        Properties options = new Properties();
        options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        options.setProperty("memory_limit", limits.memoryMegabytes() + "MiB");
        options.setProperty("threads", Integer.toString(limits.threads()));
        options.setProperty(
                "temp_directory", limits.spill() == null ? "" : limits.spill().toString());
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        options.setProperty("allow_community_extensions", "false");
        // The instance keeps nothing between tasks, so an internal error in one need not stop the others.
        options.setProperty("disable_database_invalidation", "true");
        DuckDBConnection connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
        try (Statement statement = connection.createStatement()) {
            for (Setup setup : setups) {
                setup.apply(connection);
            }
            String folders = limits.folders().stream()
                    .map(folder -> DuckDbSql.text(folder.toString()))
                    .collect(Collectors.joining(", "));
            statement.execute("SET GLOBAL TimeZone = 'UTC'");
            statement.execute("SET GLOBAL parquet_metadata_cache = true");
            // A sorted, partitioned COPY starts new files at each flush, and a write must give a tablet one. The sort
            // spills.
            statement.execute("SET GLOBAL partitioned_write_flush_threshold = " + Long.MAX_VALUE);
            statement.execute("SET GLOBAL allowed_directories = [" + folders + "]");
            statement.execute("SET GLOBAL enable_external_access = false");
            statement.execute("SET GLOBAL lock_configuration = true");
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
        return connection;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (root != null) {
            try {
                root.close();
            } catch (SQLException e) {
                throw ErrorCode.INTERNAL.causedBy(e, "DuckDB did not close");
            }
        }
    }
}
