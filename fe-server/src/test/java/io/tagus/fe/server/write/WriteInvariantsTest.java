package io.tagus.fe.server.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Snapshot;
import io.tagus.fe.catalog.data.CommitCompaction;
import io.tagus.fe.catalog.data.CommitWrite;
import io.tagus.fe.catalog.data.TabletWrite;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.Waiters;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Forces a second actor into the middle of a write, a compaction or a collection. */
class WriteInvariantsTest {
    private static final BackendTaps TAPS = new BackendTaps();
    private static TestServer server;
    private SqlClient other;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder)
                .backends("default=3")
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
                "DROP DATABASE IF EXISTS d FORCE",
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE t (k INT NOT NULL, n INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES"
                        + " ('changelog.enable' = 'true', 'changelog.need_historical_value' = 'true')",
                "INSERT INTO t VALUES (1, 0), (2, 0)",
                "INSERT INTO t VALUES (3, 0)");
        other = server.client("root", "");
        other.execute("USE d");
    }

    @AfterEach
    void checkTheInterleavingHappened() {
        boolean allRan = TAPS.allRan();
        TAPS.reset();
        other.close();
        server.execute(
                "ROLLBACK",
                "ADMIN SET FRONTEND CONFIG ('transaction_idle_timeout_second' = '3600', 'max_tablet_files' = '200')",
                "ADMIN SET FRONTEND CONFIG ('partition_wait_timeout_second' = '300')");
        assertThat(allRan).isTrue();
    }

    private static List<String> rows() {
        return server.rows("SELECT k, n FROM t ORDER BY k");
    }

    private static Tablet tablet() {
        CatalogState state = server.core().sequencer().current();
        return state.tablets(state.partitions(state.table("d", "t")).get(0)).get(0);
    }

    private static List<String> fileIds() {
        return tablet().contents().files().stream().map(Contents.File::id).toList();
    }

    private static List<Backend> backends() {
        List<Node> nodes = server.core().sequencer().current().nodes();
        return nodes.stream().map(server.core().cluster()::backend).toList();
    }

    private static void run(String job) {
        server.core().jobs().runNow(job);
    }

    @Test
    void anUpdateRunsAgainWhenItsRowChanged() {
        TAPS.afterNext("stage", () -> other.execute("UPDATE t SET n = n + 1 WHERE k = 1"));
        server.execute("UPDATE t SET n = n + 1 WHERE k = 1");
        assertThat(rows()).containsExactly("1|2", "2|0", "3|0");
    }

    @Test
    void aTruncateDuringARefreshMakesTheNextOneRebuild() {
        String refresh = "REFRESH MATERIALIZED VIEW v INCREMENTAL SYNC";
        server.execute(
                "CREATE MATERIALIZED VIEW v BUILD DEFERRED REFRESH INCREMENTAL AS SELECT count(*) AS c FROM t",
                refresh,
                "INSERT INTO t VALUES (4, 0)");
        TAPS.afterNext("stage", () -> other.execute("TRUNCATE TABLE t", "INSERT INTO t VALUES (5, 0)"));

        server.execute(refresh);
        assertThat(server.rows("SELECT c FROM v")).containsExactly("4");
        server.execute(refresh);
        assertThat(server.rows("SELECT c FROM v")).containsExactly("1");
    }

    @Test
    void anUpdateDoesNotReviveARowThatWasDeleted() {
        TAPS.afterNext("stage", () -> other.execute("DELETE FROM t WHERE k = 1"));
        assertThat(server.update("UPDATE t SET n = 5 WHERE k <= 2")).isEqualTo(1);
        assertThat(rows()).containsExactly("2|5", "3|0");
    }

    @Test
    void aDeleteRunsAgainWhenItsRowChanged() {
        TAPS.afterNext("stageDeletion", () -> other.execute("INSERT INTO t VALUES (1, 9), (2, 0)"));
        assertThat(server.update("DELETE FROM t WHERE n = 0")).isEqualTo(2);
        assertThat(rows()).containsExactly("1|9");
    }

    @Test
    void concurrentIncrementsAllCount() {
        server.concurrently(
                4,
                (client, writer) ->
                        IntStream.range(0, 5).forEach(i -> client.execute("UPDATE d.t SET n = n + 1 WHERE k = 2")));
        assertThat(rows()).containsExactly("1|0", "2|20", "3|0");
    }

    @Test
    void anIdleTransactionBlocksNobodyAndFailsOnlyIfItsOwnRowsChanged() {
        server.execute(
                "ADMIN SET FRONTEND CONFIG ('partition_wait_timeout_second' = '1')",
                "BEGIN",
                "UPDATE t SET n = n + 1 WHERE k = 1");
        other.execute("UPDATE t SET n = 7 WHERE k = 2");
        server.execute("COMMIT", "BEGIN", "UPDATE t SET n = n + 1 WHERE k = 3");
        other.execute("UPDATE t SET n = 8 WHERE k = 3");
        assertThat(server.error("COMMIT").getMessage()).contains("Another write changed rows of table 't'");
        assertThat(rows()).containsExactly("1|1", "2|7", "3|8");
    }

    @Test
    void aWriteDoesNotLandInAPartitionThatWasTruncated() {
        TAPS.afterNext("stage", () -> other.execute("TRUNCATE TABLE t"));
        assertThat(server.error("INSERT INTO t VALUES (4, 4)").getMessage()).contains("dropped or replaced");
        assertThat(rows()).isEmpty();
    }

    @Test
    void anUpsertStagedBeforeACompactionReplacesTheMergedRow() {
        TAPS.afterNext("stage", () -> run("compaction"));
        server.execute("INSERT INTO t VALUES (1, 5)");
        assertThat(tablet().contents().segments()).hasSize(2);
        assertThat(rows()).containsExactly("1|5", "2|0", "3|0");
    }

    @Test
    void deletesThatComeDuringACompactionStayDeletedAndStayInTheChangelog() {
        server.execute("CREATE STREAM s ON TABLE t PROPERTIES ('type' = 'detail')");
        TAPS.afterNext("compact", () -> other.execute("DELETE FROM t WHERE k = 2", "INSERT INTO t VALUES (3, 6)"));
        run("compaction");
        run("collection");

        assertThat(tablet().contents().segments()).anyMatch(segment -> segment.commit() == null);
        for (int round = 0; round < 2; round++) {
            assertThat(rows()).containsExactly("1|0", "3|6");
            assertThat(server.rows("SELECT k, n, __DORIS_STREAM_CHANGE_TYPE_COL__ FROM s ORDER BY k, n"))
                    .containsExactly("2|0|DELETE", "3|0|UPDATE_BEFORE", "3|6|UPDATE_AFTER");
            run("compaction");
        }
        assertThat(tablet().contents().segments()).hasSize(1);
    }

    @Test
    void collectionSparesAWriteInFlight() {
        TAPS.afterNext("stage", () -> run("collection"));
        server.execute("INSERT INTO t VALUES (4, 4)");
        assertThat(rows()).contains("4|4");
    }

    @Test
    void collectionSparesAWriteThatCommitsWhileItLooks() {
        server.execute("BEGIN", "INSERT INTO t VALUES (4, 4)");
        TAPS.afterNext("listFiles", () -> server.execute("COMMIT"));
        run("collection");
        assertThat(backends()).allSatisfy(b -> assertThat(b.listFiles()).hasSameElementsAs(fileIds()));
    }

    @Test
    void collectionSparesPinnedFilesAndThenLeavesOnlyTheCatalogs() {
        List<String> before = fileIds();
        try (Snapshot reader = server.core().sequencer().snapshot()) {
            run("compaction");
            run("collection");
            assertThat(reader.state().get(Tablet.class, tablet().id())).isNotEqualTo(tablet());
            assertThat(backends()).allSatisfy(b -> assertThat(b.listFiles()).containsAll(before));
        }
        assertThat(fileIds()).doesNotContainAnyElementsOf(before);
        await().untilAsserted(() -> {
            run("collection");
            assertThat(backends()).allSatisfy(b -> assertThat(b.listFiles()).hasSameElementsAs(fileIds()));
        });
    }

    @Test
    void aTransactionWhoseLeaseRanOutLosesItsFilesAndCannotCommit() {
        server.execute(
                "ADMIN SET FRONTEND CONFIG ('transaction_idle_timeout_second' = '1')",
                "BEGIN",
                "INSERT INTO t VALUES (4, 4)");
        await().untilAsserted(() -> {
            run("collection");
            assertThat(backends().get(0).listFiles()).hasSameElementsAs(fileIds());
        });
        assertThat(server.error("COMMIT").getMessage()).contains("transaction_idle_timeout_second");
        assertThat(rows()).hasSize(3);
    }

    @Test
    void aWriterCompactsWhenFilesPileUp() {
        server.execute("ADMIN SET FRONTEND CONFIG ('max_tablet_files' = '6')");
        for (int n = 1; n <= 10; n++) {
            server.execute("INSERT INTO t VALUES (1, " + n + ")");
            assertThat(fileIds()).hasSizeLessThanOrEqualTo(6);
        }
        assertThat(rows()).containsExactly("1|10", "2|0", "3|0");
    }

    @Test
    void aMajorityCommitsAndAReplicaThatFellBehindDoesNotCount() {
        List<Node> nodes = server.core().sequencer().current().nodes();
        String modify = "ALTER SYSTEM MODIFY BACKEND '%s', '%s' SET ('disable_load' = '%s')";
        server.execute(modify.formatted(nodes.get(1).id(), nodes.get(2).id(), true));
        try {
            TAPS.fillDisk(backends().get(2));
            server.execute("INSERT INTO t VALUES (1, 1)");
            assertThat(tablet().completeBackendIds())
                    .containsExactlyInAnyOrder(nodes.get(0).id(), nodes.get(1).id());

            TAPS.reset();
            TAPS.fillDisk(backends().get(1));
            assertThat(server.error("INSERT INTO t VALUES (1, 2)").getMessage())
                    .contains("needs 2 of its 3 replicas", "the disk is full", "its replica is behind");
            assertThat(rows()).containsExactly("1|1", "2|0", "3|0");
        } finally {
            server.execute(modify.formatted(nodes.get(1).id(), nodes.get(2).id(), false));
        }
    }

    @Test
    void aCompactionWaitsForAWriteThatHasLookedUpItsKeys() {
        CompletableFuture<Void> compaction = raceAfterNext("resolve", () -> run("compaction"));

        server.execute("INSERT INTO t VALUES (1, 5)");
        compaction.join();

        assertThat(tablet().contents().segments()).anyMatch(segment -> segment.commit() == null);
        assertThat(rows()).containsExactly("1|5", "2|0", "3|0");
    }

    @Test
    void aPartialUpdateFillsItsColumnsInsideTheTurn() {
        server.execute(
                "CREATE TABLE p (k INT NOT NULL, a INT, b INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1",
                "INSERT INTO p VALUES (1, 0, 0)");
        CompletableFuture<Void> update = raceAfterNext("merge", () -> server.execute("UPDATE p SET b = 2"));

        other.execute("SET enable_unique_key_partial_update = true", "INSERT INTO p (k, a) VALUES (1, 1)");
        update.join();

        assertThat(server.rows("SELECT * FROM p")).containsExactly("1|1|2");
    }

    /** The turn keeps a statement from getting this far, so the change is made by hand. */
    @Test
    void aCommitIsRefusedIfItsTabletChangedAfterTheLookup() {
        Sequencer sequencer = server.core().sequencer();
        Tablet before = tablet();
        TabletWrite write = new TabletWrite(
                before.partitionId(), 0, Contents.EMPTY, Set.copyOf(before.backendIds()), before.contents());
        CommitWrite stale = new CommitWrite(sequencer.current().table("d", "t"), Set.of(), List.of(write));

        server.execute("INSERT INTO t VALUES (4, 4)");

        assertThatThrownBy(() -> sequencer.commit(stale)).hasMessageContaining("changed while the write looked up");
    }

    @Test
    void aCompactionThatMissedADeleteIsRefused() {
        CommitCompaction stale = new CommitCompaction(
                tablet().id(), Set.copyOf(fileIds()), Contents.EMPTY, Set.copyOf(tablet().backendIds()), 0);

        server.execute("DELETE FROM t WHERE k = 1");

        assertThatThrownBy(() -> server.core().sequencer().commit(stale))
                .hasMessageContaining("changed during its compaction");
    }

    @Test
    void aTableWithoutAChangelogKeepsOnlyItsLiveRows() {
        server.execute(
                "DROP TABLE t FORCE",
                "CREATE TABLE t (k INT NOT NULL, n INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1",
                "INSERT INTO t VALUES (1, 0), (2, 0)",
                "INSERT INTO t VALUES (1, 5)");

        run("compaction");

        assertThat(tablet().contents().files()).extracting(Contents.File::rows).containsExactly(2L);
    }

    @Test
    void aBackendDeletesOnlyForTheNewestLeaderOfItsCluster() {
        Authority leader = server.core().cluster().authority();
        Backend backend = backends().get(0);

        assertThatThrownBy(() -> backend.delete(new Authority("other", leader.epoch()), fileIds()))
                .hasMessageContaining("belongs to cluster");
        assertThatThrownBy(() -> backend.delete(new Authority(leader.clusterId(), leader.epoch() - 1), fileIds()))
                .hasMessageContaining("refuses the older epoch");
        assertThat(backend.listFiles()).containsAll(fileIds());
    }

    /** Starts work after the next call of a method, and holds that call until the work ends or waits for a turn. */
    private static CompletableFuture<Void> raceAfterNext(String method, Runnable work) {
        CompletableFuture<Boolean> reached = new CompletableFuture<>();
        CompletableFuture<Void> done = reached.thenRunAsync(work, task -> new Thread(task).start());
        TAPS.afterNext(method, () -> {
            reached.complete(true);
            await().atMost(Duration.ofMinutes(1)).until(() -> done.isDone() || Waiters.atAPartition());
        });
        return done.orTimeout(2, TimeUnit.MINUTES);
    }
}
