package io.tagus.fe.server;

import java.sql.Connection;
import java.sql.SQLException;

/** One JDBC connection of a test. */
public record SqlClient(Connection connection) implements SqlCalls, AutoCloseable {
    /** An {@link SQLException} that a test need not declare. */
    public static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Failure(String doing, SQLException cause) {
            super(cause.getMessage() + "\n  in: " + doing.substring(0, Math.min(doing.length(), 500)), cause);
        }

        @Override
        public synchronized SQLException getCause() {
            return (SQLException) super.getCause();
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new Failure("close", e);
        }
    }
}
