package io.tagus.fe.server.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mysql.cj.jdbc.ServerPreparedStatement;
import io.tagus.fe.server.TestServer;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Connector/J, with statements prepared by the driver and by the server. */
class JdbcTest {
    private static final String ONE_BUCKET =
            " DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1 PROPERTIES ('replication_num' = '1')";
    private static final List<Object> VALUES = List.of(
            true,
            -128,
            -32_768,
            Integer.MIN_VALUE,
            Long.MIN_VALUE,
            1.5f,
            -2.25e100,
            new BigDecimal("-12.50"),
            Date.valueOf("2024-02-29"),
            LocalDateTime.parse("2024-02-29T23:59:58.120"),
            "ab",
            "it's \\ \"Évora\" \uD83C\uDF0A ?",
            "long ".repeat(20_000));

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder).start();
        server.execute(
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE kinds (id INT NOT NULL, b BOOLEAN, t TINYINT, s SMALLINT, i INT, l BIGINT, f FLOAT, "
                        + "x DOUBLE, m DECIMAL(8,2), d DATE, w DATETIME(3), c CHAR(4), v VARCHAR(40), g STRING)"
                        + ONE_BUCKET,
                "CREATE TABLE digits (id BIGINT)" + ONE_BUCKET,
                "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyTypeAndNullComeBackAsTheyWereBound(boolean onServer) throws SQLException {
        int id = onServer ? 10 : 20;
        try (Connection connection = connect("useServerPrepStmts=" + onServer);
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO kinds VALUES (?" + ", ?".repeat(VALUES.size()) + ")");
                PreparedStatement select = connection.prepareStatement("SELECT * FROM kinds WHERE id = ?")) {
            assertThat(select instanceof ServerPreparedStatement).isEqualTo(onServer);
            for (boolean nulls : List.of(false, true)) {
                insert.setInt(1, ++id);
                for (int i = 0; i < VALUES.size(); i++) {
                    insert.setObject(i + 2, nulls ? null : VALUES.get(i));
                }
                assertThat(insert.executeUpdate()).isEqualTo(1);

                select.setInt(1, id);
                List<Object> row = rows(select.executeQuery()).get(0);
                assertThat(row.subList(1, row.size()))
                        .isEqualTo(VALUES.stream()
                                .map(value -> nulls ? null : value)
                                .toList());
            }
        }
    }

    @Test
    void describesColumnsWithoutRunning() throws SQLException {
        try (Connection connection = connect("useServerPrepStmts=true");
                PreparedStatement select =
                        connection.prepareStatement("SELECT id, m AS price, v, id + 1 FROM kinds WHERE id > ?")) {
            ResultSetMetaData columns = select.getMetaData();
            assertThat(select.getParameterMetaData().getParameterCount()).isEqualTo(1);
            assertThat(columns.isNullable(1)).isEqualTo(ResultSetMetaData.columnNoNulls);
            assertThat(List.of(columns.getCatalogName(2), columns.getTableName(2), columns.getColumnName(2)))
                    .containsExactly("d", "kinds", "m");
            assertThat(columns.getColumnLabel(2)).isEqualTo("price");
            assertThat(List.of(columns.getPrecision(2), columns.getScale(2), columns.getPrecision(3)))
                    .containsExactly(8, 2, 40);
            assertThat(columns.getColumnName(4)).isEqualTo("id + 1");
        }
        assertThat(server.rows("SELECT * FROM information_schema.query_log WHERE SQL_TEXT LIKE 'SELECT id, m AS%'"))
                .isEmpty();
    }

    @Test
    void writesIntegersOfEveryLength() {
        assertThat(server.rows("SELECT 0, -1, 9, 10, -10, 9223372036854775807, -9223372036854775807"))
                .containsExactly("0|-1|9|10|-10|9223372036854775807|-9223372036854775807");
    }

    @Test
    void bindsALimitGivenAsTextAndAReader() throws SQLException {
        try (Connection connection = connect("useServerPrepStmts=true");
                PreparedStatement select =
                        connection.prepareStatement("SELECT id, ? FROM digits ORDER BY id LIMIT ?")) {
            assertThat(select).isInstanceOf(ServerPreparedStatement.class);
            select.setCharacterStream(1, new StringReader("streamed"));
            select.setString(2, "2");
            assertThat(rows(select.executeQuery())).containsExactly(List.of(0L, "streamed"), List.of(1L, "streamed"));
        }
    }

    @Test
    void streamsWithoutACursor() throws SQLException {
        try (Connection connection = connect("useServerPrepStmts=true");
                PreparedStatement select = connection.prepareStatement("SELECT id FROM digits")) {
            select.setFetchSize(Integer.MIN_VALUE);
            assertThat(rows(select.executeQuery())).hasSize(10);
        }
    }

    @Test
    void rightsAreCheckedAtEachExecution() throws SQLException {
        server.execute("CREATE USER reader", "GRANT SELECT_PRIV ON d.digits TO reader");
        try (Connection connection = server.connect("reader", "", "useServerPrepStmts=true");
                PreparedStatement select = connection.prepareStatement("SELECT * FROM d.digits")) {
            assertThat(rows(select.executeQuery())).hasSize(10);
            server.execute("REVOKE SELECT_PRIV ON d.digits FROM reader");
            assertThatThrownBy(select::executeQuery).hasMessageContaining("denied");
        }
    }

    @Test
    void runsARewrittenBatchOfSeveralStatements() throws SQLException {
        server.execute("CREATE TABLE batch (id INT)" + ONE_BUCKET);
        try (Connection connection = connect("rewriteBatchedStatements=true");
                Statement batch = connection.createStatement()) {
            for (int i = 0; i < 6; i++) {
                batch.addBatch("INSERT INTO batch VALUES (" + i + "), (NULL)");
            }
            assertThat(batch.executeBatch()).containsExactly(2, 2, 2, 2, 2, 2);
        }
        assertThat(server.value("SELECT COUNT(*) FROM batch")).isEqualTo("12");
    }

    @Test
    void takesAStatementThatSpansFrames() {
        assertThat(server.value("SELECT /*" + " ".repeat(Packet.FULL_FRAME_BYTES) + "*/ 'end' AS v"))
                .isEqualTo("end");
    }

    @Test
    void aQueryTimeoutKillsTheQueryAndKeepsTheConnection() throws SQLException {
        StringBuilder endless = new StringBuilder("SELECT MAX(a.id");
        StringBuilder from = new StringBuilder(" FROM digits a");
        for (int i = 0; i < 12; i++) {
            endless.append(" + t").append(i).append(".id");
            from.append(", digits t").append(i);
        }
        try (Connection connection = connect("");
                Statement statement = connection.createStatement()) {
            String sql = endless + ")" + from;
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.executeQuery(sql)).isInstanceOf(SQLTimeoutException.class);

            statement.setQueryTimeout(0);
            statement.execute("SET max_execution_time = 200");
            assertThatThrownBy(() -> statement.executeQuery(sql)).hasMessageContaining("max_execution_time");
            statement.execute("SET max_execution_time = DEFAULT");
            assertThat(rows(statement.executeQuery("SELECT COUNT(*) FROM digits")))
                    .containsExactly(List.of(10L));
        }
    }

    private static Connection connect(String options) throws SQLException {
        return server.connect("root", "", "dbname=d&" + options);
    }

    private static List<List<Object>> rows(ResultSet result) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        while (result.next()) {
            List<Object> row = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                row.add(result.getObject(i));
            }
            rows.add(row);
        }
        return rows;
    }
}
