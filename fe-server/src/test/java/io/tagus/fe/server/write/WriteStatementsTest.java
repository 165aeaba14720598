package io.tagus.fe.server.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteStatementsTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder).backends("default=2").start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void createTables() {
        server.execute(
                "ROLLBACK",
                "DROP DATABASE IF EXISTS d",
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE stock (id INT, name VARCHAR(6) NOT NULL, qty INT DEFAULT '7') UNIQUE KEY(id)"
                        + " DISTRIBUTED BY HASH(id) BUCKETS 2",
                "CREATE TABLE log (day DATE NOT NULL, n INT) DUPLICATE KEY(day) PARTITION BY RANGE(day)"
                        + " (PARTITION jan VALUES LESS THAN ('2030-02-01'), PARTITION feb VALUES LESS THAN ('2030-03-01'))"
                        + " DISTRIBUTED BY RANDOM BUCKETS 2");
    }

    @Test
    void theLastRowOfAKeyWinsWithinAndAcrossStatements() {
        server.execute(
                "INSERT INTO stock VALUES (1, 'a', 1), (2, 'b', 2), (1, 'c', 3), (NULL, 'n', 0)",
                "INSERT INTO stock (name, id) VALUES ('d', 2), ('m', NULL)");
        assertThat(server.rows("SELECT * FROM stock ORDER BY id")).containsExactly("NULL|m|7", "1|c|3", "2|d|7");
    }

    @Test
    void valuesMayBeExpressionsOrDefault() {
        server.execute("INSERT INTO stock VALUES (1 + 1, concat('a', 'b'), DEFAULT), ('3', 4.5, 2.9)");
        assertThat(server.rows("SELECT * FROM stock ORDER BY id")).containsExactly("2|ab|7", "3|4.5|2");
    }

    @Test
    void aDatetimeStoredAsTextHasTheFractionDigitsOfItsType() {
        String time = "CAST('2020-01-02 03:04:05.12' AS DATETIME(3))";
        server.execute(
                "CREATE TABLE notes (id INT, note VARCHAR(23)) DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1",
                "INSERT INTO notes VALUES (1, " + time + ")",
                "INSERT INTO notes SELECT 2, " + time);
        assertThat(server.rows("SELECT note FROM notes"))
                .containsExactly("2020-01-02 03:04:05.120", "2020-01-02 03:04:05.120");
    }

    @Test
    void oneBadRowFailsTheStatementAndIsNamed() {
        assertThat(server.error("INSERT INTO stock VALUES (1, 'a', 1), (2, 'b', 'many')")
                        .getMessage())
                .contains("filtered data in strict mode", "row 2", "'qty'", "'many'");
        assertThat(server.error("INSERT INTO stock VALUES (1, 'too long', 1)").getErrorCode())
                .isEqualTo(1406);
        assertThat(server.error("INSERT INTO stock VALUES (1, NULL, 1)").getErrorCode())
                .isEqualTo(1048);
        assertThat(server.error("INSERT INTO stock (id) VALUES (1)").getMessage())
                .contains("no default value");
        assertThat(server.error("INSERT INTO stock SELECT 1, 'a'").getErrorCode())
                .isEqualTo(1136);
        assertThat(server.error("INSERT INTO log VALUES ('2030-01-01', 1), ('2031-01-01', 2)")
                        .getMessage())
                .contains("no partition for this tuple");
        assertThat(server.error("INSERT INTO log PARTITION (feb) VALUES ('2030-01-01', 1)")
                        .getMessage())
                .contains("no partition for this tuple");
        assertThat(server.value("SELECT (SELECT COUNT(*) FROM stock) + (SELECT COUNT(*) FROM log)"))
                .isEqualTo("0");
    }

    @Test
    void updatesAndDeletesCountTheirRowsAndMayJoin() {
        server.execute(
                "INSERT INTO stock VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3)",
                "INSERT INTO log VALUES ('2030-01-05', 2), ('2030-01-05', 2), ('2030-02-05', 3)");
        assertThat(server.update("UPDATE stock s SET qty = s.qty * 10 WHERE id > 1"))
                .isEqualTo(2);
        assertThat(server.update("UPDATE stock SET name = month(day) FROM log WHERE n = id AND n = 3"))
                .isEqualTo(1);
        assertThat(server.update("DELETE FROM stock USING log WHERE n = id AND day < '2030-02-01'"))
                .isEqualTo(1);
        assertThat(server.update("DELETE FROM log PARTITION (jan) WHERE n >= 2"))
                .isEqualTo(2);
        assertThat(server.update("DELETE FROM log WHERE n = 99")).isZero();

        assertThat(server.rows("SELECT * FROM stock ORDER BY id")).containsExactly("1|a|1", "3|2|30");
        assertThat(server.rows("SELECT * FROM log")).containsExactly("2030-02-05|3");
        assertThat(server.error("UPDATE log SET n = 1").getMessage()).contains("Only unique table could be updated");
        assertThat(server.error("UPDATE stock SET id = 1").getMessage()).contains("Only value columns");
    }

    @Test
    void showHiddenColumnsWidensAStarInASelectButNotInAViewOrAWrite() {
        try (SqlClient client = server.client("root", "")) {
            client.execute(
                    "USE d",
                    "SET show_hidden_columns = true",
                    "CREATE VIEW v AS SELECT * FROM stock",
                    "INSERT INTO stock VALUES (1, 'a', 1)",
                    "INSERT INTO stock SELECT * FROM stock");
            assertThat(client.column("SELECT * FROM stock", "__DORIS_COMMIT_TSO_COL__"))
                    .isEqualTo(server.rows("SELECT __DORIS_COMMIT_TSO_COL__ FROM stock"));
            assertThat(client.rows("SELECT * FROM v")).containsExactly("1|a|1");
        }
    }

    @Test
    void theDeleteSignRemovesAKey() {
        server.execute(
                "INSERT INTO stock VALUES (1, 'a', 1), (2, 'b', 2)",
                "INSERT INTO stock (id, __DORIS_DELETE_SIGN__) VALUES (1, 1), (9, 1)");
        assertThat(server.rows("SELECT id FROM stock")).containsExactly("2");
    }

    @Test
    void overwriteReplacesOnlyTheNamedPartitions() {
        server.execute(
                "INSERT INTO log VALUES ('2030-01-05', 1), ('2030-02-05', 2)",
                "INSERT OVERWRITE TABLE log PARTITION (feb) SELECT day, n + 1 FROM log PARTITION (feb)");
        assertThat(server.rows("SELECT n FROM log ORDER BY day")).containsExactly("1", "3");
    }

    @Test
    void aLabelIsUsedOnceAndAFailedWriteFreesIt() {
        assertThat(server.error("INSERT INTO log WITH LABEL once VALUES ('2040-01-01', 1)")
                        .getMessage())
                .contains("no partition");
        server.execute("INSERT INTO log WITH LABEL once VALUES ('2030-01-01', 1)");
        assertThat(server.error("INSERT INTO log WITH LABEL once VALUES ('2030-01-01', 1)")
                        .getMessage())
                .contains("Label [once] has already been used, relate to txn [");
        assertThat(server.value("SELECT COUNT(*) FROM log")).isEqualTo("1");
    }

    @Test
    void aTransactionLandsWholeAndAFailedStatementIsUndoneAlone() {
        server.execute("BEGIN", "INSERT INTO stock VALUES (9, 'x', 9)", "ROLLBACK", "BEGIN");
        server.execute("INSERT INTO stock VALUES (1, 'a', 1)", "INSERT INTO log VALUES ('2030-01-01', 1)");
        assertThat(server.error("INSERT INTO stock VALUES (2, NULL, 1)").getMessage())
                .contains("name");
        server.execute("INSERT INTO stock VALUES (1, 'b', 2)");
        assertThat(server.rows("SELECT * FROM stock")).isEmpty();
        server.execute("COMMIT");
        assertThat(server.rows("SELECT id, name, n FROM stock, log")).containsExactly("1|b|1");
    }

    @Test
    void beginCommitsWhatAutocommitOffLeftOpenAndASecondBeginIsIgnored() {
        try (SqlClient client = server.client("root", "")) {
            client.execute("SET autocommit = 0", "INSERT INTO d.stock VALUES (1, 'a', 1)", "BEGIN");
            client.execute("INSERT INTO d.stock VALUES (2, 'b', 2)", "BEGIN", "ROLLBACK", "SYNC");
        }
        assertThat(server.rows("SELECT id FROM stock")).containsExactly("1");
    }

    @Test
    void updatesAndDeletesBuildOnTheirTransactionsEarlierWrites() {
        server.execute(
                "INSERT INTO stock VALUES (1, 'a', 1), (2, 'b', 2)",
                "BEGIN",
                "INSERT INTO stock VALUES (3, 'c', 3), (4, 'd', 4)",
                "DELETE FROM stock WHERE id IN (2, 4)",
                "UPDATE stock SET qty = qty + 1",
                "UPDATE stock SET qty = qty + 1",
                "COMMIT");
        assertThat(server.rows("SELECT * FROM stock ORDER BY id")).containsExactly("1|a|3", "3|c|5");
    }

    @Test
    void writingTakesLoadPrivAndComputingFromATableTakesSelectPriv() {
        server.execute(
                "INSERT INTO stock VALUES (1, 'a', 1), (2, 'b', 2)",
                "CREATE USER loader",
                "GRANT LOAD_PRIV ON d.stock TO loader");
        try (SqlClient loader = server.client("loader", "")) {
            loader.execute("DELETE FROM d.stock WHERE id = 1", "UPDATE d.stock SET qty = 0");
            assertThat(loader.error("UPDATE d.stock SET qty = name").getMessage())
                    .contains("SELECT_PRIV");
            assertThat(loader.error("DELETE FROM d.stock WHERE id IN (SELECT n FROM d.log)")
                            .getMessage())
                    .contains("SELECT_PRIV");
            assertThat(loader.error("DELETE FROM d.log WHERE n = 1").getMessage())
                    .contains("LOAD_PRIV");
        }
        assertThat(server.rows("SELECT * FROM stock")).containsExactly("2|b|0");
    }
}
