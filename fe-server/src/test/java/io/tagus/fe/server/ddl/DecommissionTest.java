package io.tagus.fe.server.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The statements with which an operator moves replicas, and asks why they are where they are. */
class DecommissionTest {
    private TestServer server;
    private List<String> backends;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = TestServer.builder(folder).backends("a=2,b=1").manualJobs().start();
        server.execute(
                "CREATE DATABASE d PROPERTIES ('replication_allocation' = 'tag.location.a: 1')",
                "USE d",
                "CREATE TABLE t (k INT) DISTRIBUTED BY HASH(k) BUCKETS 4",
                "INSERT INTO t VALUES (1), (2), (3), (4), (5), (6), (7), (8)");
        backends = server.column("SHOW BACKENDS", "BackendId");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private void repair() {
        for (int round = 0; round < 3; round++) {
            server.core().jobs().runNow("repair");
        }
    }

    private List<String> holders() {
        return server.rows("SELECT DISTINCT BACKEND_ID FROM information_schema.replicas ORDER BY 1");
    }

    private String decommission(int backend) {
        return "ALTER SYSTEM DECOMMISSION BACKEND '" + backends.get(backend) + "'";
    }

    @Test
    void aBackendIsEmptiedWithinItsGroupAndThenDroppedEvenAcrossARestart() {
        server.execute(decommission(0));
        server.restart();
        assertThat(server.column("SHOW BACKENDS", "SystemDecommissioned")).containsExactly("true", "false", "false");

        repair();

        assertThat(server.column("SHOW BACKENDS", "BackendId")).isEqualTo(backends.subList(1, 3));
        assertThat(holders()).containsExactly(backends.get(1));
        assertThat(server.value("SELECT SUM(k) FROM t")).isEqualTo("36");
    }

    @Test
    void theLastBackendThatAPartitionNeedsIsRefusedAndCancelPutsOneBack() {
        server.execute(decommission(0));
        assertThat(server.error(decommission(1)).getMessage())
                .contains("After decommission, partition 't' of table 'd.t'", "it is being decommissioned");

        server.execute("CANCEL DECOMMISSION BACKEND '" + backends.get(0) + "'");
        repair();

        assertThat(server.column("SHOW BACKENDS", "SystemDecommissioned")).containsExactly("false", "false", "false");
        assertThat(holders()).isEqualTo(backends.subList(0, 2));
    }

    @Test
    void onlyCascadeMovesADatabasesExistingTables() {
        String alter = "ALTER DATABASE d SET ('replication_allocation' = 'tag.location.b: 1')";
        server.execute(alter);
        repair();
        assertThat(holders()).isEqualTo(backends.subList(0, 2));

        server.execute(alter + " CASCADE");
        repair();

        assertThat(holders()).containsExactly(backends.get(2));
        assertThat(server.column("SHOW CREATE TABLE t", "Create Table").get(0)).contains("tag.location.b: 1");
        assertThat(server.value("SELECT SUM(k) FROM t")).isEqualTo("36");
        assertThat(server.error("ALTER DATABASE d SET ('changelog.enable' = 'true') CASCADE")
                        .getMessage())
                .contains("CASCADE takes an allocation and nothing else");
    }

    @Test
    void explainAllocationGivesEachBackendsObjections() {
        server.execute(decommission(1));
        String tablet = server.column("SHOW TABLETS FROM t", "TabletId").get(0);

        List<String> rows = server.rows("EXPLAIN ALLOCATION FOR TABLET " + tablet);

        assertThat(rows)
                .filteredOn(row -> row.contains("|NO|"))
                .containsExactly(
                        tablet + "|" + backends.get(1) + "|decommission|NO|it is being decommissioned",
                        tablet + "|" + backends.get(2) + "|tag|NO|it is in group 'b'");
        assertThat(server.rows("EXPLAIN ALLOCATION FOR TABLE t"))
                .filteredOn(row -> !row.contains("|health|"))
                .hasSize(4 * rows.size())
                .containsAll(rows);
    }

    @Test
    void eachNeedsItsRight() {
        server.execute("CREATE USER u", "GRANT SELECT_PRIV ON d.* TO u");
        try (SqlClient user = server.client("u", "")) {
            assertThat(List.of(
                            decommission(0),
                            "CANCEL DECOMMISSION BACKEND '1'",
                            "ALTER DATABASE d SET ('replication_num' = '1') CASCADE",
                            "EXPLAIN ALLOCATION FOR TABLE d.t",
                            "EXPLAIN ALLOCATION FOR TABLET 1"))
                    .allSatisfy(sql -> assertThat(user.error(sql).getMessage()).contains("denied"));
        }
    }
}
