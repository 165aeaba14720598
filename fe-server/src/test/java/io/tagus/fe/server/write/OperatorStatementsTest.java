package io.tagus.fe.server.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What operators see and can do while backends die and replicas move. Repair runs only when a test says so. */
class OperatorStatementsTest {
    private static final String HEALTH = "SHOW PROC '/cluster_health/tablet_health' LIKE 'd'";
    private static final String PENDING = "SHOW PROC '/cluster_balance/pending_tablets'";
    private static final String HISTORY = "SHOW PROC '/cluster_balance/history_tablets'";

    private final BackendTaps taps = new BackendTaps();
    private TestServer server;
    private List<Node> nodes;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = TestServer.builder(folder)
                .backends("a=3,b=1")
                .wrapBackends((name, backend) -> taps.wrap(backend))
                .manualJobs()
                .start();
        server.execute("CREATE DATABASE d", "USE d");
        nodes = server.core().sequencer().current().nodes();
    }

    @AfterEach
    void stop() {
        taps.reset();
        server.close();
    }

    private void create(String name, int replicas, String properties) {
        server.execute(
                "CREATE TABLE %s (k INT) DISTRIBUTED BY HASH(k) BUCKETS 3 PROPERTIES ('replication_allocation' = 'tag.location.a: %s'%s)"
                        .formatted(name, replicas, properties),
                "INSERT INTO " + name + " VALUES (1), (2), (3), (4), (5), (6), (7), (8), (9), (10), (11), (12)");
    }

    private String id(int backend) {
        return Long.toString(nodes.get(backend).id());
    }

    private void kill(int backend) {
        taps.stop(server.core().cluster().backend(nodes.get(backend)));
        server.core().cluster().heartbeat();
    }

    private void repair() {
        server.core().jobs().runNow("repair");
    }

    private List<String> replicas(String table) {
        return server.rows("SELECT BACKEND_ID FROM information_schema.replicas WHERE TABLE_NAME = '" + table
                + "' ORDER BY TABLET_ID, 1");
    }

    @Test
    void aDryRunChangesNothingAndListsTheMovesThatThenHappen() {
        create("t", 2, "");
        CatalogState before = server.core().sequencer().current();
        String decommission = "ALTER SYSTEM DECOMMISSION BACKEND '" + id(0) + "'";

        List<String> foreseen = server.query("EXPLAIN " + decommission).stream()
                .map(row -> String.join(" ", row.get(0), row.get(1), row.get(5), row.get(6)))
                .toList();
        assertThat(server.core().sequencer().current()).isSameAs(before);

        server.execute(decommission);
        assertThat(server.column(HEALTH, "ReplicaRelocatingNum")).containsExactly("2");
        assertThat(server.column("EXPLAIN ALLOCATION FOR TABLE t", "Explanation"))
                .filteredOn(text ->
                        text.contains("backend " + id(0) + " may not stay: it is being decommissioned. Next: MOVE"))
                .hasSize(2);
        assertThat(server.column(PENDING, "Status")).containsExactly("REPLICA_RELOCATING", "REPLICA_RELOCATING");
        List<String> running = new ArrayList<>();
        taps.afterNext(
                "fetch", () -> running.addAll(server.column("SHOW PROC '/cluster_balance/running_tablets'", "State")));
        repair();

        assertThat(running).containsOnly("RUNNING");
        assertThat(server.query(
                        HISTORY + " WHERE FilesCopied = 1 AND BytesCopied = BytesTotal AND Progress = '100.00 %'"))
                .map(row -> String.join(" ", row.get(12), row.get(0), row.get(7), row.get(8)))
                .hasSize(2)
                .containsExactlyInAnyOrderElementsOf(foreseen);
        assertThat(server.rows(PENDING)).isEmpty();
        assertThat(server.column(HEALTH, "HealthyNum")).containsExactly("3");
    }

    @Test
    void aDryRunNamesTheTabletsLeftShortAndCountsOnANewBackend() {
        create("t", 3, "");
        String backend = " BACKEND '" + id(0) + "'";
        assertThat(server.column("EXPLAIN ALTER SYSTEM DECOMMISSION" + backend, "Action"))
                .containsExactly("REFUSED", "SHORT", "SHORT", "SHORT");
        assertThat(server.column("EXPLAIN ALTER SYSTEM DROPP" + backend, "Status"))
                .hasSize(3)
                .containsOnly("REPLICA_MISSING");
        assertThat(server.column("EXPLAIN ALTER SYSTEM MODIFY" + backend + " SET ('tag.location' = 'b')", "Status"))
                .hasSize(3)
                .containsOnly("REPLICA_MISSING_FOR_TAG");
        assertThat(server.column(
                        "EXPLAIN ALTER SYSTEM ADD BACKEND '127.0.0.1:1' PROPERTIES ('tag.location' = 'a')",
                        "ToAddress"))
                .containsExactly("127.0.0.1:1", "127.0.0.1:1");
        assertThat(server.error("EXPLAIN ALTER SYSTEM DROPP BACKEND '999999'").getMessage())
                .contains("backend does not exists");
        assertThat(server.core().sequencer().current().nodes()).isEqualTo(nodes);
    }

    @Test
    void adminRepairEndsTheWaitForADeadBackend() {
        server.execute("ALTER SYSTEM MODIFY BACKEND '" + id(3) + "' SET ('tag.location' = 'a')");
        create("t", 3, "");
        kill(0);
        repair();
        List<String> hurt = server.column("SHOW REPLICA STATUS FROM t WHERE Status = 'DEAD'", "TabletId");
        String database = server.column(HEALTH, "DbId").get(0);
        assertThat(hurt).isNotEmpty();
        assertThat(server.column("SHOW PROC '/cluster_health/tablet_health/" + database + "'", "ReplicaMissingTablets"))
                .containsExactly(hurt.toString());
        assertThat(server.column(PENDING + " WHERE DynmPrio = 'NORMAL' AND ErrMsg <> ''", "TabletId"))
                .containsExactlyInAnyOrderElementsOf(hurt);

        server.execute("ADMIN REPAIR TABLE t", "ADMIN CANCEL REPAIR TABLE t PARTITION (t)");
        repair();
        assertThat(replicas("t")).contains(id(0));

        server.execute("ADMIN REPAIR TABLE t");
        assertThat(server.column(PENDING, "DynmPrio")).containsOnly("VERY_HIGH");
        repair();
        assertThat(replicas("t")).hasSize(9).doesNotContain(id(0));
    }

    @Test
    void aReplicaMarkedBadShowsSoUntilItIsMended() {
        create("t", 2, "");
        List<String> replica = server.query("SHOW REPLICA STATUS FROM t").get(0);
        String mark = "ADMIN SET REPLICA STATUS PROPERTIES ('tablet_id' = '%s', 'backend_id' = '%s'"
                .formatted(replica.get(0), replica.get(2));
        String bad = "SHOW REPLICA STATUS FROM t WHERE IsBad = 'true'";
        assertThat(server.error(mark + ")").getMessage()).contains("status is missing");
        assertThat(server.error(mark + ", 'status' = 'poor')").getMessage()).contains("bad, drop or ok");

        server.execute(mark + ", 'status' = 'bad')");
        assertThat(server.column(bad, "Status")).containsExactly("BAD");
        repair();
        assertThat(server.rows(bad)).isEmpty();
        assertThat(server.column(HEALTH, "HealthyNum")).containsExactly("3");
        assertThat(server.value("SELECT SUM(k) FROM t")).isEqualTo("78");
    }

    @Test
    void aNewMemberAvoidsADeadBackendAndJoinsItsBucketWhenThatIsBack() {
        create("t", 2, ", 'colocate_with' = 'g'");
        kill(0);
        create("u", 2, ", 'colocate_with' = 'g'");
        assertThat(replicas("u")).hasSize(6).doesNotContain(id(0));
        assertThat(server.column("SHOW PROC '/colocation_group'", "IsStable")).containsExactly("false");

        taps.reset();
        server.core().cluster().heartbeat();
        repair();
        assertThat(replicas("u")).contains(id(0)).isEqualTo(replicas("t"));
        assertThat(server.column("SHOW PROC '/colocation_group'", "IsStable")).containsExactly("true");
        assertThat(server.value("SELECT SUM(t.k) FROM t JOIN u ON t.k = u.k")).isEqualTo("78");
    }

    @Test
    void truncateRevivesATableThatLostATablet() {
        create("t", 1, "");
        kill(0);
        server.execute("ALTER SYSTEM DROPP BACKEND '" + id(0) + "'");
        assertThat(server.column(HEALTH, "UnrecoverableNum")).containsExactly("1");
        assertThat(server.column("SHOW REPLICA STATUS FROM t", "Status"))
                .containsExactlyInAnyOrder("MISSING", "OK", "OK");

        server.execute("TRUNCATE TABLE t", "INSERT INTO t VALUES (1), (2), (3), (4), (5), (6)");
        assertThat(server.column("SHOW REPLICA STATUS FROM t", "Status")).containsExactly("OK", "OK", "OK");
    }

    @Test
    void aQuorumOfOneKeepsWritesGoingButNeverForksATablet() {
        create("t", 3, "");
        String set = "ALTER TABLE t SET ('min_load_replica_num' = '%s')";
        assertThat(List.of("0", "4", "-2", "x"))
                .allSatisfy(
                        value -> assertThat(server.error(set.formatted(value)).getMessage())
                                .contains("min_load_replica_num"));
        kill(0);
        kill(1);
        String insert = "INSERT INTO t VALUES (100)";
        assertThat(server.error(insert).getMessage()).contains("needs 2 of its 3 replicas");
        server.execute(set.formatted(1), insert);

        // Now only the two replicas that missed that write are up.
        taps.reset();
        kill(2);
        assertThat(server.column("SHOW REPLICA STATUS FROM t", "Status")).contains("VERSION_ERROR");
        assertThat(server.error(insert).getMessage()).contains("replica");
        assertThat(server.error("SELECT SUM(k) FROM t").getMessage()).contains("no queryable replica");

        taps.reset();
        server.core().cluster().heartbeat();
        repair();
        assertThat(server.column("SHOW REPLICA STATUS FROM t", "Status")).containsOnly("OK");
        assertThat(server.value("SELECT SUM(k) FROM t")).isEqualTo("178");
    }

    @Test
    void otherTagsAreLabelsAndAForcedNumberMeansTheDefaultGroup() {
        String modify = "ALTER SYSTEM MODIFY BACKEND '" + id(3) + "' SET ";
        server.execute(
                "ADMIN SET FRONTEND CONFIG ('enable_multi_tags' = 'true', 'force_olap_table_replication_num' = '1')",
                modify + "('tag.location' = 'default', 'tag.rack' = 'r1', 'tag.hall' = 'h')",
                modify + "('tag.hall' = '')");
        assertThat(server.error(modify + "('tag.Rack' = 'r1')").getMessage()).contains("Invalid tag type");
        create("t", 3, "");
        assertThat(replicas("t")).containsExactly(id(3), id(3), id(3));

        server.restart();
        assertThat(server.column("SHOW PROC '/backends'", "Tag"))
                .contains("{\"location\" : \"default\", \"rack\" : \"r1\"}");
    }
}
