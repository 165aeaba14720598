package io.tagus.regression.crash;

import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** One connection, with rows as text. */
record Sql(Connection connection) implements AutoCloseable {
    int update(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(sql);
        }
    }

    /** The rows, sorted, each as its cells joined by spaces. */
    List<String> rows(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                StringJoiner row = new StringJoiner(" ");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
        }
        rows.sort(null);
        return rows;
    }

    List<String> column(String sql, String label) throws SQLException {
        List<String> cells = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                cells.add(result.getString(label));
            }
        }
        return cells;
    }

    /** Waits until the cluster's only backend is alive. */
    void awaitBackend() {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> column("SHOW BACKENDS", "Alive").equals(List.of("true")));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
