package io.tagus.fe.server.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.write.BackendTaps;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A refresh that runs its whole query writes only what differs, wherever the view's rows are and whatever moves them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DifferenceTest {
    private static final String QUERY = "SELECT k, RANK() OVER (ORDER BY v) AS place FROM t";
    private static final String CHANGELOG = "'changelog.enable' = 'true', 'changelog.need_historical_value' = 'true'";

    private final BackendTaps taps = new BackendTaps();
    private TestServer server;
    private int databases;

    @BeforeAll
    void start(@TempDir Path folder) {
        server = TestServer.builder(folder)
                .backends("default=2,far=2")
                .wrapBackends((name, backend) -> taps.wrap(backend))
                .set("compaction_min_files", "2")
                .manualJobs()
                .start();
    }

    @BeforeEach
    void useFreshDatabase() {
        server.execute(
                "CREATE DATABASE d" + ++databases,
                "USE d" + databases,
                "CREATE TABLE t (k INT NOT NULL, v INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES ("
                        + CHANGELOG + ", 'replication_num' = '2')",
                "INSERT INTO t VALUES (1, 10), (2, 20), (3, 30), (4, 40)");
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({"default: 2, false", "far: 1, true"})
    void rowsThatStayAreNotWrittenAgain(String allocation, boolean looksUp) {
        build(allocation);
        server.execute("DELETE FROM t WHERE k = 3", "INSERT INTO t VALUES (5, 50)");
        AtomicBoolean lookedUp = new AtomicBoolean();
        taps.afterNext("resolve", () -> lookedUp.set(true));

        refresh();

        assertThat(
                        server.rows(
                                "SELECT k FROM mv WHERE __DORIS_COMMIT_TSO_COL__ = (SELECT MAX(__DORIS_COMMIT_TSO_COL__) FROM mv)"))
                .containsExactlyInAnyOrder("4", "5");
        assertThat(lookedUp.get()).isEqualTo(looksUp);
    }

    @Test
    void aCompactionAfterTheComparisonBringsNoRowBack() {
        build("default: 2");
        server.execute("INSERT INTO t VALUES (5, 50), (6, 60), (7, 70), (8, 80), (9, 90), (10, 100)");
        refresh();
        server.execute("DELETE FROM t WHERE k = 2");
        AtomicBoolean lookedUp = new AtomicBoolean();
        taps.afterNext("stage", () -> {
            server.core().jobs().runNow("compaction");
            taps.afterNext("resolve", () -> lookedUp.set(true));
        });

        refresh();

        assertThat(lookedUp).isTrue();
    }

    @Test
    void manyRowsMayDiffer() {
        server.execute("INSERT INTO t VALUES "
                + IntStream.range(5, 400)
                        .mapToObj(k -> "(%s, %s)".formatted(k, k * 10))
                        .collect(Collectors.joining(", ")));
        build("default: 2");
        server.execute("DELETE FROM t WHERE k < 3");

        refresh();
    }

    @Test
    void aPartitionedViewWithNullKeysLosesAndGainsGroups() {
        String query = "SELECT day, g, RANK() OVER (PARTITION BY day ORDER BY SUM(v)) AS place FROM p "
                + "WHERE v < (SELECT MAX(v) FROM t) GROUP BY day, g";
        server.execute(
                "CREATE TABLE p (day DATE NOT NULL, k INT NOT NULL, g VARCHAR(4), v INT) UNIQUE KEY(day, k) PARTITION BY RANGE(day) "
                        + "(PARTITION a VALUES LESS THAN ('2024-02-01'), PARTITION b VALUES LESS THAN ('2024-03-01')) "
                        + "DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES (" + CHANGELOG + ", 'replication_num' = '2')",
                "INSERT INTO p VALUES ('2024-01-05', 1, NULL, 35), ('2024-01-05', 2, 'x', 5), ('2024-02-05', 3, NULL, 45), ('2024-02-05', 4, 'x', 50)",
                "CREATE MATERIALIZED VIEW mv BUILD DEFERRED REFRESH INCREMENTAL PARTITION BY (day) DISTRIBUTED BY RANDOM BUCKETS 2 "
                        + "PROPERTIES ('replication_num' = '2') AS " + query,
                "REFRESH MATERIALIZED VIEW mv COMPLETE SYNC");

        for (int most : List.of(60, 48, 31)) {
            server.execute("INSERT INTO t VALUES (4, " + most + ")", "REFRESH MATERIALIZED VIEW mv INCREMENTAL SYNC");

            assertThat(server.rows("SELECT * FROM mv")).containsExactlyInAnyOrderElementsOf(server.rows(query));
        }
    }

    private void build(String allocation) {
        server.execute(
                "CREATE MATERIALIZED VIEW mv BUILD DEFERRED REFRESH INCREMENTAL DISTRIBUTED BY RANDOM BUCKETS 2 PROPERTIES (%s, 'replication_allocation' = 'tag.location.%s') AS %s"
                        .formatted(CHANGELOG, allocation, QUERY),
                "REFRESH MATERIALIZED VIEW mv COMPLETE SYNC");
    }

    private void refresh() {
        server.execute("REFRESH MATERIALIZED VIEW mv INCREMENTAL SYNC");
        assertThat(server.rows("SELECT * FROM mv")).containsExactlyInAnyOrderElementsOf(server.rows(QUERY));
    }
}
