package io.tagus.fe.server.types;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.snapshot.SnapshotSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** LARGEINT, JSON, ARRAY, MAP, STRUCT and BITMAP, wherever a table's rows go. Table t is spread over two backends. */
class StoredTypesTest {
    private static final String MOST = "170141183460469231731687303715884105727";
    private static final String LEAST = "-170141183460469231731687303715884105728";
    private static final String ONE_COPY = " PROPERTIES ('replication_num' = '1')";
    private static final List<String> ROWS = List.of(
            LEAST + "|null|[]|{}|{\"n\":1, \"at\":null}|",
            "9|NULL|NULL|NULL|NULL|NULL",
            "10|[1.50]|[null, 2]|{\"a\":null}|{\"n\":null, \"at\":[]}|2,18446744073709551615",
            MOST + "|{\"a\":\"é\"}|[1, 2]|{\"a\":1.24, \"b\":0.00}|{\"n\":" + MOST
                    + ", \"at\":[\"2031-02-03 04:05:06.700\"]}|1,2");

    @TempDir
    Path folder;

    private TestServer server;

    @BeforeEach
    void start() {
        server = TestServer.builder(folder.resolve("data"))
                .backends("default=2")
                .searchNodes("default=1")
                .manualJobs()
                .start();
        server.execute("CREATE DATABASE d", "USE d", """
                CREATE TABLE t (k LARGEINT, j JSON, a ARRAY<INT>, m MAP<VARCHAR(3), DECIMAL(5, 2)>,
                    s STRUCT<n: LARGEINT, at: ARRAY<DATETIME(3)>>, b BITMAP)
                UNIQUE KEY(k) PARTITION BY RANGE (k) (PARTITION low VALUES LESS THAN ('10'), PARTITION high VALUES LESS THAN MAXVALUE)
                DISTRIBUTED BY HASH(k) BUCKETS 4
                PROPERTIES ('replication_num' = '1', 'changelog.enable' = 'true', 'changelog.need_historical_value' = 'true')""", """
                INSERT INTO t VALUES
                    (%1$s, '{"a": "é"}', [1, 2], {'a': 1.235, 'b': 0}, {%1$s, ['2031-02-03 04:05:06.7']}, bitmap_from_array([2, 1])),
                    (%2$s, 'null', '[]', {}, '{"n": 1}', bitmap_empty()),
                    (9, NULL, NULL, NULL, NULL, NULL),
                    (10, '[1.50]', [NULL, 2.9], '{a: null}', {NULL, []}, '18446744073709551615,2')""".formatted(MOST, LEAST));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void valuesSurviveCompactionAndARestart() {
        for (int i = 0; i < 8; i++) {
            server.execute("INSERT INTO t SELECT * FROM t");
        }
        long files = segments();
        server.core().jobs().runNow("compaction");
        assertThat(segments()).isLessThan(files);
        server.restart();

        assertThat(all("t")).isEqualTo(ROWS);
    }

    private long segments() {
        return server.column("SHOW TABLETS FROM t", "VersionCount").stream()
                .mapToLong(Long::parseLong)
                .sum();
    }

    @Test
    void theDefinitionAndThePrintedValuesMakeTheTableAgain() throws SQLException {
        server.execute(
                server.column("SHOW CREATE TABLE t", "Create Table").get(0).replace("`t`", "`u`"));
        try (Connection connection = server.connect("root", "", "useServerPrepStmts=true");
                PreparedStatement select = connection.prepareStatement("SELECT * FROM d.t");
                PreparedStatement insert = connection.prepareStatement("INSERT INTO d.u VALUES (?, ?, ?, ?, ?, ?)");
                ResultSet rows = select.executeQuery()) {
            while (rows.next()) {
                for (int i = 1; i <= 6; i++) {
                    insert.setString(i, (String) rows.getObject(i));
                }
                insert.executeUpdate();
            }
        }

        assertThat(all("u")).isEqualTo(ROWS);
        assertThat(server.rows("DESC u")).isEqualTo(server.rows("DESC t"));
    }

    @Test
    void aLargeIntKeyIsComparedAsANumber() {
        assertThat(server.rows("SELECT k FROM t WHERE k > 9 ORDER BY k DESC")).containsExactly(MOST, "10");
        assertThat(server.rows("SELECT k FROM t WHERE k < 9.5 ORDER BY k")).containsExactly(LEAST, "9");
        assertThat(server.rows("SELECT k FROM t WHERE k IN (10, '" + LEAST + "') ORDER BY k"))
                .containsExactly(LEAST, "10");
        assertThat(server.rows("SELECT SUM(k), MIN(k) FROM t WHERE k <> 9 AND k <> 10"))
                .containsExactly("-1|" + LEAST);
        assertThat(String.join("\n", server.rows("EXPLAIN SELECT * FROM t WHERE k = " + MOST)))
                .contains("tablets=1/");
    }

    @Test
    void aLargeIntSequenceIsComparedAsANumber() {
        server.execute(
                """
                CREATE TABLE u (k INT, s LARGEINT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1
                PROPERTIES ('replication_num' = '1', 'function_column.sequence_col' = 's')""",
                "INSERT INTO u VALUES (1, 10), (1, 9), (2, " + MOST + "), (3, 9)",
                "DELETE FROM u WHERE k > 1",
                "INSERT INTO u VALUES (1, 9), (2, 9), (3, 10)");

        assertThat(server.rows("SELECT * FROM u ORDER BY k")).containsExactly("1|10", "3|10");
    }

    @Test
    void aPartThatDoesNotFitFailsTheWrite() {
        Map.of("m", "{'long': 1}", "a", "['x']", "j", "'{a'", "s", "{1, 2}", "b", "'-1'")
                .forEach((column, value) -> {
                    for (String source : List.of("VALUES (1, " + value + ")", "SELECT 1, " + value)) {
                        assertThat(server.error("INSERT INTO t (k, " + column + ") " + source)
                                        .getMessage())
                                .contains("column '" + column + "'");
                    }
                });

        assertThat(all("t")).isEqualTo(ROWS);
    }

    @Test
    void aCompositeColumnPlacesNoRows() {
        assertThat(server.error("CREATE TABLE u (a ARRAY<INT>) DUPLICATE KEY(a)")
                        .getMessage())
                .contains("key column[a]");
        assertThat(server.error("CREATE TABLE u (i INT, j JSON) DISTRIBUTED BY HASH(j)")
                        .getMessage())
                .contains("distribution column[j]");
        assertThat(server.error("CREATE TABLE u (i INT, a ARRAY<INT> MAX) AGGREGATE KEY(i)")
                        .getMessage())
                .contains("REPLACE");
        assertThat(server.error("CREATE TABLE u (i INT, a ARRAY<INT> DEFAULT '[1]')")
                        .getMessage())
                .contains("an empty one");
        assertThat(server.error("SELECT k FROM t ORDER BY j").getMessage()).contains("no order");
    }

    @Test
    void olderRowsReadAnAddedColumnAsItsDefault() {
        server.execute(
                "ALTER TABLE t ADD COLUMN (x ARRAY<LARGEINT> DEFAULT '[]', y BITMAP DEFAULT '4', z LARGEINT DEFAULT '5')",
                "UPDATE t SET x = array_map(e -> e - k, a) WHERE k = 10");

        assertThat(server.rows("SELECT x, y, z FROM t WHERE k IN (9, 10) ORDER BY k"))
                .containsExactly("[]|4|5", "[null, -8]|4|5");
    }

    @Test
    void aChangeOfTypeConvertsEachPart() {
        server.execute(
                "CREATE TABLE u (i INT, n BIGINT, a ARRAY<INT>, j STRING)" + ONE_COPY,
                "INSERT INTO u VALUES (1, 2, [300], '{ }')");

        assertThat(server.error("ALTER TABLE u MODIFY COLUMN a ARRAY<TINYINT>").getMessage())
                .contains("'300' is out of range");
        server.execute("ALTER TABLE u MODIFY COLUMN a ARRAY<STRING>, MODIFY COLUMN n LARGEINT, MODIFY COLUMN j JSON");

        assertThat(server.rows("SELECT n, a, j FROM u")).containsExactly("2|[\"300\"]|{}");
    }

    @Test
    void aFileLoadsAndItsBadRowsAreNamed() throws IOException {
        Path file = Files.writeString(
                folder.resolve("rows.tsv"), "1\t{\"a\": 1}\t[1,2]\t{a:1}\t{2,[]}\t3,1\n2\t\t[x]\t\t\t\n3\t\t\t\t\t\n");
        String load = "LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE t";

        assertThat(server.error(load).getMessage()).contains("line 2", "column 'a'", "'x' is not a valid int");
        server.execute(load + " PROPERTIES ('max_filter_ratio' = '0.5')");

        assertThat(server.rows("SELECT * FROM t WHERE k BETWEEN 1 AND 3 ORDER BY k"))
                .containsExactly(
                        "1|{\"a\":1}|[1, 2]|{\"a\":1.00}|{\"n\":2, \"at\":[]}|1,3", "3|NULL|NULL|NULL|NULL|NULL");
    }

    @Test
    void bitmapsFoldInAnAggregateTable() {
        server.execute(
                "CREATE TABLE g (i INT, b BITMAP BITMAP_UNION DEFAULT BITMAP_EMPTY) AGGREGATE KEY(i)" + ONE_COPY,
                "INSERT INTO g VALUES (1, to_bitmap(5)), (1, to_bitmap(3)), (2, NULL), (3, DEFAULT)",
                "INSERT INTO g SELECT 1, b FROM t WHERE k <> 10");

        assertThat(server.rows("SELECT * FROM g ORDER BY i")).containsExactly("1|1,2,3,5", "2|NULL", "3|");
    }

    @Test
    void aggregatesCollectAcrossBackends() {
        assertThat(server.rows("""
                SELECT array_agg(a[2] ORDER BY k), collect_list(a[2] ORDER BY k), collect_set(a[2]), map_agg(a[1], a),
                    bitmap_union(b), bitmap_union_count(b), bitmap_agg(a[1]), bitmap_union_int(a[2]) FROM t"""))
                .containsExactly("[null, null, 2, 2]|[2, 2]|[2]|{1:[1, 2]}|1,2,18446744073709551615|3|1|1");
        assertThat(server.rows("SELECT bitmap_intersect(b) FROM t WHERE k > 0")).containsExactly("2");
        assertThat(server.rows("SELECT array_agg(k), map_agg(k, k), bitmap_union_count(b) FROM t WHERE k = 0"))
                .containsExactly("[]|{}|0");
        assertThat(
                        server.rows(
                                "SELECT array_map(e -> e * 0, a), COUNT(*) FROM t GROUP BY array_map(e -> e * 0, a) ORDER BY 1"))
                .containsExactly("NULL|1", "[]|1", "[0, 0]|1", "[null, 0]|1");
    }

    @Test
    void viewsFollowInsertsAndDeletes() {
        List<String> queries = List.of(
                "SELECT k > 9 AS high, array_sort(array_agg(a[1])) AS firsts, array_sort(collect_list(a[2])) AS seconds, bitmap_union(b) AS seen, bitmap_union_count(b) AS n FROM t GROUP BY 1",
                "SELECT a, COUNT(*) AS n, SUM(k DIV 4) AS total FROM t GROUP BY a",
                "SELECT k, j, m, s, array_filter(e -> e > 1, a) AS large FROM t");
        for (int i = 0; i < queries.size(); i++) {
            server.execute(
                    "CREATE MATERIALIZED VIEW v%s BUILD DEFERRED REFRESH INCREMENTAL %s AS %s"
                            .formatted(i, ONE_COPY, queries.get(i)),
                    "REFRESH MATERIALIZED VIEW v%s INCREMENTAL SYNC".formatted(i));
        }
        for (String change : List.of(
                "INSERT INTO t (k, a, b) VALUES (11, [1, 2], '2,7'), (8, [], '')",
                "DELETE FROM t WHERE k = " + MOST,
                "UPDATE t SET a = [3] WHERE k < 10")) {
            server.execute(change);
            for (int i = 0; i < queries.size(); i++) {
                server.execute("REFRESH MATERIALIZED VIEW v%s INCREMENTAL SYNC".formatted(i));
                assertThat(server.rows("SELECT * FROM v" + i))
                        .containsExactlyInAnyOrderElementsOf(server.rows(queries.get(i)));
            }
        }

        assertThat(server.rows("SELECT IvmRefreshMethod, COUNT(*) FROM tasks('type' = 'mv') GROUP BY 1 ORDER BY 1"))
                .containsExactly("COMPLETE|3", "INCREMENTAL|9");
    }

    @Test
    void aMountReadsEachNestedColumnAlone() {
        server.execute("CREATE REPOSITORY r WITH LOCAL ON LOCATION 'r'");
        SnapshotSql snapshots = new SnapshotSql(server);
        snapshots.finish("BACKUP SNAPSHOT s TO r ON (t)");
        snapshots.finish("RESTORE SNAPSHOT s FROM r ON (t AS cold) PROPERTIES ('storage_type' = 'remote_snapshot')");

        for (String query : List.of(
                "SELECT s FROM %s",
                "SELECT b FROM %s WHERE a IS NOT NULL", "SELECT m, j FROM %s WHERE k > 9", "SELECT * FROM %s")) {
            assertThat(server.rows(query.formatted("cold")))
                    .containsExactlyInAnyOrderElementsOf(server.rows(query.formatted("t")));
        }
    }

    private List<String> all(String table) {
        return server.rows("SELECT * FROM " + table + " ORDER BY k");
    }
}
