package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.regression.server.ServerProcess;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A server with a small heap refuses what is past each limit, and a client that was there all along notices nothing. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LimitsTest {
    private static final int HEAP_MEGABYTES = 256;
    private static final int CONNECTIONS = 1010;
    private static final String MANY_ROWS = "FROM d.t a, d.t b, d.t c";

    private ServerProcess server;
    private Sql bystander;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        server = ServerProcess.withHeap(
                HEAP_MEGABYTES,
                folder,
                "--backends=default=1",
                "--set=backend_memory_limit_mb=128",
                "--set=qe_max_connection=" + CONNECTIONS,
                "--set=max_prepared_stmt_count=50",
                "--set=max_statement_depth=100",
                "--set=login_timeout_second=3",
                "--set=query_timeout_second=600",
                "--set=wait_timeout_second=700");
        bystander = connect();
        bystander.update("CREATE DATABASE d");
        bystander.update("CREATE TABLE d.t (k INT)");
        bystander.update("CREATE TABLE d.sink (k INT, s VARCHAR(20))");
        bystander.update(IntStream.range(0, 2000)
                .mapToObj(k -> "(" + k + ")")
                .collect(Collectors.joining(",", "INSERT INTO d.t VALUES ", "")));
    }

    @AfterEach
    void theServerGoesOn() throws SQLException {
        assertThat(bystander.rows("SELECT COUNT(*) FROM d.t")).containsExactly("2000");
    }

    @AfterAll
    void stop() {
        server.kill();
    }

    static Stream<Arguments> pastALimit() {
        return Stream.of(
                refusal("max_statement_tokens", () -> "SELECT 1" + ",1".repeat(1_000_000)),
                refusal("max_statement_tokens", () -> "SELECT k FROM d.t WHERE k IN (1" + ",1".repeat(200_000) + ")"),
                refusal("max_statement_tokens", () -> "INSERT INTO d.t VALUES (1)" + ",(1)".repeat(1_000_000)),
                refusal("max_statement_tokens", () -> "INSERT INTO d.t VALUES (1" + ",1".repeat(3_000_000) + ")"),
                refusal("limit is 100 levels", () -> "SELECT " + "- ".repeat(150) + "k FROM d.t"),
                refusal("nested too deeply", () -> "SELECT " + "(".repeat(1_000_000)),
                refusal("backend_memory_limit_mb", () -> "SELECT LENGTH(GROUP_CONCAT(REPEAT('x', a.k))) " + MANY_ROWS),
                refusal(
                        "max_tablets_per_table",
                        () ->
                                "CREATE TABLE d.wide (k INT) PARTITION BY RANGE(k) (FROM (0) TO (1000) INTERVAL 1) DISTRIBUTED BY HASH(k) BUCKETS 100"));
    }

    private static Arguments refusal(String words, Supplier<String> statement) {
        return Arguments.of(words, statement);
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("pastALimit")
    void aStatementPastALimitIsRefusedByName(String words, Supplier<String> statement) throws SQLException {
        try (Sql sql = connect();
                Statement sender = sql.connection().createStatement()) {
            sender.setEscapeProcessing(false);
            assertThatThrownBy(() -> sender.execute(statement.get())).hasMessageContaining(words);
            assertThat(sql.rows("SELECT 1")).containsExactly("1");
        }
    }

    @Test
    void whatIsJustUnderTheLimitsFitsTheHeap() throws SQLException {
        int packet =
                Integer.parseInt(bystander.rows("SELECT @@max_allowed_packet").get(0));
        assertThat(packet).isBetween(16 << 20, (HEAP_MEGABYTES << 20) / 12);

        assertThat(bystander.rows("SELECT 1 /* " + "x".repeat(packet - 100) + " */"))
                .containsExactly("1");
        assertThat(bystander.update("INSERT INTO d.sink VALUES (0, '')" + ",(1234567, 'some words')".repeat(130_000)))
                .isEqualTo(130_001);
        assertThat(bystander.rows(IntStream.range(0, 20_000)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(",", "SELECT COUNT(*) FROM d.t WHERE k IN (", ")"))))
                .containsExactly("2000");
    }

    @Test
    void aQueryEndsAtItsTime() throws SQLException {
        try (Sql sql = connect()) {
            assertThat(sql.rows("SELECT @@query_timeout, @@wait_timeout")).containsExactly("600 700");
            sql.update("SET query_timeout = 1");
            assertThatThrownBy(() -> sql.rows("SELECT SUM(a.k * b.k % (c.k + e.k + 1)) " + MANY_ROWS + ", d.t e"))
                    .hasMessageContaining("query_timeout");
        }
    }

    @Test
    void aConnectionThatNeverLogsInOrIsIdleIsClosed() throws Exception {
        try (Socket silent = new Socket(InetAddress.getLoopbackAddress(), server.port());
                Sql idle = connect()) {
            String id = idle.rows("SELECT CONNECTION_ID()").get(0);
            idle.update("SET wait_timeout = 1");

            assertThat(silent.getInputStream().readAllBytes())
                    .as("the greeting, and then the end")
                    .isNotEmpty();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !bystander.column("SHOW PROCESSLIST", "Id").contains(id));
        }
    }

    @Test
    void preparedStatementsAreCounted() throws SQLException {
        try (Connection connection = DriverManager.getConnection(
                server.url() + "&useServerPrepStmts=true&emulateUnsupportedPstmts=false", "root", "")) {
            List<PreparedStatement> held = new ArrayList<>();
            assertThatThrownBy(() -> {
                        while (held.size() < 100) {
                            held.add(connection.prepareStatement("SELECT ? + " + held.size()));
                        }
                    })
                    .hasMessageContaining("max_prepared_stmt_count");
            assertThat(held).hasSize(50);
        }
    }

    @Test
    void aThousandConnectionsAndSomeThatStopReadingHurtNobody() throws SQLException {
        List<Sql> crowd = new ArrayList<>();
        try {
            for (int i = 0; i < 8; i++) {
                crowd.add(connect());
                Statement stalled = crowd.get(i).connection().createStatement();
                stalled.setFetchSize(Integer.MIN_VALUE);
                assertThat(stalled.executeQuery("SELECT a.k, b.k " + MANY_ROWS).next())
                        .isTrue();
            }
            assertThatThrownBy(() -> {
                        while (crowd.size() < CONNECTIONS) {
                            crowd.add(connect());
                        }
                    })
                    .hasMessageContaining("qe_max_connection");
            assertThat(crowd).hasSizeGreaterThan(1000);

            assertThat(bystander.update("INSERT INTO d.sink SELECT k, 'crowded' FROM d.t"))
                    .isEqualTo(2000);
            assertThat(crowd.get(1000).rows("SELECT COUNT(*) FROM d.sink WHERE s = 'crowded'"))
                    .containsExactly("2000");
        } finally {
            for (Sql sql : crowd) {
                sql.connection().abort(Runnable::run);
            }
        }
        await().atMost(Duration.ofMinutes(1))
                .until(() -> bystander.rows("SHOW PROCESSLIST").size() == 1);
    }

    private Sql connect() throws SQLException {
        return new Sql(server.connect("root"));
    }
}
