package io.tagus.fe.server.snapshot;

import static io.tagus.fe.server.snapshot.MountFixture.backUp;
import static io.tagus.fe.server.snapshot.MountFixture.backends;
import static io.tagus.fe.server.snapshot.MountFixture.mount;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Queries and views over mounted tables. Group cold has only search nodes. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class MountedQueryTest {
    private static final String BOTH = "tag.location.default: 1, tag.location.cold: 1";

    private TestServer server;

    @BeforeAll
    void start(@TempDir Path folder) {
        server = TestServer.builder(folder).searchNodes("default=2,cold=2").start();
        MountFixture.prepare(server);
        mount(server, "s", "t AS m", BOTH);
        server.execute("CREATE TABLE kinds (id INT, day DATE, at DATETIME(3), price DECIMAL(6,2), word VARCHAR(8),"
                + " flag BOOLEAN, ratio DOUBLE) DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1"
                + " PROPERTIES ('disable_auto_compaction' = 'true')");
        // A file for each row, so that every filter decides at a row group's very edge.
        for (String row : List.of(
                "1, '2024-01-01', '2024-01-01 00:00:00', -1.50, 'a', false, -0.0",
                "2, '2024-01-02', '2024-01-02 10:00:00.500', 0.05, 'é', true, 0.5",
                "3, '2024-01-03', '2024-01-03 23:59:59.999', 0.06, '😀', true, 1e300",
                "4, '1969-12-31', '1969-12-31 12:00:00', 9999.99, '', false, 2",
                "NULL, NULL, NULL, NULL, NULL, NULL, NULL")) {
            server.execute("INSERT INTO kinds VALUES (" + row + ")");
        }
        server.execute("ALTER TABLE kinds ADD COLUMN later INT DEFAULT '7'");
        backUp(server, "kinds", "kinds");
        mount(server, "kinds", "kinds AS kinds_m", BOTH);
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void skippingRowGroupsChangesNoAnswer() {
        Map<String, List<String>> constants = Map.of(
                "id", List.of("2", "2.5", "2e0", "'2'", "99999999999999999999"),
                "day",
                        List.of(
                                "'2024-01-02'",
                                "CAST('2024-01-02 10:00:00' AS DATETIME)",
                                "CAST('1969-12-31 01:00:00' AS DATETIME)"),
                "at", List.of("'2024-01-02 10:00:00.5'", "DATE '2024-01-03'"),
                "price", List.of("0.05", "0.055", "0.06 - 0.01"),
                "word", List.of("'é'", "''", "'\uFF5E'"),
                "flag", List.of("true", "2"),
                "ratio", List.of("0"),
                "later", List.of("7"));
        constants.forEach((column, values) -> {
            List<String> filters = new ArrayList<>(List.of(column + " IS NULL", column + " IS NOT NULL"));
            for (String value : values) {
                Stream.of("=", "<>", "<", "<=", ">", ">=")
                        .forEach(test -> filters.add(column + " " + test + " " + value));
                filters.add("%1$s IS NULL OR %1$s > %2$s".formatted(column, value));
            }
            filters.add(column + " IN (" + String.join(", ", values) + ")");
            String query = filters.stream()
                    .map(filter -> "SELECT \"%s\", id FROM # WHERE %s".formatted(filter, filter))
                    .collect(Collectors.joining(" UNION ALL "));
            assertThat(server.rows(query.replace("#", "kinds_m")))
                    .containsExactlyInAnyOrderElementsOf(server.rows(query.replace("#", "kinds")));
        });
    }

    @Test
    void explainShowsWhatSkipsRowGroups() {
        String plan = String.join(
                "\n",
                server.rows("EXPLAIN SELECT id FROM kinds_m WHERE day >= '2024-01-02'"
                        + " AND day < DATE '2024-01-02' + INTERVAL 1 YEAR AND word IN ('a', 'b') AND ratio > 1"));

        assertThat(plan).contains("mounted from snapshot kinds").contains("row groups skipped by: day, word\n");
    }

    @Test
    void aUserWhoseGroupHasOnlySearchNodesRunsWhollyOnThem() {
        server.execute(
                "CREATE USER archivist",
                "GRANT SELECT_PRIV, LOAD_PRIV ON d.* TO archivist",
                "SET PROPERTY FOR 'archivist' 'resource_tags.location' = 'cold'");
        try (SqlClient user = server.client("archivist", "")) {
            assertThat(user.value("SELECT SUM(a.n) FROM d.m a JOIN d.m b ON a.n = b.id + 599"))
                    .isEqualTo("600");
            assertThat(user.rows("SELECT BACKEND_IDS, RESOURCE_GROUPS FROM information_schema.query_log"
                            + " WHERE SQL_TEXT LIKE 'SELECT SUM%'"))
                    .containsExactly(String.join(
                                    ",",
                                    server.column(
                                            "SHOW BACKENDS WHERE NodeRole = 'search' AND Tag LIKE '%cold%'",
                                            "BackendId"))
                            + "|cold");
            assertThat(user.error("SELECT * FROM d.m JOIN d.t USING (id)").getMessage())
                    .contains("no queryable replicas");
            assertThat(user.error("INSERT INTO d.t SELECT * FROM d.m").getMessage())
                    .contains("is a search node");
            assertThat(user.rows("SELECT * FROM information_schema.file_cache")).isEmpty();
        }
        assertThat(server.rows("SELECT BACKEND_ID FROM information_schema.file_cache WHERE TOTAL_BYTES > 0"))
                .isEqualTo(backends(server, "search"));
    }

    @Test
    void anIncrementalViewFollowsALocalTableBesideAMountedOne() {
        server.execute(
                "CREATE TABLE hits (id INT) DISTRIBUTED BY HASH(id) BUCKETS 2 PROPERTIES ('changelog.enable' = 'true')",
                "INSERT INTO hits VALUES (5)",
                "CREATE MATERIALIZED VIEW weighed BUILD DEFERRED REFRESH INCREMENTAL ON MANUAL"
                        + " AS SELECT SUM(m.n) AS total FROM hits JOIN m ON m.id = hits.id",
                "REFRESH MATERIALIZED VIEW weighed COMPLETE SYNC",
                "INSERT INTO hits VALUES (7), (9999)",
                "REFRESH MATERIALIZED VIEW weighed INCREMENTAL SYNC");

        assertThat(server.value("SELECT total FROM weighed")).isEqualTo("12");
    }

    @Test
    void aViewIsRebuiltWhenAnotherSnapshotTakesItsTablesName() {
        mount(server, "s", "t AS swapped", BOTH);
        server.execute(
                "CREATE MATERIALIZED VIEW counted BUILD DEFERRED REFRESH INCREMENTAL ON MANUAL"
                        + " AS SELECT COUNT(id) AS ids FROM swapped",
                "REFRESH MATERIALIZED VIEW counted AUTO SYNC",
                "REFRESH MATERIALIZED VIEW counted INCREMENTAL SYNC");
        assertThat(server.value("SELECT ids FROM counted")).isEqualTo("600");

        server.execute("DROP TABLE swapped");
        mount(server, "kinds", "kinds AS swapped", BOTH);
        server.execute("REFRESH MATERIALIZED VIEW counted AUTO SYNC");

        assertThat(server.value("SELECT ids FROM counted")).isEqualTo("4");
    }
}
