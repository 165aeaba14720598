package io.tagus.fe.server.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.server.SqlClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationTest extends DdlFixture {
    private static final String RANGED = """
            (k INT) PARTITION BY RANGE(k) (
              PARTITION a VALUES LESS THAN ('1'),
              PARTITION b VALUES LESS THAN ('2') ('replication_allocation' = 'tag.location.west: 1')
            ) DISTRIBUTED BY HASH(k) BUCKETS 2""";

    @Test
    void theNearestAllocationWinsAndIsFixedAtCreation() {
        server.execute(
                "CREATE TABLE usual (k INT)",
                "ALTER DATABASE d SET ('replication_allocation' = 'tag.location.east: 1')",
                "CREATE TABLE t " + RANGED,
                "ALTER DATABASE d SET ('replication_allocation' = '')",
                "CREATE TABLE unset (k INT)",
                "ALTER TABLE t ADD PARTITION c VALUES LESS THAN ('3')",
                "ALTER TABLE t SET ('default.replication_num' = '1')",
                "ALTER TABLE t ADD PARTITION e VALUES LESS THAN ('4')");

        assertThat(allocations("usual")).containsExactly("tag.location.default: 2");
        assertThat(allocations("unset")).containsExactly("tag.location.default: 2");
        assertThat(allocations("t"))
                .containsExactly(
                        "tag.location.east: 1",
                        "tag.location.west: 1",
                        "tag.location.east: 1",
                        "tag.location.default: 1");
    }

    @Test
    void tablesOfOneTabletTakeTurnsOnTheGroupsBackends() {
        for (int i = 0; i < 6; i++) {
            server.execute("CREATE TABLE t" + i + " (k INT) DISTRIBUTED BY RANDOM BUCKETS 1"
                    + " PROPERTIES ('replication_allocation': 'tag.location.east:1')");
        }

        assertThat(nodes("east")).map(node -> catalog().replicaCount(node.id())).containsExactly(3, 3);
    }

    @Test
    void theErrorGivesEachBackendsReason() {
        server.execute("ALTER SYSTEM ADD BACKEND '127.0.0.9:9050'");

        assertRefused(
                server,
                "CREATE TABLE t (k INT) PROPERTIES ('replication_num' = '3')",
                "Failed to find enough backend",
                "group 'default' needs 3 and has 2",
                "it already takes one replica",
                "it is a search node",
                "(127.0.0.9:9050): it is not alive",
                "it is in group 'west'");
        assertRefused(
                server,
                "CREATE DATABASE e PROPERTIES ('replication_allocation' = 'tag.location.north: 1')",
                "Failed to find enough backend");
        assertThat(catalog().findDatabase("e")).isEmpty();
        server.execute("ALTER SYSTEM DROPP BACKEND '127.0.0.9:9050'");
    }

    @Test
    void aChangedAllocationIsStoredInThePartitionsAndNotAsTheDefault() {
        server.execute("CREATE TABLE t " + RANGED);

        server.execute("ALTER TABLE t MODIFY PARTITION (*) SET ('replication_allocation' = 'tag.location.east: 2')");

        assertThat(allocations("t")).containsOnly("tag.location.east: 2");
        assertThat(table("t").defaultAllocation()).isEqualTo(Allocation.of("default", 2));
    }

    @Test
    void theForcedAllocationOverridesEveryProperty() {
        server.execute(
                "ADMIN SET FRONTEND CONFIG ('force_olap_table_replication_allocation' = 'tag.location.east: 2')",
                "CREATE TABLE t " + RANGED + " PROPERTIES ('replication_num' = '9')",
                "ADMIN SET FRONTEND CONFIG ('force_olap_table_replication_allocation' = '')");

        assertThat(allocations("t")).containsOnly("tag.location.east: 2");
    }

    @Test
    void namingOrInheritingAGroupNeedsThatGroup() {
        String east = "('replication_allocation' = 'tag.location.east: 1')";
        String west = "('replication_allocation' = 'tag.location.west: 1')";
        server.execute("ALTER DATABASE d SET " + west, "CREATE TABLE t " + RANGED, "CREATE TABLE u (k INT)");
        try (SqlClient eastern = user("eastern", "ALL ON *.*.*")) {
            server.execute("SET PROPERTY FOR eastern 'resource_tags.location' = 'east'");
            eastern.execute("USE d");

            assertThat(List.of(
                            "CREATE TABLE mine (k INT)",
                            "CREATE TABLE mine (k INT) PROPERTIES ('replication_num' = '1')",
                            "CREATE TABLE mine " + RANGED + " PROPERTIES " + east,
                            "CREATE DATABASE mine PROPERTIES " + west,
                            "ALTER DATABASE d SET " + west,
                            "ALTER TABLE u SET " + west,
                            "ALTER TABLE t SET ('default.replication_num' = '1')",
                            "ALTER TABLE t MODIFY PARTITION a SET " + west,
                            "ALTER TABLE t ADD PARTITION c VALUES LESS THAN ('3') " + west))
                    .allSatisfy(sql -> assertRefused(eastern, sql, "denied", "resource group"));
            eastern.execute(
                    "CREATE TABLE mine (k INT) PROPERTIES " + east,
                    "ALTER TABLE t ADD PARTITION c VALUES LESS THAN ('3')");
        }
        assertThat(allocations("mine")).containsExactly("tag.location.east: 1");
        assertThat(allocations("t")).hasSize(3).containsOnly("tag.location.west: 1");
    }

    @Test
    void backendsAreAddedModifiedAndDroppedAllOrNothing() {
        server.execute(
                "ALTER SYSTEM ADD BACKEND \"127.0.0.2:9050, [::1]:9050\" PROPERTIES (\"tag.location\": \"zoneA\")");
        long first = nodes("zoneA").get(0).id();

        assertRefused(server, "ALTER SYSTEM ADD BACKEND '127.0.0.3:9050', '127.0.0.2:9050'", "already exists");
        assertRefused(
                server,
                "ALTER SYSTEM MODIFY BACKEND '" + first + ", 127.0.0.3:9050' SET ('tag.location' = 'x')",
                "backend does not exists");
        assertThat(nodes("zoneA")).hasSize(2);

        server.execute("ALTER SYSTEM MODIFY BACKEND '" + first + "', '[::1]:9050'"
                + " SET ('tag.location' = 'zoneB', 'disable_load' = 'true')");
        assertThat(nodes("zoneB")).hasSize(2).allMatch(node -> node.loadDisabled() && !node.queryDisabled());

        server.execute(
                "CREATE TABLE t (k INT) PROPERTIES ('replication_allocation' = 'tag.location.west: 1')",
                "INSERT INTO t VALUES (1)");
        assertRefused(
                server,
                "ALTER SYSTEM DROPP BACKEND '" + first + ","
                        + nodes("west").get(0).id() + "'",
                "no live, complete replica");
        server.execute("ALTER SYSTEM DROPP BACKEND '127.0.0.2:9050, [::1]:9050'");
        assertThat(nodes("zoneB")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ADD BACKEND '127.0.0.2' | Invalid host port
            ADD BACKEND '127.0.0.2:70000' | Invalid host port
            ADD BACKEND '127.0.0.2:1,' | Invalid host port
            ADD BACKEND '127.0.0.2:1' PROPERTIES ('tag.location' = 'a-b') | Invalid tag value format
            ADD BACKEND '127.0.0.2:1' PROPERTIES ('weight' = '2') | unknown properties
            ADD BACKEND '127.0.0.2:1' PROPERTIES ('tag.rack' = 'r1') | need the setting enable_multi_tags
            DROP BACKEND '127.0.0.2:1' | highly NOT RECOMMENDED
            """)
    void refusesBadBackendStatements(String statement, String fragment) {
        assertRefused(server, "ALTER SYSTEM " + statement, fragment);
    }

    private List<String> allocations(String table) {
        return partitions(table).stream()
                .map(partition -> partition.allocation().toString())
                .toList();
    }

    private List<Node> nodes(String group) {
        return catalog().nodes().stream()
                .filter(node -> node.group().equals(group))
                .toList();
    }
}
