package io.tagus.fe.server.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a query on one backend can name, and the rights that it takes. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FromClauseTest {
    private TestServer server;

    @BeforeAll
    void start(@TempDir Path folder) {
        server = TestServer.builder(folder).start();
        server.execute(
                "CREATE DATABASE d",
                "USE d",
                """
                CREATE TABLE t (n INT NOT NULL, note VARCHAR(8)) DUPLICATE KEY(n)
                PARTITION BY RANGE(n) (PARTITION p0 VALUES LESS THAN ("10"), PARTITION p1 VALUES LESS THAN ("20"),
                    PARTITION p2 VALUES LESS THAN ("30"))
                DISTRIBUTED BY HASH(n) BUCKETS 4""",
                "INSERT INTO t VALUES (1, 'one'), (11, 'eleven'), (12, 'twelve'), (21, NULL)",
                "CREATE VIEW v (number) AS SELECT n FROM t WHERE note IS NOT NULL");
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void readsOnlyTheNamedPartitionsAndEachOnce() {
        assertThat(server.rows("SELECT n FROM t PARTITION (P2, p0, p2) ORDER BY n"))
                .containsExactly("1", "21");
    }

    @Test
    void answersWhenPruningLeavesNothing() {
        assertThat(server.rows("SELECT COUNT(*), MAX(note) FROM t WHERE n > 99"))
                .containsExactly("0|NULL");
    }

    @Test
    void hidesTheFactsOfARowUnlessTheyAreNamed() {
        assertThat(server.rows("SELECT * FROM t WHERE n = 1")).containsExactly("1|one");
        assertThat(server.rows("SELECT COUNT(DISTINCT __DORIS_COMMIT_TSO_COL__),"
                        + " COUNT(DISTINCT CONCAT(__TAGUS_TABLET_ID__, '/', __DORIS_ROW_LSN_COL__)) FROM t"))
                .containsExactly("1|4");
    }

    @Test
    void explainShowsWhatIsLeftOfAViewsTable() {
        String plan = String.join("\n", server.rows("EXPLAIN SELECT * FROM v WHERE number = 11"));

        assertThat(plan)
                .contains("group default", "SCAN d.t", "partitions=1/3 (p1)", "tablets=1/4")
                .doesNotContain("SQL:", "FRAGMENT 1");
        assertThat(server.rows("EXPLAIN VERBOSE SELECT 1"))
                .contains("FRAGMENT 0 on the frontend")
                .anyMatch(line -> line.contains("SQL: "));
    }

    @Test
    void aViewTakesTheRightOnItselfOnly() {
        server.execute("CREATE USER viewer", "GRANT SELECT_PRIV ON d.v TO viewer");
        try (SqlClient viewer = server.client("viewer", "")) {
            assertThat(viewer.value("SELECT SUM(number) FROM d.v")).isEqualTo("24");
            assertThat(viewer.error("SELECT * FROM d.v WHERE number IN (SELECT n FROM d.t)")
                            .getMessage())
                    .contains("denied", "d.t");
            assertThat(viewer.error("EXPLAIN SELECT * FROM d.t").getMessage()).contains("denied");
            assertThat(viewer.error("SELECT * FROM d.absent").getMessage()).contains("denied");
        }
    }

    @Test
    void aPreparedQueryChecksRightsEachTimeItRuns() throws SQLException {
        server.execute("CREATE USER guest", "GRANT SELECT_PRIV ON d.t TO guest");
        try (Connection connection = server.connect("guest", "", "useServerPrepStmts=true");
                PreparedStatement query = connection.prepareStatement("SELECT note FROM d.t WHERE n = ?")) {
            query.setInt(1, 12);
            try (ResultSet rows = query.executeQuery()) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getString(1)).isEqualTo("twelve");
            }

            server.execute("REVOKE SELECT_PRIV ON d.t FROM guest");

            assertThatThrownBy(query::executeQuery).hasMessageContaining("denied");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            absent                     | Table 'd.absent' does not exist
            nowhere.t                  | Unknown database 'nowhere'
            information_schema.absent  | does not exist
            t PARTITION (p9)           | Partition 'p9' does not exist
            v PARTITION (p0)           | has no partitions
            t@incr()                   | requires changelog enabled
            t FOR VERSION AS OF 1      | requires changelog
            changelog('table' = 't')   | changelog is not enabled
            read_csv('path' = 'x.csv') | read_csv() is not supported
            """)
    void refusesByName(String from, String message) {
        assertThat(server.error("SELECT * FROM " + from).getMessage()).contains(message);
    }
}
