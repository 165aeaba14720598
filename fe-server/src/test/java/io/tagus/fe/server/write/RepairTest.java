package io.tagus.fe.server.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.catalog.data.Replicas;
import io.tagus.fe.cluster.repair.MoveStatus;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.Waiters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replicas follow their allocation while other work is forced into the middle of the move. */
class RepairTest extends RepairFixture {
    @Test
    void theOldReplicaGoesOnlyAfterTheNewOneIsWholeAndThenItsFilesDo() {
        allocate("t", "tag.location.b: 1");
        TAPS.afterNext("fetch", () -> {
            assertThat(replicas()).containsExactly("a|OK", "b|CLONE");
            other.execute("INSERT INTO t VALUES (1, 5), (3, 3)");
            run("compaction", "collection");
        });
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
        run("repair", "collection");
        server.execute("UPDATE t SET n = n + 10");
        allocate("t", "tag.location.c: 1");
        run("repair", "collection");
        server.execute("COMMIT");

        assertThat(replicas()).containsExactly("c|OK");
        assertThat(rows()).containsExactly("1|20", "2|21", "3|23");
    }

    @Test
    void aCopyThatFailsBlocksNoWriteAndCostsNoReplica() {
        allocate("t", "tag.location.b: 1");
        TAPS.fillDisk(backend("b"));
        run("repair");
        server.execute("INSERT INTO t VALUES (3, 3)");

        assertThat(replicas()).containsExactly("a|OK", "b|CLONE");
        assertThat(rows()).hasSize(3);
    }

    @Test
    void aReplicaThatMissedAWriteCatchesUp() {
        allocate("t", "tag.location.a: 1, tag.location.b: 1, tag.location.c: 1");
        run("repair");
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
    void aCopyThatFailedIsShownAndWaitsBeforeItIsTriedAgain() {
        TAPS.fillDisk(backend("b"));
        move("b");
        MoveStatus failed = server.core().moves().history().get(0);
        assertThat(failed.state()).isEqualTo(MoveStatus.State.FAILED);
        assertThat(failed.error()).isEqualTo("the disk is full");

        TAPS.reset();
        run("repair");
        assertThat(replicas()).containsExactly("a|OK", "b|CLONE");
        assertThat(server.rows("SHOW PROC '/cluster_balance/pending_tablets'"))
                .singleElement()
                .asString()
                .contains("the disk is full");

        retry();
        TAPS.afterNext(
                "fetch",
                () -> assertThat(server.core().moves().running())
                        .singleElement()
                        .satisfies(status -> {
                            assertThat(status.sourceId()).isEqualTo(node("a").id());
                            assertThat(status.progress())
                                    .isEqualTo(new MoveStatus.Progress(
                                            0, 3, 0, tablet().contents().bytes()));
                        }));
        run("repair");
        assertThat(replicas()).containsExactly("b|OK");
        assertThat(server.core().moves().expedited()).isEmpty();
    }

    @Test
    void disablingTheSchedulerStopsACopyThatHasBegun() {
        TAPS.afterNext("fetch", () -> other.execute("ADMIN SET FRONTEND CONFIG ('disable_tablet_scheduler' = 'true')"));
        move("b");
        run("repair");
        assertThat(replicas()).containsExactly("a|OK", "b|CLONE");

        other.execute("ADMIN SET FRONTEND CONFIG ('disable_tablet_scheduler' = 'false')");
        run("repair");
        assertThat(replicas()).containsExactly("b|OK");
    }

    @Test
    void aReplicaIsNotCompleteWithTheFilesOfAnOlderVersion() {
        server.core().sequencer().commit(Replicas.start(tablet().id(), node("b").id()));
        Set<String> copied = Set.copyOf(fileIds());
        server.execute("INSERT INTO t VALUES (3, 3)");

        assertThatThrownBy(() -> server.core()
                        .sequencer()
                        .commit(Replicas.complete(tablet().id(), node("b").id(), copied)))
                .hasMessageContaining("changed while it was copied");
    }

    @Test
    void aCopyThatAppendsKeepOutrunningMakesThemWaitForItsTurn() {
        server.execute(
                "DROP TABLE t FORCE",
                "CREATE TABLE t (k INT, n INT) DISTRIBUTED BY HASH(k) BUCKETS 1 " + ON_A,
                "INSERT INTO t VALUES (0, 0)");
        Thread copier = Thread.currentThread();
        List<CompletableFuture<Void>> appends = new ArrayList<>();
        TAPS.beforeEachFetch(backend("b"), () -> {
            if (Thread.currentThread() == copier) {
                CompletableFuture<Void> append =
                        CompletableFuture.runAsync(() -> other.execute("INSERT INTO t VALUES (1, 1)"));
                appends.add(append);
                await().pollInterval(Duration.ofMillis(10)).until(() -> append.isDone() || Waiters.atAPartition());
            }
        });

        move("b");
        appends.forEach(CompletableFuture::join);

        assertThat(appends).hasSize(4);
        assertThat(replicas()).containsExactly("b|OK");
        assertThat(rows()).hasSize(5);
    }

    @Test
    void anAppendCommitsThoughItsTabletMovesAgainDuringTheCommit() {
        server.execute(
                "DROP TABLE t FORCE",
                "CREATE TABLE t (k INT, n INT) DISTRIBUTED BY HASH(k) BUCKETS 1 " + ON_A,
                "BEGIN",
                "INSERT INTO t VALUES (1, 1)");
        move("b");
        TAPS.afterNext("fetch", () -> move("c"));

        server.execute("COMMIT");

        assertThat(replicas()).containsExactly("c|OK");
        assertThat(rows()).containsExactly("1|1");
    }

    @Test
    void aTransactionReachesAReplicaThatMissedItsFilesAndWasThenCompleted() {
        allocate("t", "tag.location.a: 1, tag.location.b: 1");
        TAPS.fillDisk(backend("b"));
        run("repair");
        server.execute("BEGIN", "UPDATE t SET n = 5 WHERE k = 1", "UPDATE t SET n = 6 WHERE k = 2");
        TAPS.reset();
        retry();
        run("repair");

        server.execute("COMMIT");

        assertThat(replicas()).containsExactly("a|OK", "b|OK");
        assertThat(backend("b").listFiles()).containsAll(fileIds());
    }

    @Test
    void aTransactionTakesItsFilesFromWhicheverHolderAnswers() {
        allocate("t", "tag.location.a: 1, tag.location.b: 1");
        run("repair");
        server.execute("BEGIN", "INSERT INTO t VALUES (3, 3)");
        move("c");
        TAPS.stop(backend("a"));

        server.execute("COMMIT");

        assertThat(rows()).containsExactly("1|0", "2|1", "3|3");
    }

    @Test
    void aCompactionCarriesOverADeleteThatCameAfterItsTabletMoved() {
        TAPS.afterNext("compact", () -> {
            move("b");
            other.execute("DELETE FROM t WHERE k = 1");
        });

        run("compaction");

        assertThat(tablet().contents().segments()).hasSize(1);
        assertThat(rows()).containsExactly("2|1");
    }

    @Test
    void aCompactionCommitsThoughItsTabletMovedMeanwhile() {
        TAPS.afterNext("compact", () -> move("b"));

        run("compaction");

        assertThat(tablet().contents().segments()).hasSize(1);
        assertThat(replicas()).containsExactly("b|OK");
        assertThat(rows()).containsExactly("1|0", "2|1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUNCATE TABLE t", "INSERT OVERWRITE TABLE t VALUES (7, 7)"})
    void emptyingAPartitionGivesAnUnfinishedCloneNoVote(String statement) {
        TAPS.afterNext("fetch", () -> {
            TAPS.fillDisk(backend("b"));
            other.execute(statement, "INSERT INTO t VALUES (7, 8)");
            assertThat(replicas()).singleElement().asString().endsWith("|OK");
            TAPS.reset();
        });

        move("b");
        assertThat(server.core().moves().history().get(0).state()).isEqualTo(MoveStatus.State.CANCELLED);
        run("repair");

        assertThat(replicas()).containsExactly("b|OK");
        assertThat(rows()).containsExactly("7|8");
    }

    @Test
    void aDropPlannedForAnOlderAllocationIsRefused() {
        allocate("t", "tag.location.a: 1, tag.location.b: 1");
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
        run("repair");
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

        assertThat(replicas()).containsExactly("a|OK");
        assertThat(backend("a").listFiles()).containsAll(fileIds());
    }

    @Test
    void aCollectionSparesFilesThatBecameAReplicaAfterItHadDoomedThem() {
        move("b");
        move("c");
        await().until(() -> server.core().sequencer().statesInUse().size() == 1);
        TAPS.beforeNextDeletion(backend("a"), () -> move("b"));

        run("collection");

        assertThat(replicas()).containsExactly("b|OK");
        assertThat(backend("b").listFiles()).containsAll(fileIds());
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
