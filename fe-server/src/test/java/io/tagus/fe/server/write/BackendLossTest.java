package io.tagus.fe.server.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.catalog.data.Replicas;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The backend under a tablet in group s dies, is dropped or is decommissioned. */
class BackendLossTest extends RepairFixture {
    private Node lost;

    @BeforeEach
    void moveToTheGroupWithASpare() {
        move("s");
        lost = holder();
    }

    @AfterEach
    void restoreTheCluster() {
        TAPS.reset();
        server.execute(
                "ROLLBACK",
                "ADMIN SET FRONTEND CONFIG ('drop_backend_after_decommission' = 'true')",
                isRegistered()
                        ? "CANCEL DECOMMISSION BACKEND '" + lost.id() + "'"
                        : "ALTER SYSTEM ADD BACKEND '%s:%s' PROPERTIES ('tag.location' = 's')"
                                .formatted(lost.host(), lost.port()));
        // The first ties an embedded backend to its folder again.
        run("heartbeat", "heartbeat");
    }

    private boolean isRegistered() {
        return server.column("SHOW BACKENDS", "BackendId").contains("" + lost.id());
    }

    private String alter(String verb) {
        return "ALTER SYSTEM " + verb + " BACKEND '" + lost.id() + "'";
    }

    private void kill() {
        TAPS.stop(server.core().cluster().backend(lost));
        run("heartbeat");
    }

    private void alsoOn(String allocation) {
        allocate("t", "tag.location.s: 1, " + allocation);
        run("repair");
    }

    private void assertReplaced(String... replicas) {
        assertThat(replicas()).containsExactly(replicas);
        assertThat(tablet().backendIds()).doesNotContain(lost.id());
        assertThat(rows()).startsWith("1|0", "2|1");
    }

    @Test
    void aDeadBackendIsWaitedForUntilAnOperatorAsksForRepair() {
        alsoOn("tag.location.a: 1, tag.location.b: 1");
        kill();
        server.execute("INSERT INTO t VALUES (3, 3)");
        run("repair");
        assertThat(replicas()).containsExactly("a|OK", "b|OK", "s|DEAD");

        retry();
        run("repair");

        assertReplaced("a|OK", "b|OK", "s|OK");
    }

    @Test
    void aDeadBackendThatStopsWritesIsReplacedAtOnce() {
        alsoOn("tag.location.a: 1");
        kill();

        run("repair");
        server.execute("INSERT INTO t VALUES (3, 3)");

        assertReplaced("a|OK", "s|OK");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stage", "resolve"})
    void aWriteWhoseWorkerDiesBeforeItsFilesAreCopiedLeavesNoOtherReplicaBehind(String call) {
        alsoOn("tag.location.a: 1, tag.location.b: 1");
        TAPS.stopAfterNext(call);

        server.execute("INSERT INTO t VALUES (1, 5)", "INSERT INTO t VALUES (2, 6)");

        assertThat(tablet().completeBackendIds()).hasSize(2);
        assertThat(rows()).containsExactly("1|5", "2|6");
    }

    @Test
    void aLoadAvoidsABackendWhoseDeathNoHeartbeatHasFound(@TempDir Path folder) throws IOException {
        alsoOn("tag.location.a: 1, tag.location.b: 1");
        Path file = Files.writeString(folder.resolve("rows"), "3\t3\n");
        TAPS.stop(server.core().cluster().backend(lost));

        server.execute(
                "SET PROPERTY 'resource_tags.location' = 's'",
                "LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE t",
                "SET PROPERTY 'resource_tags.location' = ''");

        assertThat(rows()).endsWith("3|3");
    }

    @Test
    void aReplacedReplicaThatIsNotYetDroppedRaisesNoQuorum() {
        alsoOn("tag.location.a: 1, tag.location.b: 1, tag.location.c: 1");
        allocate("t", "tag.location.a: 1, tag.location.b: 1, tag.location.c: 1");
        TAPS.stop(backend("c"));
        kill();

        server.execute("INSERT INTO t VALUES (3, 3)");

        assertThat(rows()).hasSize(3);
    }

    @Test
    void aReplicaMarkedForDroppingServesUntilItIsReplaced() {
        server.core().sequencer().commit(Replicas.mark(tablet().id(), lost.id(), Tablet.Mark.DROP));
        server.execute("INSERT INTO t VALUES (3, 3)");
        assertThat(rows()).hasSize(3);

        run("repair");

        assertReplaced("s|OK");
    }

    @Test
    void colocatedBucketsLeaveABackendTogether() {
        for (String table : List.of("x", "y")) {
            server.execute(
                    "CREATE TABLE " + table
                            + " (k INT) DISTRIBUTED BY HASH(k) BUCKETS 4 PROPERTIES ('colocate_with' = 'g', 'replication_allocation' = 'tag.location.s: 1')",
                    "INSERT INTO " + table + " VALUES (1), (2), (3), (4), (5), (6)");
        }
        server.execute(
                "ADMIN SET FRONTEND CONFIG ('drop_backend_after_decommission' = 'false')", alter("DECOMMISSION"));
        run("repair");
        assertThat(server.column("SHOW TABLETS FROM x", "BackendId")).hasSize(4).doesNotContain("" + lost.id());

        server.execute("CANCEL DECOMMISSION BACKEND '" + lost.id() + "'");
        run("repair");

        assertThat(server.column("SHOW TABLETS FROM x", "BackendId"))
                .contains("" + lost.id())
                .isEqualTo(server.column("SHOW TABLETS FROM y", "BackendId"));
        assertThat(server.value("SELECT COUNT(*) FROM x JOIN y USING (k)")).isEqualTo("6");
    }

    @Test
    void aRetaggedBackendGivesItsReplicasBackAndIsBalancedOntoWhenItReturns() {
        server.execute(
                "CREATE TABLE wide (k INT) DISTRIBUTED BY HASH(k) BUCKETS 9 PROPERTIES ('replication_allocation' = 'tag.location.s: 1')",
                "INSERT INTO wide VALUES (1), (2), (3), (4), (5), (6)",
                alter("MODIFY") + " SET ('tag.location' = 'elsewhere')");
        run("repair");
        assertReplaced("s|OK");

        server.execute(alter("MODIFY") + " SET ('tag.location' = 's')");
        run("repair");

        assertThat(server.rows("SELECT COUNT(*) FROM information_schema.replicas GROUP BY BACKEND_ID"))
                .containsExactly("5", "5");
        assertThat(server.value("SELECT SUM(k) FROM wide")).isEqualTo("21");
    }

    @Test
    void droppTakesReplicasAtOnceAndAnOpenTransactionGoesOn() {
        alsoOn("tag.location.a: 1");
        server.execute("BEGIN", "INSERT INTO t VALUES (3, 3)");

        other.execute(alter("DROPP"));
        assertThat(tablet().backendIds()).containsExactly(node("a").id());
        run("repair");
        server.execute("COMMIT");

        assertReplaced("a|OK", "s|OK");
        assertThat(rows()).hasSize(3);
    }

    @Test
    void anOnlyCopyIsGivenUpOnlyWithADeadBackendAndTruncateThenMakesTheTableUsable() {
        assertThat(server.error(alter("DROPP")).getMessage()).contains("of table 'd.t'", "Use DECOMMISSION");

        kill();
        server.execute(alter("DROPP"));
        run("repair");
        assertThat(server.error("SELECT * FROM t").getMessage()).contains("it has no replica");
        assertThat(server.error("INSERT INTO t VALUES (3, 3)").getMessage()).contains("Nothing was written");

        server.execute("TRUNCATE TABLE t");
        run("repair");
        server.execute("INSERT INTO t VALUES (3, 3)");
        assertThat(rows()).containsExactly("3|3");
    }

    @Test
    void aDecommissionedBackendStaysWhileATransactionHasFilesThere() {
        server.execute("BEGIN", "INSERT INTO t VALUES (3, 3)");
        other.execute(alter("DECOMMISSION"));
        run("repair");
        assertThat(tablet().backendIds()).doesNotContain(lost.id());
        assertThat(server.core().sequencer().current().find(Node.class, lost.id()))
                .isPresent();

        server.execute("COMMIT");
        await().until(() -> {
            run("repair");
            return !isRegistered();
        });

        assertThat(rows()).isEqualTo(List.of("1|0", "2|1", "3|3"));
    }

    @Test
    void aDecommissionedBackendCanBeKept() {
        server.execute(
                "ADMIN SET FRONTEND CONFIG ('drop_backend_after_decommission' = 'false')", alter("DECOMMISSION"));

        run("repair");

        assertReplaced("s|OK");
        assertThat(isRegistered()).isTrue();
    }
}
