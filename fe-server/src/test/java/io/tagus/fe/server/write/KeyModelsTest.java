package io.tagus.fe.server.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.snapshot.SnapshotSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Aggregate keys, sequence columns and partial updates: the writes that merge with the rows they meet. */
class KeyModelsTest {
    private static final String HASHED = " DISTRIBUTED BY HASH(k) BUCKETS 2 PROPERTIES ('replication_num' = '2'";
    private static final String SEQUENCED = "CREATE TABLE t (k INT, seq INT, v INT) UNIQUE KEY(k)" + HASHED
            + ", 'function_column.sequence_col' = 'seq'";
    private static final String ALL = "SELECT * FROM t ORDER BY k";
    private static final int KEYS = 6;

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder)
                .backends("default=2")
                .set("compaction_min_files", "3")
                .manualJobs()
                .start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void freshDatabase() {
        server.execute(
                "DROP DATABASE IF EXISTS d",
                "CREATE DATABASE d",
                "USE d",
                "SET enable_unique_key_partial_update = DEFAULT, enable_insert_strict = DEFAULT");
    }

    @Test
    void aggregatesEqualAGroupingOfEveryRowWritten() {
        server.execute(
                "CREATE TABLE t (k INT, total BIGINT SUM, low INT MIN, high VARCHAR(5) MAX, latest INT REPLACE, known INT REPLACE_IF_NOT_NULL) AGGREGATE KEY(k)"
                        + HASHED + ")",
                "CREATE TABLE log (n INT, k INT, v INT)");
        Random random = new Random(7);
        int number = 0;
        for (int round = 0; round < 12; round++) {
            List<String> rows = new ArrayList<>();
            List<String> logged = new ArrayList<>();
            for (int i = random.nextInt(5); i >= 0; i--) {
                Integer key = maybe(random, KEYS);
                Integer value = maybe(random, 30);
                rows.add("(%s, %2$s, %2$s, %2$s, %2$s, %2$s)".formatted(key, value));
                logged.add("(%s, %s, %s)".formatted(number++, key, value));
            }
            server.execute(
                    "INSERT INTO t VALUES " + String.join(", ", rows),
                    "INSERT INTO log VALUES " + String.join(", ", logged));
            if (round % 4 == 3) {
                server.execute("DELETE FROM t WHERE k = " + round % KEYS, "DELETE FROM log WHERE k = " + round % KEYS);
                compact();
            }
            assertThat(server.rows(ALL)).isEqualTo(server.rows("""
                    SELECT k, SUM(v), MIN(v), MAX(CAST(v AS STRING)), MAX(IF(n = last_row, v, NULL)), MAX(IF(n = last_value, v, NULL))
                    FROM (SELECT *, MAX(n) OVER (PARTITION BY k) AS last_row,
                        MAX(IF(v IS NULL, NULL, n)) OVER (PARTITION BY k) AS last_value FROM log) l
                    GROUP BY k ORDER BY k"""));
        }
    }

    @Test
    void concurrentSumsLoseNothing() {
        server.execute("CREATE TABLE t (k INT, n BIGINT SUM) DISTRIBUTED BY RANDOM BUCKETS 3");
        server.concurrently(3, (client, writer) -> {
            for (int i = 0; i < 8; i++) {
                client.execute("INSERT INTO d.t VALUES (1, 1), (2, 10)");
            }
        });
        assertThat(server.rows(ALL)).containsExactly("1|24", "2|240");
    }

    @Test
    void aSumThatDoesNotFitWritesNothing() {
        server.execute(
                "CREATE TABLE t (k INT, n TINYINT SUM) AGGREGATE KEY(k)" + HASHED + ")",
                "INSERT INTO t VALUES (1, 100)");
        for (String rows : List.of("(2, 1), (1, 28)", "(3, 100), (3, 28)")) {
            assertThat(server.error("INSERT INTO t VALUES " + rows).getMessage())
                    .contains("SUM in column 'n' of table 't'");
        }
        assertThat(server.rows(ALL)).containsExactly("1|100");
        assertThat(server.error("DELETE FROM t WHERE n = 100").getMessage())
                .contains("delete predicate on value column 'n'");
    }

    @Test
    void aTransactionFoldsItsStatementsInOrderAndNewColumnsFoldToo() {
        server.execute(
                "CREATE TABLE t (k INT, n INT SUM) AGGREGATE KEY(k)" + HASHED + ")",
                "INSERT INTO t VALUES (1, 1), (2, 1)",
                "ALTER TABLE t ADD COLUMN part INT DEFAULT '0', ADD COLUMN most INT MAX DEFAULT '5'",
                "BEGIN",
                "INSERT INTO t VALUES (1, 0, 2, 3), (1, 1, 7, 9)",
                "DELETE FROM t WHERE k = 2",
                "INSERT INTO t VALUES (1, 0, 4, NULL), (2, 0, 8, 1)",
                "COMMIT");
        assertThat(server.rows(ALL + ", part")).containsExactly("1|0|7|5", "1|1|7|9", "2|0|8|1");
    }

    @Test
    void theHighestSequenceWinsThroughDeletesAndCompaction() {
        server.execute(
                SEQUENCED + ", 'changelog.enable' = 'true', 'changelog.need_historical_value' = 'true')",
                "CREATE MATERIALIZED VIEW copy REFRESH INCREMENTAL AS SELECT k, seq, v FROM t");
        Random random = new Random(11);
        Map<Integer, Integer> sequences = new HashMap<>();
        Map<Integer, String> live = new TreeMap<>();
        for (int round = 0; round < 40; round++) {
            int key = random.nextInt(KEYS);
            if (round % 7 == 6) {
                server.execute("DELETE FROM t WHERE k = " + key);
                live.remove(key);
                compact();
            } else {
                List<String> rows = new ArrayList<>();
                for (int i = 0; i < 4; i++, key = random.nextInt(KEYS)) {
                    Integer sequence = maybe(random, 4 + round);
                    int rank = sequence == null ? -1 : sequence;
                    boolean deletes = random.nextInt(3) == 0;
                    rows.add("(%s, %s, %s, %s)".formatted(key, sequence, round * 10 + i, deletes));
                    if (rank >= sequences.getOrDefault(key, -1)) {
                        sequences.put(key, rank);
                        live.put(
                                key,
                                deletes
                                        ? null
                                        : key + "|" + Objects.toString(sequence, "NULL") + "|" + (round * 10 + i));
                    }
                }
                server.execute("INSERT INTO t (k, seq, v, __DORIS_DELETE_SIGN__) VALUES " + String.join(", ", rows));
            }
            live.values().removeIf(Objects::isNull);
            assertThat(server.rows(ALL)).as("round " + round).containsExactlyElementsOf(live.values());
        }
        server.execute("REFRESH MATERIALIZED VIEW copy INCREMENTAL SYNC");
        assertThat(server.rows("SELECT * FROM copy ORDER BY k")).containsExactlyElementsOf(live.values());
        compact();
        assertThat(tablets())
                .allSatisfy(tablet -> assertThat(tablet.contents().tombstones()).hasSizeBetween(1, 2));
    }

    @Test
    void aDeletedKeyStaysDeletedAfterARestartAndARestore() {
        server.execute(SEQUENCED + ")", "INSERT INTO t VALUES (1, 50, 1), (2, 50, 2)", "DELETE FROM t WHERE k = 1");
        server.core().jobs().runNow("collection");
        server.restart();
        server.execute("CREATE REPOSITORY keys WITH LOCAL ON LOCATION 'keys'");
        SnapshotSql snapshots = new SnapshotSql(server);
        snapshots.finish("BACKUP SNAPSHOT s TO keys ON (t)");
        snapshots.finish("RESTORE SNAPSHOT s FROM keys ON (t AS u) PROPERTIES ('replication_num' = '2')");
        for (String table : List.of("t", "u")) {
            server.execute("INSERT INTO " + table + " VALUES (1, 49, 3)");
            assertThat(server.rows("SELECT * FROM " + table)).containsExactly("2|50|2");
            server.execute("INSERT INTO " + table + " VALUES (1, 50, 4)");
            assertThat(server.value("SELECT v FROM " + table + " WHERE k = 1")).isEqualTo("4");
        }
    }

    @Test
    void anUpdateMovesTheSequenceEitherWay() {
        server.execute(
                SEQUENCED + ")",
                "INSERT INTO t VALUES (1, 50, 1)",
                "DELETE FROM t",
                "INSERT INTO t VALUES (1, 60, 2)",
                "UPDATE t SET seq = 5",
                "DELETE FROM t");
        compact();
        server.execute("INSERT INTO t VALUES (1, 4, 3)");
        assertThat(server.rows(ALL)).isEmpty();
        server.execute("INSERT INTO t VALUES (1, 6, 4)");
        assertThat(server.rows(ALL)).containsExactly("1|6|4");
        assertThat(server.error("INSERT INTO t (k, v) VALUES (1, 1)").getMessage())
                .contains("need to specify the sequence column 'seq'");
        assertThat(server.error("ALTER TABLE t DROP COLUMN seq").getMessage()).contains("it is the sequence column");
    }

    @Test
    void aPartialUpdateThatBringsAKeyBackKeepsItsSequence() {
        server.execute(
                SEQUENCED + ")",
                "INSERT INTO t VALUES (1, 10, 1), (2, 10, 1)",
                "DELETE FROM t",
                "INSERT INTO t VALUES (2, 20, 1)",
                "SET enable_unique_key_partial_update = true, enable_insert_strict = false",
                "INSERT INTO t (k, v) VALUES (1, 2), (2, 2)",
                "INSERT INTO t VALUES (1, 3, 3)");
        assertThat(server.rows(ALL)).containsExactly("1|10|2", "2|20|2");
        assertThat(server.error("INSERT INTO t (k, v, __DORIS_DELETE_SIGN__) VALUES (1, 0, 1), (1, 4, 0)")
                        .getMessage())
                .contains("Use two writes");
    }

    @Test
    void aSequenceTypeMakesAHiddenColumn() {
        server.execute(
                "CREATE TABLE t (k INT, v INT) UNIQUE KEY(k)" + HASHED + ", 'function_column.sequence_type' = 'Date')",
                "INSERT INTO t (k, v, __DORIS_SEQUENCE_COL__) VALUES (1, 1, '2031-02-02'), (1, 2, '2031-02-01')",
                "UPDATE t SET v = v + 10",
                "INSERT INTO t (k, v, __DORIS_SEQUENCE_COL__) VALUES (1, 3, '2031-01-01')");
        assertThat(server.rows(ALL)).containsExactly("1|11");
        assertThat(server.error("INSERT INTO t VALUES (1, 1)").getMessage())
                .contains("need to specify the sequence column");
    }

    @Test
    void aPartialUpdateKeepsTheOtherColumns() {
        server.execute(
                "CREATE TABLE t (k INT, a INT DEFAULT '7', b INT NOT NULL, c INT) UNIQUE KEY(k)" + HASHED + ")",
                "INSERT INTO t VALUES (1, NULL, 1, 1), (2, 2, 2, 2)",
                "SET enable_unique_key_partial_update = true",
                "INSERT INTO t (c, k) VALUES (10, 1), (20, 2), (NULL, 2)");
        assertThat(server.rows(ALL)).containsExactly("1|NULL|1|10", "2|2|2|NULL");
        assertThat(server.error("INSERT INTO t (c) VALUES (1)").getMessage())
                .contains("should include all key columns, missing: k");
        assertThat(server.error("INSERT INTO t (k, b) VALUES (1, 5), (3, 5)").getMessage())
                .contains("Key (3)", "strict mode");

        server.execute("SET enable_insert_strict = false");
        assertThat(server.error("INSERT INTO t (k, c) VALUES (1, 5), (3, 5)").getMessage())
                .contains("Key (3)", "column 'b'");
        server.execute("INSERT INTO t (k, b) VALUES (2, 6), (3, 6)");
        assertThat(server.rows(ALL)).containsExactly("1|NULL|1|10", "2|2|6|NULL", "3|7|6|NULL");
    }

    @Test
    void aPartialUpdateFillsItsColumnsAtTheCommit() {
        server.execute(
                "CREATE TABLE t (k INT, a INT, b INT) UNIQUE KEY(k)" + HASHED + ")", "INSERT INTO t VALUES (1, 0, 0)");
        try (SqlClient other = server.client("root", "")) {
            other.execute(
                    "SET enable_unique_key_partial_update = true", "BEGIN", "INSERT INTO d.t (k, a) VALUES (1, 1)");
            server.execute("UPDATE t SET b = 2");
            other.execute("COMMIT");
        }
        assertThat(server.rows(ALL)).containsExactly("1|1|2");
    }

    @Test
    void withoutStrictModeBadRowsBecomeWarnings() {
        server.execute("CREATE TABLE t (k TINYINT NOT NULL, v VARCHAR(2))", "SET enable_insert_strict = false");
        assertThat(server.update("INSERT INTO t VALUES (1, 'a'), (300, 'b'), (NULL, 'c')"))
                .isEqualTo(1);
        assertThat(server.column("SHOW WARNINGS", "Message"))
                .hasSize(2)
                .anyMatch(text -> text.contains("Row 2 was left out"));
        assertThat(server.update("INSERT INTO t SELECT 2, 'b' UNION ALL SELECT 3, 'long'"))
                .isEqualTo(1);
        assertThat(server.rows(ALL)).containsExactly("1|a", "2|b");
    }

    private static Integer maybe(Random random, int bound) {
        return random.nextInt(6) == 0 ? null : random.nextInt(bound);
    }

    private static void compact() {
        server.core().jobs().runNow("compaction");
        server.core().jobs().runNow("collection");
    }

    private static List<Tablet> tablets() {
        CatalogState state = server.core().sequencer().current();
        return state.tablets(state.partitions(state.table("d", "t")).get(0));
    }
}
