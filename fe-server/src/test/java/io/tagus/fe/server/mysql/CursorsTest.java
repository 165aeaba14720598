package io.tagus.fe.server.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.server.SqlCalls;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CursorsTest {
    private static final int ROWS = 10_000;
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder).manualJobs().start();
        server.execute(
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE digits (n INT)",
                "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void fill() {
        server.execute(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t AS SELECT a.n * 1000 + b.n * 100 + c.n * 10 + e.n AS n FROM digits a, digits b, digits c, digits e");
    }

    @Test
    void twoCursorsAndWritesShareAConnection() throws SQLException {
        try (Connection connection = connect();
                ResultSet up = open(connection, "SELECT n FROM d.t ORDER BY n");
                ResultSet down = open(connection, "SELECT n FROM d.t ORDER BY n DESC");
                Statement other = connection.createStatement()) {
            other.execute("TRUNCATE TABLE d.t");
            server.core().jobs().runNow("collection");
            for (int n = 0; n < ROWS; n++) {
                assertThat(up.next() && down.next()).isTrue();
                assertThat(List.of(up.getInt(1), down.getInt(1))).containsExactly(n, ROWS - 1 - n);
            }
            assertThat(up.next() || down.next()).isFalse();
            assertThat(open(connection, "SELECT n FROM d.t").next()).isFalse();
        }
    }

    @Test
    void aListingComesWhole() throws SQLException {
        try (Connection connection = server.connect("root", "", "useCursorFetch=true&defaultFetchSize=1")) {
            SqlCalls client = () -> connection;
            for (String sql : List.of("SHOW TABLES FROM d", "DESC d.t", "EXPLAIN ALLOCATION FOR TABLE d.t")) {
                assertThat(client.rows(sql)).isNotEmpty().isEqualTo(server.rows(sql));
            }
        }
    }

    @Test
    void cursorsAreLimitedAndEndWithTheirConnection() throws SQLException {
        try (Connection connection = connect()) {
            List<ResultSet> results = new ArrayList<>();
            for (int i = 0; i < 16; i++) {
                results.add(open(connection, "SELECT n AS left_open FROM d.t"));
            }
            assertThatThrownBy(() -> open(connection, "SELECT 1")).hasMessageContaining("16 open cursors");
            results.get(0).getStatement().close();
            assertThat(open(connection, "SELECT 1").next()).isTrue();
            connection.abort(Runnable::run);
        }
        await().until(() -> server.value(
                        "SELECT COUNT(*) FROM information_schema.query_log WHERE STATE = 'CANCELLED' AND SQL_TEXT LIKE 'SELECT n AS left_open%'")
                .equals("16"));
    }

    private static Connection connect() throws SQLException {
        return server.connect("root", "", "useCursorFetch=true");
    }

    private static ResultSet open(Connection connection, String sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setFetchSize(1000);
        return statement.executeQuery();
    }
}
