package io.tagus.fe.server.view;

import static io.tagus.fe.server.view.ViewServer.CHANGELOG;
import static io.tagus.fe.server.view.ViewServer.TTL_SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StreamTest extends ViewFixture {
    private static final String CONSUME = "INSERT INTO sink SELECT * FROM s";

    @Override
    String backends() {
        return "default=2";
    }

    @BeforeEach
    void createTables() {
        views.createPartitionedTable();
        server.execute("CREATE TABLE sink (k INT, g VARCHAR(8), v INT) DUPLICATE KEY(k) "
                + "DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES (" + CHANGELOG + ")");
    }

    @Test
    void eachTypeFoldsTheSameHistoryItsOwnWayBeforeAndAfterCompaction() {
        server.execute(
                "INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2), (3, NULL, 3)",
                "CREATE STREAM net ON TABLE t",
                "CREATE STREAM added ON TABLE t PROPERTIES ('type'='Append_Only')",
                "CREATE STREAM every ON TABLE t PROPERTIES ('type'='detail')",
                "DELETE FROM t WHERE k <= 2",
                "INSERT INTO t VALUES (1, 'a', 9), (3, NULL, 3), (11, 'c', 4), (12, 'd', 5)",
                "DELETE FROM t WHERE k = 12");

        for (int pass = 0; pass < 2; pass++) {
            assertThat(changes("net"))
                    .containsExactlyInAnyOrder("1|1|UPDATE_BEFORE", "1|9|UPDATE_AFTER", "2|2|DELETE", "11|4|APPEND");
            assertThat(changes("added")).containsExactlyInAnyOrder("1|9|APPEND", "11|4|APPEND", "12|5|APPEND");
            assertThat(changes("every"))
                    .containsExactlyInAnyOrder(
                            "1|1|DELETE",
                            "2|2|DELETE",
                            "1|9|APPEND",
                            "3|3|UPDATE_BEFORE",
                            "3|3|UPDATE_AFTER",
                            "11|4|APPEND",
                            "12|5|APPEND",
                            "12|5|DELETE");
            assertThat(changes("net WHERE v = 9")).containsExactly("1|9|UPDATE_AFTER");
            assertThat(server.rows("SELECT * FROM net@snapshot()"))
                    .containsExactlyInAnyOrder("1|a|1", "2|b|2", "3|NULL|3");
            views.compact();
        }
    }

    @Test
    void theStatementsOfATransactionAreSeparateChanges() {
        server.execute(
                "CREATE STREAM s ON TABLE t PROPERTIES ('type'='detail')",
                "BEGIN",
                "INSERT INTO t VALUES (1, 'a', 1)",
                "INSERT INTO t VALUES (1, 'a', 2)",
                "COMMIT");

        assertThat(changes("s ORDER BY __DORIS_STREAM_LSN_COL__, v"))
                .containsExactly("1|1|APPEND", "1|1|UPDATE_BEFORE", "1|2|UPDATE_AFTER");
    }

    @Test
    void initialRowsLastUntilEachPartitionIsConsumed() {
        server.execute(
                "INSERT INTO t VALUES (1, 'a', 1), (11, 'b', 2)",
                "CREATE STREAM s ON TABLE t PROPERTIES ('show_initial_rows'='true')",
                "INSERT INTO sink SELECT * FROM s PARTITION (low)",
                "UPDATE t SET v = v + 10 WHERE k > 0");

        assertThat(changes("s")).containsExactlyInAnyOrder("1|1|UPDATE_BEFORE", "1|11|UPDATE_AFTER", "11|12|APPEND");
    }

    @Test
    void anInsertConsumesWhatItReadWhateverItKeeps() {
        server.execute("CREATE STREAM s ON TABLE t", "INSERT INTO t VALUES (1, 'a', 1), (11, 'b', 2)");

        assertThat(server.update("INSERT INTO sink SELECT * FROM s UNION ALL SELECT * FROM s PARTITION (low)"))
                .isEqualTo(3);
        assertThat(changes("s")).isEmpty();

        for (String nothing : List.of("WHERE 1 = 0", "WHERE k = 15", "LIMIT 0")) {
            server.execute("UPDATE t SET v = v + 1 WHERE k = 1");
            assertThat(server.update(CONSUME + " " + nothing)).isZero();
            assertThat(changes("s")).as(nothing).isEmpty();
        }
    }

    @Test
    void aFailedOrRolledBackConsumerMovesNothing() {
        server.execute("CREATE STREAM s ON TABLE t", "INSERT INTO t VALUES (1, 'a', 1)", "BEGIN", CONSUME, "ROLLBACK");

        assertThat(server.error("INSERT INTO t SELECT k + 100, g, v FROM s").getMessage())
                .contains("no partition");
        assertThat(changes("s")).containsExactly("1|1|APPEND");
    }

    @Test
    void theLaterOfTwoRacingConsumersFails() {
        server.execute("CREATE STREAM s ON TABLE t", "INSERT INTO t VALUES (1, 'a', 1)");
        try (SqlClient slow = server.client("root", "")) {
            slow.execute("USE " + database, "BEGIN", CONSUME);
            server.execute(CONSUME);

            assertThat(slow.error("COMMIT").getMessage()).contains("target offset already consumed");
        }
        assertThat(server.rows("SELECT * FROM sink")).containsExactly("1|a|1");
    }

    @Test
    void aTruncateDoesNotHideALostRace() {
        server.execute("CREATE STREAM s ON TABLE t", "INSERT INTO t VALUES (1, 'a', 1)");
        try (SqlClient slow = server.client("root", "")) {
            slow.execute("USE " + database, "BEGIN", CONSUME);
            server.execute(CONSUME, "TRUNCATE TABLE t");

            assertThat(slow.error("COMMIT").getMessage()).contains("stream 's'", "truncated");
        }
        assertThat(server.rows("SELECT * FROM sink")).containsExactly("1|a|1");
    }

    @Test
    void oneTransactionCannotConsumeAChangeTwice() {
        server.execute("CREATE STREAM s ON TABLE t", "INSERT INTO t VALUES (1, 'a', 1)", "BEGIN", CONSUME, CONSUME);

        assertThat(server.error("COMMIT").getMessage()).contains("target offset already consumed");
        assertThat(server.rows("SELECT * FROM sink")).isEmpty();
        assertThat(changes("s")).hasSize(1);
    }

    @Test
    void aWriteAfterTheReadStaysPending() {
        server.execute("CREATE STREAM s ON TABLE t", "INSERT INTO t VALUES (1, 'a', 1)", "BEGIN", CONSUME);
        try (SqlClient writer = server.client("root", "")) {
            writer.execute("INSERT INTO " + database + ".t VALUES (2, 'b', 2)");
        }
        server.execute("COMMIT");

        assertThat(changes("s")).containsExactly("2|2|APPEND");
    }

    @Test
    void expiryFailsNetChangesAndIsSkippedAloudByTheOthers() {
        server.execute(
                "INSERT INTO t VALUES (1, 'a', 1)",
                "CREATE STREAM s ON TABLE t",
                "CREATE STREAM every ON TABLE t PROPERTIES ('type'='detail')",
                "INSERT INTO t VALUES (2, 'b', 2)");
        views.pass(TTL_SECONDS);
        server.execute("INSERT INTO t VALUES (3, 'c', 3)");

        assertThat(server.error("SELECT * FROM s").getMessage()).contains("Changelog offset has expired");
        assertThat(changes("every")).containsExactly("3|3|APPEND");
        assertThat(server.column("SHOW WARNINGS", "Message"))
                .singleElement()
                .asString()
                .contains("skipped changes");
        assertThat(staleness()).containsExactlyInAnyOrder("s|1", "every|1");

        assertThat(server.update("INSERT INTO sink SELECT * FROM s@reset()")).isEqualTo(3);
        assertThat(changes("s")).isEmpty();
        assertThat(staleness()).contains("s|0");
    }

    @Test
    void anOldStartThatSkipsNothingRaisesNoWarning() {
        server.execute("CREATE STREAM s ON TABLE sink");
        views.pass(TTL_SECONDS * 2);
        server.execute("INSERT INTO sink VALUES (1, 'a', 1), (1, 'a', 1)");

        assertThat(changes("s")).containsExactly("1|1|APPEND", "1|1|APPEND");
        assertThat(server.rows("SHOW WARNINGS")).isEmpty();
        assertThat(staleness()).containsExactly("s|0");
    }

    @Test
    void aLongerTtlDoesNotPassOverReclaimedChanges() {
        server.execute(
                "CREATE STREAM s ON TABLE t", "INSERT INTO t VALUES (1, 'a', 1)", "INSERT INTO t VALUES (1, 'a', 2)");
        views.pass(TTL_SECONDS + 1);
        views.compact();

        server.execute("ALTER TABLE t SET ('changelog.ttl_seconds'='100000')");

        assertThat(server.error("SELECT * FROM s").getMessage()).contains("Changelog offset has expired");
    }

    @Test
    void aTruncatedPartitionStartsAgainAndADroppedTableLeavesTheStreamStale() {
        server.execute(
                "CREATE STREAM s ON TABLE t",
                "INSERT INTO t VALUES (1, 'a', 1)",
                "TRUNCATE TABLE t",
                "INSERT INTO t VALUES (2, 'b', 2)");
        assertThat(changes("s")).containsExactly("2|2|APPEND");

        server.execute("DROP TABLE t");
        views.createUniqueTable();

        assertThat(server.error("SELECT * FROM s").getMessage()).contains("Base table does not exist");
        assertThat(staleness()).containsExactly("s|1");
        server.execute("DROP STREAM s FORCE", "DROP STREAM IF EXISTS s");
        assertThat(server.rows("SHOW STREAMS")).isEmpty();
    }

    @Test
    void showCreateRunsAgain() {
        server.execute(
                "CREATE STREAM `my s` ON TABLE t PROPERTIES ('type'='detail', 'show_initial_rows'='TRUE')",
                "ALTER STREAM `my s` SET COMMENT 'it''s \\\\ mine'");
        String text =
                server.column("SHOW CREATE STREAM `my s`", "Create Stream").get(0);
        assertThat(text).contains("internal." + database + ".t", "\"DETAIL\"", "mine");

        server.execute("DROP STREAM `my s`", text);

        assertThat(server.column("SHOW CREATE STREAM `my s`", "Create Stream")).containsExactly(text);
    }

    @Test
    void badStatementsAreRefusedByName() {
        server.execute("CREATE STREAM s ON TABLE t", "CREATE STREAM IF NOT EXISTS s ON TABLE t");

        assertThat(server.error("CREATE STREAM s ON TABLE t").getMessage()).contains("already exists");
        assertThat(server.error("CREATE STREAM x ON TABLE s").getMessage()).contains("not supported for create table");
        assertThat(server.error("CREATE STREAM x ON TABLE t PROPERTIES ('colour'='red')")
                        .getMessage())
                .contains("colour");
        assertThat(server.error("CREATE STREAM x ON TABLE t PROPERTIES ('show_initial_rows'='1')")
                        .getMessage())
                .contains("must be `true` or `false`");
        assertThat(server.error("SELECT * FROM s@reset('a'='b')").getMessage()).contains("does not accept parameters");
        assertThat(server.error("DROP STREAM t").getMessage()).contains("is not a stream");
    }

    private List<String> changes(String from) {
        return server.rows("SELECT k, v, __DORIS_STREAM_CHANGE_TYPE_COL__ FROM " + from);
    }

    private List<String> staleness() {
        return server.rows("SELECT STREAM_NAME, IS_STALE FROM information_schema.table_streams WHERE DB_NAME = '"
                + database + "'");
    }
}
