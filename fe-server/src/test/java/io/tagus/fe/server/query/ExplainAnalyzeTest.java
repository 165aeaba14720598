package io.tagus.fe.server.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExplainAnalyzeTest {
    private TestServer server;
    private Path folder;

    @BeforeAll
    void start(@TempDir Path temporary) {
        folder = temporary;
        server = TestServer.builder(folder)
                .backends("default=2,solo=1")
                .set("hot_cache_min_rows", "5")
                .start();
        server.execute(
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE spread (k INT, g INT) DISTRIBUTED BY HASH(k) BUCKETS 4 PROPERTIES ('replication_num' = '1')",
                "INSERT INTO spread VALUES (1, 1), (2, 1), (3, 2), (4, 2)",
                "CREATE TABLE facts (k INT, g INT) DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES ('replication_allocation' = 'tag.location.solo: 1')",
                "CREATE TABLE kinds LIKE facts",
                "CREATE TABLE busy LIKE facts",
                "INSERT INTO facts VALUES (1, 1), (2, 1), (3, 2), (4, 9)",
                "INSERT INTO kinds VALUES (1, 10), (2, 20)",
                "INSERT INTO busy VALUES (1, 1), (2, 1), (3, 2), (4, 2), (5, 3), (6, 3)");
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void followsThePlanWithTheRowsOfEachOperator() {
        String query = "SELECT f.k, n.g FROM facts f LEFT JOIN kinds n ON n.k = f.g";

        String text = analyzed(query);

        assertThat(text)
                .startsWith(String.join("\n", server.rows("EXPLAIN " + query)))
                .containsPattern("\nRAN on backend \\d+, group solo: rows=4 time=\\d+\\.\\d ms")
                .containsPattern("HASH JOIN \\((LEFT|RIGHT)\\): rows=4 ")
                .contains("SCAN (FILES) d.facts: rows=4 ", "SCAN (FILES) d.kinds: rows=2 ")
                .doesNotContain(folder.toString(), "parquet", "SHARE");
    }

    @Test
    void showsTheOtherBackendsShare() {
        String text = analyzed("SELECT g, COUNT(*) FROM spread GROUP BY g");

        assertThat(text.lines().filter(line -> line.startsWith("RAN A SHARE on backend")))
                .hasSize(1);
        assertThat(Pattern.compile("d\\.spread: rows=(\\d+)")
                        .matcher(text)
                        .results()
                        .mapToInt(found -> Integer.parseInt(found.group(1)))
                        .sum())
                .isEqualTo(4);
        assertThat(text).containsPattern("\nRAN on backend \\d+, group default: rows=2 ");
    }

    @Test
    void saysWhenAHotCopyIsRead() {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> analyzed("SELECT k + g FROM busy").contains("SCAN (HOT COPY) d.busy: rows=6 "));
    }

    @Test
    void runsTheQueryAndSoFailsAsItDoes() {
        assertThat(analyzed("SELECT 1 UNION ALL SELECT 2")).contains("RAN on the frontend: rows=2 ");
        assertThat(server.error("EXPLAIN ANALYZE SELECT (SELECT g FROM kinds) FROM facts")
                        .getMessage())
                .contains("more than 1 row");
    }

    @Test
    void refusesAWrite() {
        assertThat(server.error("EXPLAIN ANALYZE INSERT INTO kinds VALUES (3, 30)")
                        .getMessage())
                .contains("EXPLAIN ANALYZE of a statement that changes rows is not supported");
        assertThat(server.value("SELECT COUNT(*) FROM kinds")).isEqualTo("2");
    }

    private String analyzed(String query) {
        return String.join("\n", server.rows("EXPLAIN ANALYZE " + query));
    }
}
