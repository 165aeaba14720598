package io.tagus.fe.server.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionsTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder).start();
        server.execute(
                "CREATE DATABASE d",
                "CREATE TABLE d.t (id INT) DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1 "
                        + "PROPERTIES ('replication_num' = '1')",
                "CREATE USER ana",
                "CREATE USER rui",
                "GRANT ALL ON d.* TO ana");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void warnsOfAnAccountThatNoClientCanMatch() {
        try (SqlClient root = server.client("root", "")) {
            for (String host : List.of("%", "localhost", "192.0.2._", "2001:db8:%", "::1")) {
                root.execute("CREATE USER ines@'" + host + "'");
                assertThat(root.rows("SHOW WARNINGS")).isEmpty();
            }
            for (String host : List.of("app.example", "%.example", "db", "192.0.2.0/255.255.255.0")) {
                root.execute("CREATE USER ines@'" + host + "'");
                assertThat(root.column("SHOW WARNINGS", "Message").get(0)).contains("No client matches", host);
            }
        }
    }

    @Test
    void useNeedsARightInTheDatabase() {
        try (SqlClient rui = server.client("rui", "")) {
            assertThat(rui.error("USE d").getErrorCode()).isEqualTo(1044);
            assertThat(rui.error("USE nowhere").getErrorCode()).isEqualTo(1044);
            rui.execute("USE INFORMATION_SCHEMA");
            assertThat(rui.value("SELECT DATABASE()")).isEqualTo("information_schema");
        }
        assertThat(server.error("USE nowhere").getErrorCode()).isEqualTo(1049);
    }

    @Test
    void aUserSeesAndKillsOnlyItsOwnSessions() throws SQLException {
        try (SqlClient ana = server.client("ana", "");
                SqlClient anaAgain = server.client("ana", "");
                SqlClient rui = server.client("rui", "")) {
            String id = ana.value("SELECT CONNECTION_ID()");
            assertThat(rui.column("SHOW PROCESSLIST", "User")).containsOnly("rui");
            assertThat(server.column("SHOW PROCESSLIST", "Id")).contains(id);
            assertThat(server.column("SHOW FULL PROCESSLIST", "Info")).contains("SHOW FULL PROCESSLIST");
            assertThat(rui.error("KILL " + id).getErrorCode()).isEqualTo(1227);
            assertThat(server.error("KILL 999999").getErrorCode()).isEqualTo(1094);

            anaAgain.execute("KILL QUERY " + id);
            assertThat(ana.value("SELECT 1")).isEqualTo("1");
            anaAgain.execute("KILL CONNECTION " + id);
            await().until(() -> !server.column("SHOW PROCESSLIST", "Id").contains(id));
            assertThat(ana.connection().isValid(0)).isFalse();
        }
    }

    @Test
    void theQueryLogTellsWhoRanWhatAndWhere() {
        server.execute("INSERT INTO d.t VALUES (1)");
        String backend = server.column("SHOW BACKENDS", "BackendId").get(0);
        String log = "SELECT USER_NAME, STATE, BACKEND_IDS, RESOURCE_GROUPS FROM information_schema.query_log "
                + "WHERE SQL_TEXT LIKE '/* marked */%'";
        try (SqlClient ana = server.client("ana", "");
                SqlClient rui = server.client("rui", "")) {
            ana.query("/* marked */ SELECT * FROM d.t");
            rui.error("/* marked */ SELEKT");
            assertThat(server.rows(log)).containsExactly("ana|FINISHED|" + backend + "|default", "rui|FAILED||");
            assertThat(rui.rows(log)).containsExactly("rui|FAILED||");
        }
    }

    @Test
    void theQueryLogHoldsNoPassword() {
        server.execute("CREATE USER eva IDENTIFIED BY 'hunter2'", "SET PASSWORD FOR eva = PASSWORD('hunter3')");
        assertThat(server.error("CREATE USER IDENTIFIED BY 'hunter4' oops").getMessage())
                .doesNotContain("hunter");
        assertThat(server.rows("SELECT SQL_TEXT FROM information_schema.query_log"))
                .anyMatch(text -> text.startsWith("CREATE USER eva"))
                .noneMatch(text -> text.contains("hunter"));
    }

    @Test
    void theQueryLogKeepsTheLatestStatementsAndTheStartOfEach() {
        server.execute("ADMIN SET FRONTEND CONFIG ('query_log_size' = '2')");
        server.execute("SET @a = 1", "SET @a = 2", "SET @a = '" + "x".repeat(100_000) + "'");
        List<String> texts = server.rows("SELECT SQL_TEXT FROM information_schema.query_log");
        server.execute("ADMIN SET FRONTEND CONFIG ('query_log_size' = '10000')");
        assertThat(texts).hasSize(2).startsWith("SET @a = 2");
        assertThat(texts.get(1)).startsWith("SET @a = 'xx").hasSizeLessThan(5000);
    }

    @Test
    void aDisconnectRollsBack() {
        String id;
        try (SqlClient ana = server.client("ana", "")) {
            id = ana.value("SELECT CONNECTION_ID()");
            ana.execute("BEGIN", "INSERT INTO d.t VALUES (20)");
            server.execute("KILL " + id);
            await().until(() -> !server.column("SHOW PROCESSLIST", "Id").contains(id));
            ana.error("COMMIT");
        }
        assertThat(count(20)).isEqualTo("0");
    }

    @Test
    void turningAutocommitOnCommits() {
        try (SqlClient ana = server.client("ana", "")) {
            ana.execute("SET autocommit = 0", "INSERT INTO d.t VALUES (30)", "SET autocommit = 0");
            assertThat(count(30)).isEqualTo("0");
            ana.execute("SET autocommit = 1");
            assertThat(count(30)).isEqualTo("1");
        }
    }

    @Test
    void ddlCommitsTheOpenTransactionFirst() {
        try (SqlClient ana = server.client("ana", "")) {
            ana.execute("BEGIN", "INSERT INTO d.t VALUES (40)", "CREATE VIEW d.v AS SELECT * FROM d.t", "ROLLBACK");
        }
        assertThat(count(40)).isEqualTo("1");
    }

    @Test
    void aReadOnlySessionChangesNothing() throws SQLException {
        try (SqlClient ana = unguardedClient()) {
            ana.execute("SET SESSION TRANSACTION READ ONLY");
            assertThat(ana.error("INSERT INTO d.t VALUES (50)").getMessage()).contains("READ ONLY");
            assertThat(ana.error("DROP TABLE d.t").getMessage()).contains("READ ONLY");
            assertThat(ana.value("SELECT COUNT(*) FROM d.t WHERE id = 50")).isEqualTo("0");
        }
    }

    @Test
    void setTransactionHoldsUntilTheNextTransactionEnds() {
        try (SqlClient ana = server.client("ana", "")) {
            for (String begin : List.of("BEGIN", "SET autocommit = 0")) {
                ana.execute("SET TRANSACTION READ ONLY", begin, "SELECT * FROM d.t");
                assertThat(ana.value("SELECT @@transaction_read_only")).isEqualTo("0");
                assertThat(ana.error("INSERT INTO d.t VALUES (60)").getMessage())
                        .contains("READ ONLY");
                assertThat(ana.error("DROP TABLE d.t").getMessage()).contains("READ ONLY");
                ana.execute("COMMIT", "INSERT INTO d.t VALUES (61)", "COMMIT");
            }
        }
        assertThat(List.of(count(60), count(61))).containsExactly("0", "2");
    }

    @Test
    void withAutocommitTheNextStatementOnATableIsTheNextTransaction() throws SQLException {
        try (SqlClient ana = unguardedClient()) {
            ana.execute("SET TRANSACTION READ ONLY", "SELECT @@tx_isolation");
            assertThat(ana.error("INSERT INTO d.t VALUES (70)").getMessage()).contains("READ ONLY");
            ana.execute("INSERT INTO d.t VALUES (71)");
            ana.execute("SET TRANSACTION READ ONLY", "SELECT * FROM d.t", "INSERT INTO d.t VALUES (71)");
            ana.execute("SET TRANSACTION READ ONLY", "SET tx_read_only = 0", "INSERT INTO d.t VALUES (71)");

            ana.execute("SET SESSION TRANSACTION READ ONLY", "SET TRANSACTION READ WRITE");
            ana.execute("INSERT INTO d.t VALUES (71)");
            assertThat(ana.error("INSERT INTO d.t VALUES (70)").getMessage()).contains("READ ONLY");
        }
        assertThat(List.of(count(70), count(71))).containsExactly("0", "4");
    }

    @Test
    void setTransactionLeavesTheSessionAndAnOpenTransactionAlone() {
        try (SqlClient ana = server.client("ana", "")) {
            ana.execute("SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
            assertThat(ana.value("SELECT @@transaction_isolation")).isEqualTo("READ-COMMITTED");
            assertThat(ana.error("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE").getErrorCode())
                    .isEqualTo(1231);
            ana.execute("BEGIN");
            assertThat(ana.error("SET TRANSACTION READ ONLY").getMessage()).contains("in progress");
        }
    }

    @Test
    void aStatementLetsGoOfItsCatalogValueHoweverItEnds(@TempDir Path folder) {
        try (TestServer quiet = TestServer.builder(folder).manualJobs().start()) {
            quiet.query("SHOW STATUS");
            quiet.error("SELECT * FROM nowhere.t");
            quiet.error("SELEKT");
            quiet.execute("CREATE DATABASE later");
            assertThat(quiet.core().sequencer().statesInUse()).hasSize(1);
        }
    }

    /** By default Connector/J asks whether the session is read-only, and refuses a write without sending it. */
    private static SqlClient unguardedClient() throws SQLException {
        return new SqlClient(server.connect("ana", "", "useLocalSessionState=true"));
    }

    private static String count(int id) {
        return server.value("SELECT COUNT(*) FROM d.t WHERE id = " + id);
    }
}
