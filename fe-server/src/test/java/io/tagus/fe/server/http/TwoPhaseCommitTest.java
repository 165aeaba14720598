package io.tagus.fe.server.http;

import static io.tagus.fe.server.http.Loader.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagus.fe.server.StillClock;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TwoPhaseCommitTest {
    private static final AtomicLong MILLIS = new AtomicLong(1_800_000_000_000L);
    private static TestServer server;
    private static Loader root;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder)
                .backends("a=1,b=1")
                .set("compaction_min_files", "2")
                .clock(new StillClock(MILLIS::get))
                .manualJobs()
                .start();
        root = new Loader(server, "root:");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void createTable() {
        server.execute(
                "DROP DATABASE IF EXISTS d FORCE",
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE t (k INT NOT NULL, n INT, m INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1"
                        + " PROPERTIES ('replication_allocation' = 'tag.location.a: 1')",
                "INSERT INTO t VALUES (1, 0, 0), (2, 0, 0)");
    }

    private static long prepare(String body, String... headers) {
        JsonNode reply = root.load(
                body,
                Stream.concat(Stream.of("two_phase_commit: true", "column_separator: ,"), Stream.of(headers))
                        .toArray(String[]::new));
        assertThat(message(reply)).isEqualTo("OK");
        assertThat(reply.get("TwoPhaseCommit").textValue()).isEqualTo("true");
        return reply.get("TxnId").asLong();
    }

    private static String finish(Loader client, String path, String operation, String which) {
        JsonNode reply = client.put(path + "/_stream_load_2pc", new byte[0], "txn_operation: " + operation, which);
        return reply.get("status").asText() + " " + reply.get("msg").asText();
    }

    private static String finish(String operation, long id) {
        return finish(root, "/api/d", operation, "txn_id: " + id);
    }

    private static List<String> rows() {
        return server.rows("SELECT * FROM t ORDER BY k");
    }

    private static void run(String... jobs) {
        List.of(jobs).forEach(server.core().jobs()::runNow);
    }

    private static List<String> files() {
        run("collection");
        return server.core().sequencer().current().nodes().stream()
                .flatMap(node -> server.core().cluster().backend(node).listFiles().stream())
                .toList();
    }

    @Test
    void aPreparedLoadHoldsItsLabelAndNothingElse() {
        long id = prepare("1,7,7,0\n2,,,1\n3,7,7,0\n", "label: first", "hidden_columns: __DORIS_DELETE_SIGN__");
        server.execute("INSERT INTO t VALUES (3, 1, 1)", "UPDATE t SET n = 1");
        assertThat(rows()).containsExactly("1|1|0", "2|1|0", "3|1|1");
        JsonNode again = root.load("", "label: first");
        assertThat(again.get("ExistingJobStatus").asText()).isEqualTo("PRECOMMITTED");
        assertThat(message(again)).isEqualTo("Label [first] has already been used, relate to txn [" + id + "]");

        assertThat(finish("commit", id)).isEqualTo("Success transaction [" + id + "] commit successfully.");
        assertThat(rows()).containsExactly("1|7|7", "3|7|7");
        String visible = "Fail transaction [" + id + "] is already visible, not pre-committed.";
        assertThat(finish("commit", id)).isEqualTo(visible);
        assertThat(finish(root, "/api/d/t", "abort", "label: first")).isEqualTo(visible);
        assertThat(root.load("", "label: first").get("ExistingJobStatus").asText())
                .isEqualTo("FINISHED");
    }

    @Test
    void anAbortFreesTheLabelAndTheFiles() {
        List<String> before = files();
        long id = prepare("5,5,5\n", "label: gone");
        assertThat(files()).hasSize(before.size() + 1);
        assertThat(finish(root, "/api/d/t", "abort", "label: gone"))
                .isEqualTo("Success label [gone] abort successfully.");
        assertThat(files()).isEqualTo(before);
        assertThat(finish("commit", id)).startsWith("Fail transaction [" + id + "] is already aborted");
        assertThat(finish(root, "/api/d", "abort", "label: gone")).contains("already aborted");
        assertThat(finish("abort", prepare("", "label: gone", "format: json"))).startsWith("Success");
        assertThat(finish("abort", 999_999)).startsWith("Fail transaction [999999] not found");
        assertThat(rows()).hasSize(2);
    }

    @Test
    void itCommitsAfterCompactionAMoveAndARestart() {
        long id = prepare("2,9\n", "columns: k, n", "partial_columns: true");
        server.execute(
                "INSERT INTO t VALUES (2, 1, 1)", "ALTER TABLE t SET ('replication_allocation' = 'tag.location.b: 1')");
        run("compaction", "repair", "collection");
        assertThat(server.rows("SELECT RESOURCE_GROUP FROM information_schema.replicas WHERE TABLE_SCHEMA = 'd'"))
                .containsExactly("b");
        server.restart();
        run("collection");
        assertThat(finish("commit", id)).startsWith("Success");
        run("collection");
        assertThat(rows()).containsExactly("1|0|0", "2|9|1");
    }

    @Test
    void ofManyCommitsAtOnceOneCounts() {
        server.execute(
                "DROP TABLE t",
                "CREATE TABLE t (k INT, n INT SUM) AGGREGATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 2"
                        + " PROPERTIES ('replication_allocation' = 'tag.location.a: 1, tag.location.b: 1')");
        long id = prepare("1,5\n2,5\n");
        server.execute("INSERT INTO t VALUES (1, 1)");
        List<String> replies = new CopyOnWriteArrayList<>();
        server.concurrently(4, (client, number) -> replies.add(finish("commit", id)));
        assertThat(replies)
                .filteredOn(reply -> !reply.contains("already visible"))
                .singleElement()
                .asString()
                .startsWith("Success");
        assertThat(rows()).containsExactly("1|6", "2|5");
    }

    @Test
    void itExpiresAfterItsTimeoutAndKeepsItsLabelUntilThen() {
        long brief = prepare("5,5,5\n", "timeout: 60");
        long patient = prepare("6,6,6\n", "timeout: 864000", "label: patient");
        prepare("7,7,7\n", "timeout: 120", "label: forgotten");
        MILLIS.addAndGet(Duration.ofSeconds(61).toMillis());
        assertThat(finish("commit", brief)).contains("already aborted", "timeout");
        MILLIS.addAndGet(Duration.ofDays(4).toMillis());
        run("heartbeat", "prepared-loads", "labels");
        assertThat(finish("commit", brief)).contains("not found");
        assertThat(message(root.load("", "label: forgotten"))).isEqualTo("OK");
        assertThat(message(root.load("", "label: patient"))).contains("already been used");
        assertThat(finish("commit", patient)).startsWith("Success");
        assertThat(rows()).containsExactly("1|0|0", "2|0|0", "6|6|6");
    }

    @Test
    void columnsMayChangeUnlessRowsAreMergedButPartitionsMayNot() {
        long whole = prepare("1,5,5\n");
        long partial = prepare("2,5\n", "columns: k, n", "partial_columns: true");
        long late = prepare("3,5,5\n");
        assertThat(server.error("ALTER TABLE t ADD COLUMN z INT").getMessage())
                .contains("transaction [" + partial + "]", "Commit or abort");
        assertThat(finish("commit", partial)).startsWith("Success");
        server.execute("ALTER TABLE t ADD COLUMN z INT DEFAULT '8'", "ALTER TABLE t DROP COLUMN m");
        assertThat(finish("commit", whole)).startsWith("Success");
        assertThat(rows()).containsExactly("1|5|8", "2|5|8");
        server.execute("TRUNCATE TABLE t");
        assertThat(finish("commit", late)).contains("Fail", "cannot commit");
        server.execute("DROP TABLE t");
        assertThat(finish("abort", late)).startsWith("Success");
    }

    @Test
    void aChangeOfColumnsThatWouldStrandItIsRefused() {
        long id = prepare("5,5,5\n");
        for (String change : List.of("ADD twice INT AS (n * 2)", "MODIFY n BIGINT", "MODIFY n STRING")) {
            assertThat(server.error("ALTER TABLE t " + change).getMessage()).contains("transaction [" + id + "]");
        }
        assertThat(finish("commit", id)).startsWith("Success");
        server.execute("ALTER TABLE t ADD COLUMN twice INT AS (n * 2)");
        assertThat(rows()).contains("5|5|5|10");
    }

    @Test
    void finishingNeedsTheRightToLoadThatTable() {
        String which = "txn_id: " + prepare("5,5,5\n");
        server.execute("CREATE USER ann", "CREATE TABLE u LIKE t", "GRANT LOAD_PRIV ON d.u TO ann");
        Loader ann = new Loader(server, "ann:");
        for (String path : List.of("/api/d", "/api/d/t", "/api/d/u")) {
            assertThat(finish(ann, path, "abort", which)).contains("Fail", "LOAD_PRIV");
        }
        server.execute("GRANT LOAD_PRIV ON d.t TO ann");
        assertThat(finish(ann, "/api/d/u", "commit", which)).contains("Fail", "into table 't'");
        assertThat(finish(ann, "/api/d/t", "comit", which)).contains("Fail", "txn_operation");
        assertThat(finish(ann, "/api/d/t", "commit", which)).startsWith("Success");
    }

    @Test
    void aTimeoutOfZeroIsNoLimit() {
        long id = prepare("5,5,5\n", "timeout: 0");
        assertThat(finish("commit", id)).startsWith("Success");
        assertThat(rows()).contains("5|5|5");
    }

    @Test
    void aDenialRevealsNeitherTheLoadNorItsTable() {
        String which = "txn_id: " + prepare("5,5,5\n");
        server.execute("CREATE USER rui", "CREATE TABLE u LIKE t");
        Loader rui = new Loader(server, "rui:");
        assertThat(finish(rui, "/api/d", "abort", which))
                .contains("LOAD_PRIV")
                .isEqualTo(finish(rui, "/api/d", "abort", "txn_id: 999999"));
        server.execute("GRANT LOAD_PRIV ON d.u TO rui");
        assertThat(finish(rui, "/api/d/u", "abort", which))
                .contains("LOAD_PRIV")
                .doesNotContain("d.t");
    }
}
