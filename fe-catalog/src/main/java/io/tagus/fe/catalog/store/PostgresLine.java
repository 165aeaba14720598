package io.tagus.fe.catalog.store;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** One connection to PostgreSQL, which one thread uses at a time. After a failure, the next use opens another. */
final class PostgresLine implements AutoCloseable {
    /** Something done with the connection. */
    @FunctionalInterface
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final PGSimpleDataSource source;
    private @Nullable Connection connection;
    private boolean closed;

    PostgresLine(PGSimpleDataSource source) {
        this.source = source;
    }

    /**
     * Each statement commits by itself, so a frontend that is paused between two holds no lock. The work must be safe to
     * repeat: a connection that broke while idle is found out only by using it.
     */
    synchronized <T> T each(Work<T> work) {
        if (connection != null) {
            try {
                return once(work);
            } catch (TagusException e) {
                if (!(e.getCause() instanceof SQLException cause && isBroken(cause))) {
                    throw e;
                }
            }
        }
        return once(work);
    }

    /** The work may be repeated, but never the commit: if that fails, its outcome is unknown. */
    synchronized <T> T transaction(Work<T> work) {
        T result = each(open -> {
            open.setAutoCommit(false);
            return work.run(open);
        });
        return once(open -> {
            open.commit();
            open.setAutoCommit(true);
            return result;
        });
    }

    private <T> T once(Work<T> work) {
        try {
            return work.run(open());
        } catch (SQLException e) {
            drop();
            SQLException cause = Objects.requireNonNullElse(e.getNextException(), e);
            String reason =
                    String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
            throw ErrorCode.STORAGE.causedBy(cause, "The catalog's %s failed: %s", place(), reason);
        } catch (RuntimeException | Error e) {
            drop();
            throw e;
        }
    }

    /** The states of a lost connection, and of one that the server ended. */
    private static boolean isBroken(SQLException e) {
        return String.valueOf(e.getSQLState()).matches("08.*|57P.*");
    }

    /** Names the database, and never the URL, which may hold a password. */
    String place() {
        return "PostgreSQL database '%s' on %s"
                .formatted(source.getDatabaseName(), String.join(", ", source.getServerNames()));
    }

    static int update(Connection connection, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values)) {
            return statement.executeUpdate();
        }
    }

    /** Reads the current row of a result. */
    @FunctionalInterface
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    static <T> List<T> query(Connection connection, String sql, Row<T> reader, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values);
                ResultSet rows = statement.executeQuery()) {
            List<T> read = new ArrayList<>();
            while (rows.next()) {
                read.add(reader.read(rows));
            }
            return read;
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    @Override
    public synchronized void close() {
        closed = true;
        drop();
    }

    private Connection open() throws SQLException {
        if (closed) {
            throw new SQLException("this frontend has closed it");
        }
        Connection open = connection;
        if (open == null) {
            open = source.getConnection();
            connection = open;
            update(open, "SET default_transaction_isolation = 'read committed'");
            query(
                    open,
                    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'",
                    row -> true);
        }
        return open;
    }

    /** The server rolls back what the connection had begun. */
    private void drop() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            try {
                open.close();
            } catch (SQLException alreadyBroken) {
                // There is nothing left to close.
            }
        }
    }
}
