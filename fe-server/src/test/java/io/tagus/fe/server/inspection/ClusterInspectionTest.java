package io.tagus.fe.server.inspection;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterInspectionTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder)
                .backends("default=1,east=2")
                .searchNodes("default=1")
                .start();
        server.execute(
                "CREATE DATABASE farm",
                "CREATE DATABASE vault",
                "USE farm",
                """
                CREATE TABLE crops (season INT, tons INT) PARTITION BY RANGE (season) (
                  PARTITION early VALUES LESS THAN ("10"),
                  PARTITION late VALUES LESS THAN MAXVALUE ("replication_allocation" = "tag.location.east: 2"))
                DISTRIBUTED BY HASH (season) BUCKETS 2""",
                "CREATE TABLE wages (amount INT) DISTRIBUTED BY RANDOM BUCKETS 1",
                "CREATE VIEW harvest AS SELECT SUM(tons) tons FROM crops",
                "INSERT INTO crops VALUES (11, 1), (12, 2), (13, 3)",
                "CREATE ROLE readers",
                "GRANT SELECT_PRIV ON farm.harvest TO ROLE 'readers'",
                "CREATE USER picker IDENTIFIED BY 'Apples_123' DEFAULT ROLE 'readers'",
                "GRANT LOAD_PRIV, SELECT_PRIV ON farm.crops TO picker",
                "SET PROPERTY FOR 'picker' 'resource_tags.location' = 'default, east'");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void showsBackendsWithTheirGroupsAndRoles() {
        String east = "SHOW BACKENDS WHERE Tag = '{\"location\" : \"east\"}'";

        assertThat(server.column("SHOW BACKENDS", "NodeRole")).containsExactlyInAnyOrder("mix", "mix", "mix", "search");
        assertThat(server.column(east, "Alive")).containsExactly("true", "true");
        assertThat(server.column(east, "TabletNum")).containsExactly("2", "2");
        assertThat(server.column(east, "DataUsedCapacity")).doesNotContain("0.000 B");
    }

    @Test
    void showsPartitions() {
        String show = "SHOW PARTITIONS FROM crops ORDER BY RowCount DESC";

        assertThat(server.column(show, "PartitionName")).containsExactly("late", "early");
        assertThat(server.column(show, "RowCount")).containsExactly("3", "0");
        assertThat(server.column(show, "VisibleVersion")).containsExactly("2", "1");
        assertThat(server.column(show, "Range")).containsExactly("[(\"10\"), (MAXVALUE))", "LESS THAN (\"10\")");
        assertThat(server.column(show, "ReplicaAllocation"))
                .containsExactly("tag.location.east: 2", "tag.location.default: 1");
        assertThat(server.error("SHOW PARTITIONS FROM harvest").getMessage()).contains("is a view");
    }

    @Test
    void showsTheSameReplicasInEveryStatement() {
        List<String> backends = server.rows("""
                SELECT backend_id FROM information_schema.replicas
                WHERE partition_name = 'late' AND resource_group = 'east' AND pool = 'LOCAL' AND status = 'OK'""");

        assertThat(backends).hasSize(4);
        assertThat(server.column("SHOW TABLETS FROM crops PARTITIONS (late)", "BackendId"))
                .containsExactlyInAnyOrderElementsOf(backends);
        assertThat(server.column(
                        "ADMIN SHOW REPLICA STATUS FROM crops PARTITION (late) WHERE STATUS = \"OK\"", "BackendId"))
                .containsExactlyInAnyOrderElementsOf(backends);
        assertThat(server.column("SHOW REPLICA DISTRIBUTION FROM crops WHERE ReplicaNum > 0", "Percent"))
                .containsExactly("33.33 %", "33.33 %", "33.33 %");
        assertThat(server.error("SHOW TABLETS FROM crops PARTITION (none)").getMessage())
                .contains("'none' does not exist");
    }

    @Test
    void leadsFromATabletToItsReplicas() {
        String tablet = server.column("SHOW TABLETS FROM crops PARTITION (late)", "TabletId")
                .get(0);

        assertThat(server.column("SHOW TABLET " + tablet, "PartitionName")).containsExactly("late");
        assertThat(server.column(
                        server.column("SHOW TABLET " + tablet, "DetailCmd").get(0), "TabletId"))
                .containsExactly(tablet, tablet);
    }

    @Test
    void showsGrantsRolesAndGroups() {
        assertThat(server.column("SHOW GRANTS FOR picker", "TablePrivs"))
                .containsExactly("internal.farm.crops: Select_priv,Load_priv; internal.farm.harvest: Select_priv");
        assertThat(server.column("SHOW GRANTS", "GlobalPrivs")).containsExactly("Node_priv,Admin_priv");
        assertThat(server.column("SHOW ALL GRANTS", "UserIdentity")).contains("'root'@'%'", "'picker'@'%'");
        assertThat(server.column("SHOW ROLES LIKE 'read%'", "Users")).containsExactly("'picker'@'%'");
        assertThat(server.column("SHOW PRIVILEGES", "Privilege")).contains("Show_view_priv");
        assertThat(server.rows("SHOW PROPERTY FOR 'picker' LIKE '%tags'"))
                .containsExactly("resource_tags|{\"location\" : \"default\"}, {\"location\" : \"east\"}");
        assertThat(server.error("SHOW GRANTS FOR nobody").getMessage()).contains("does not exist");
    }

    @Test
    void showsASettingAsItIsNow() {
        server.execute("ADMIN SET FRONTEND CONFIG ('ivm_stream_keepalive_interval_second' = '77')");

        assertThat(server.column("SHOW FRONTEND CONFIG LIKE 'experimental_ivm_stream_keepalive_interval%'", "Value"))
                .containsExactly("77");
    }

    @Test
    void listsOnlyWhatTheUserHasAPrivilegeOn() {
        try (SqlClient picker = server.client("picker", "Apples_123")) {
            assertThat(picker.rows("SHOW DATABASES")).containsExactly("farm", "information_schema");
            assertThat(picker.rows("SHOW TABLES FROM farm")).containsExactly("crops", "harvest");
            assertThat(picker.column("SHOW GRANTS FOR CURRENT_USER()", "Roles")).containsExactly("readers");
            assertThat(picker.rows("SELECT table_name, view_definition FROM information_schema.views"))
                    .containsExactly("harvest|");
            for (String table : picker.rows("SHOW TABLES FROM information_schema")) {
                assertThat(picker.rows("SELECT * FROM information_schema.`" + table + "`"))
                        .as(table)
                        .noneMatch(row -> !table.equals("query_log") && row.matches("(?s).*(wages|vault|'root'@).*"));
            }
        }
    }

    @Test
    void refusesTheRest() {
        String tablet = server.column("SHOW TABLETS FROM wages", "TabletId").get(0);
        List<String> statements = List.of(
                "SHOW TABLES FROM vault",
                "SHOW TABLES FROM no_such_database",
                "SHOW TABLE STATUS FROM vault",
                "SHOW CREATE DATABASE vault",
                "DESC farm.wages",
                "SHOW COLUMNS FROM farm.no_such_table",
                "SHOW INDEX FROM farm.wages",
                "SHOW CREATE TABLE farm.wages",
                "SHOW CREATE TABLE farm.harvest",
                "SHOW PARTITIONS FROM farm.wages",
                "SHOW TABLETS FROM farm.wages",
                "SHOW REPLICA STATUS FROM farm.wages",
                "SHOW REPLICA DISTRIBUTION FROM farm.wages",
                "SHOW TABLET " + tablet,
                "SHOW DATABASES WHERE EXISTS (SELECT 1 FROM farm.wages)",
                "SHOW BACKENDS",
                "SHOW FRONTEND CONFIG",
                "SHOW ALL GRANTS",
                "SHOW GRANTS FOR root",
                "SHOW ROLES",
                "SHOW PROPERTY FOR 'root'");
        try (SqlClient picker = server.client("picker", "Apples_123")) {
            statements.forEach(
                    sql -> assertThat(picker.error(sql).getMessage()).as(sql).contains("denied"));
        }
    }
}
