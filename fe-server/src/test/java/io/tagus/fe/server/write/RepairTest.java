package io.tagus.fe.server.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.be.api.Backend;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.data.Replicas;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Replicas follow their allocation while other work is forced into the middle of the move. */
class RepairTest {
    private static final BackendTaps TAPS = new BackendTaps();
    private static final String ON_A = "PROPERTIES ('replication_allocation' = 'tag.location.a: 1')";
    private static TestServer server;
    private SqlClient other;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder)
                .backends("a=1,b=1,c=1")
                .set("compaction_min_files", "2")
                .wrapBackends((name, backend) -> TAPS.wrap(backend))
                .manualJobs()
                .start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void createTable() {
        server.execute(
                "DROP DATABASE IF EXISTS d",
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE t (k INT NOT NULL, n INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1 " + ON_A,
                "INSERT INTO t VALUES (1, 0), (2, 0)",
                "INSERT INTO t VALUES (2, 1)");
        other = server.client("root", "");
        other.execute("USE d");
    }

    @AfterEach
    void checkTheInterleavingHappened() {
        boolean allRan = TAPS.allRan();
        TAPS.reset();
        other.close();
        server.execute("ROLLBACK");
        assertThat(allRan).isTrue();
    }

    private void allocate(String table, String allocation) {
        other.execute("ALTER TABLE " + table + " SET ('replication_allocation' = '" + allocation + "')");
    }

    private static void run(String... jobs) {
        List.of(jobs).forEach(server.core().jobs()::runNow);
    }

    private static List<String> replicas() {
        return server.rows("SELECT RESOURCE_GROUP, STATUS FROM information_schema.replicas"
                + " WHERE TABLE_SCHEMA = 'd' AND TABLE_NAME = 't' ORDER BY 1");
    }

    private static List<String> rows() {
        return server.rows("SELECT k, n FROM t ORDER BY k");
    }

    private static Tablet tablet() {
        CatalogState state = server.core().sequencer().current();
        return state.tablets(state.partitions(state.table("d", "t")).get(0)).get(0);
    }

    private static Node node(String group) {
        return server.core().sequencer().current().nodes().stream()
                .filter(node -> node.group().equals(group))
                .findFirst()
                .orElseThrow();
    }

    private static Backend backend(String group) {
        return server.core().cluster().backend(node(group));
    }

    private static List<String> fileIds() {
        return tablet().contents().files().stream().map(Contents.File::id).toList();
    }

    @Test
    void theOldReplicaGoesOnlyAfterTheNewOneIsWholeAndThenItsFilesDo() {
        allocate("t", "tag.location.b: 1");
        TAPS.afterNext("fetch", () -> {
            assertThat(replicas()).containsExactly("a|OK", "b|CLONE");
            other.execute("INSERT INTO t VALUES (1, 5), (3, 3)");
            run("compaction", "collection");
        });
        run("repair");
        assertThat(replicas()).containsExactly("a|OK", "b|OK");
        run("repair");
        assertThat(replicas()).containsExactly("b|OK");

        await().untilAsserted(() -> {
            run("collection");
            assertThat(backend("a").listFiles()).isEmpty();
        });
        assertThat(rows()).containsExactly("1|5", "2|1", "3|3");
    }

    @Test
    void aTransactionCommitsAfterItsTabletHasMoved() {
        server.execute("BEGIN", "INSERT INTO t VALUES (3, 3)", "UPDATE t SET n = n + 10");
        allocate("t", "tag.location.b: 1");
        run("repair", "repair", "collection");
        server.execute("UPDATE t SET n = n + 10");
        allocate("t", "tag.location.c: 1");
        run("repair", "repair", "collection");
        server.execute("COMMIT");

        assertThat(replicas()).containsExactly("c|OK");
        assertThat(rows()).containsExactly("1|20", "2|21", "3|23");
    }

    @Test
    void aCopyThatFailsBlocksNoWriteAndCostsNoReplica() {
        allocate("t", "tag.location.b: 1");
        TAPS.fillDisk(backend("b"));
        run("repair", "repair");
        server.execute("INSERT INTO t VALUES (3, 3)");

        assertThat(replicas()).containsExactly("a|OK", "b|CLONE");
        assertThat(rows()).hasSize(3);
    }

    @Test
    void aReplicaThatMissedAWriteCatchesUp() {
        allocate("t", "tag.location.a: 1, tag.location.b: 1, tag.location.c: 1");
        run("repair", "repair");
        server.execute("SET PROPERTY 'resource_tags.location' = 'a'");
        TAPS.fillDisk(backend("c"));
        server.execute("INSERT INTO t VALUES (1, 7)", "SET PROPERTY 'resource_tags.location' = ''");
        assertThat(replicas()).containsExactly("a|OK", "b|OK", "c|VERSION_ERROR");

        TAPS.reset();
        run("repair");

        assertThat(replicas()).containsExactly("a|OK", "b|OK", "c|OK");
        assertThat(backend("c").listFiles()).containsAll(fileIds());
    }

    @Test
    void aDropPlannedForAnOlderAllocationIsRefused() {
        allocate("t", "tag.location.b: 1");
        run("repair");
        allocate("t", "tag.location.a: 1");
        Set<Long> alive = Set.of(node("a").id(), node("b").id());

        assertThatThrownBy(() -> server.core()
                        .sequencer()
                        .commit(Replicas.drop(tablet().id(), node("a").id(), alive)))
                .hasMessageContaining("still needs its replica");
    }

    @Test
    void aCopyWaitsForACollectionThatHasAlreadyDoomedItsOldFiles() {
        allocate("t", "tag.location.b: 1");
        run("repair", "repair");
        allocate("t", "tag.location.a: 1");
        Thread repair = new Thread(() -> run("repair"));
        TAPS.beforeNextDeletion(backend("a"), () -> {
            repair.start();
            await().until(() -> !repair.isAlive()
                    || (repair.getState() == Thread.State.BLOCKED
                            && tablet().backendIds().size() == 2));
        });
        await().until(() -> {
            run("collection");
            return TAPS.allRan();
        });
        await().until(() -> !repair.isAlive());

        assertThat(replicas()).containsExactly("a|OK", "b|OK");
        assertThat(backend("a").listFiles()).containsAll(fileIds());
    }

    @Test
    void noReadOrWriteFailsWhileReplicasKeepMoving() {
        server.execute("CREATE TABLE log (i INT) DISTRIBUTED BY HASH(i) BUCKETS 1 " + ON_A);
        AtomicBoolean done = new AtomicBoolean();
        AtomicInteger appends = new AtomicInteger();
        AtomicInteger updates = new AtomicInteger();
        try (SqlClient appender = server.client("root", "");
                SqlClient updater = server.client("root", "")) {
            List<CompletableFuture<Void>> clients = List.of(
                    repeat(done, appends, i -> {
                        appender.execute("INSERT INTO d.log VALUES (" + i + ")");
                        assertThat(appender.value("SELECT COUNT(*) FROM d.log")).isEqualTo("" + (i + 1));
                    }),
                    repeat(done, updates, i -> updater.execute("UPDATE d.t SET n = n + 1 WHERE k = 1")));
            try {
                for (String group : List.of("b", "c", "a", "c", "b")) {
                    allocate("t", "tag.location." + group + ": 1");
                    allocate("log", "tag.location." + group + ": 1");
                    await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                        run("repair", "compaction", "collection");
                        assertThat(other.rows("SELECT RESOURCE_GROUP FROM information_schema.replicas"))
                                .containsExactly(group, group);
                    });
                }
            } finally {
                done.set(true);
                clients.forEach(CompletableFuture::join);
            }
        }
        assertThat(appends.get()).isPositive();
        assertThat(server.value("SELECT COUNT(DISTINCT i) FROM log")).isEqualTo(appends.toString());
        assertThat(rows()).containsExactly("1|" + updates, "2|1");
    }

    private static CompletableFuture<Void> repeat(AtomicBoolean done, AtomicInteger count, IntConsumer work) {
        return CompletableFuture.runAsync(
                () -> {
                    while (!done.get()) {
                        work.accept(count.getAndIncrement());
                    }
                },
                task -> new Thread(task).start());
    }
}
