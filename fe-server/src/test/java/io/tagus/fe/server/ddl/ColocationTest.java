package io.tagus.fe.server.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.server.SqlClient;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joining and leaving colocation groups, and what their members must have in common. */
class ColocationTest extends DdlFixture {
    private static final String EAST = "'replication_allocation' = 'tag.location.east: 1'";
    private static final String WEST = "'replication_allocation' = 'tag.location.west: 1'";
    private static final String BY_YEAR = "PARTITION BY RANGE(y) (PARTITION p1 VALUES LESS THAN (1))";

    @BeforeEach
    void noOtherDatabase() {
        server.execute("DROP DATABASE IF EXISTS e");
    }

    private void create(String name, String partitions, String group) {
        server.execute(
                "CREATE TABLE %s (k INT, y INT) %s DISTRIBUTED BY HASH(k) BUCKETS 3 PROPERTIES (%s, 'colocate_with' = '%s')"
                        .formatted(name, partitions, EAST, group));
    }

    private List<String> groups() {
        return server.column("SHOW PROC '/colocation_group'", "GroupName");
    }

    private String definition(String table) {
        return server.column("SHOW CREATE TABLE " + table, "Create Table").get(0);
    }

    @Test
    void newTabletsOfEveryMemberGoWhereTheBucketMapSays() {
        create("a", BY_YEAR, "g");
        // An odd number of buckets on two backends: left to itself, each next partition would start on the other one.
        server.execute(
                "ALTER TABLE a ADD PARTITION p2 VALUES LESS THAN (2)", "CREATE TABLE b LIKE a", "TRUNCATE TABLE a");
        create("c", "", "g");

        CatalogState state = catalog();
        ColocationGroup group = state.colocationGroups().get(0);
        assertThat(state.tablesOf(group)).extracting(Table::name).containsExactly("a", "b", "c");
        assertThat(state.tablesOf(group).stream().flatMap(table -> state.partitions(table).stream()))
                .hasSize(5)
                .allSatisfy(partition -> assertThat(state.tablets(partition))
                        .extracting(Tablet::backendIds)
                        .isEqualTo(group.bucketMap()));
        assertThat(server.column("SHOW PROC '/colocation_group/" + group.id() + "'", "BackendIds"))
                .isEqualTo(group.bucketMap().stream()
                        .map(ids -> ids.get(0).toString())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            (k INT) DISTRIBUTED BY HASH(k) BUCKETS 4 | east | must have same bucket num: group 'g' has 3
            (k INT) DISTRIBUTED BY HASH(k) BUCKETS 3 | west | must have same replication allocation
            (k INT, j INT) DISTRIBUTED BY HASH(k, j) BUCKETS 3 | east | distribution columns size must be same
            (k BIGINT) DISTRIBUTED BY HASH(k) BUCKETS 3 | east | distribution columns must have the same data type
            (k INT) DISTRIBUTED BY RANDOM BUCKETS 3 | east | must use hash distribution
            """)
    void aTableThatDiffersIsRefusedAtCreateAndAtAlter(String layout, String tag, String error) {
        create("a", "", "g");
        String create =
                "CREATE TABLE b %s PROPERTIES ('replication_allocation' = 'tag.location.%s: 1'".formatted(layout, tag);

        assertRefused(server, create + ", 'colocate_with' = 'g')", error);
        server.execute(create + ")");
        assertRefused(server, "ALTER TABLE b SET ('colocate_with' = 'g')", error);
        assertThat(catalog().colocationGroupOf(table("b"))).isEmpty();
    }

    @Test
    void everyPartitionMustMatchAndStaySo() {
        create("a", BY_YEAR, "g");
        String add = " ADD PARTITION p2 VALUES LESS THAN (2) ";
        assertRefused(server, "ALTER TABLE a" + add + "DISTRIBUTED BY HASH(k) BUCKETS 2", "same bucket num", "'p2'");
        assertRefused(server, "ALTER TABLE a" + add + "(" + WEST + ")", "same replication allocation");
        String fixed = "Cannot change replication allocation of colocate table";
        assertRefused(server, "ALTER TABLE a MODIFY PARTITION p1 SET (" + WEST + ")", fixed);
        assertRefused(server, "ALTER TABLE a SET ('default.replication_num' = '1')", fixed);

        create("b", BY_YEAR, "");
        server.execute("ALTER TABLE b" + add + "(" + WEST + ")");
        assertRefused(server, "ALTER TABLE b SET ('colocate_with' = 'h')", "same replication allocation", "'p2'");
        assertThat(groups()).containsExactly("d.g");
    }

    @Test
    void aGroupLivesFromItsFirstTableToItsLast() {
        server.execute("CREATE DATABASE e");
        create("a", "", "g");
        create("b", "", "g");
        create("e.a", "", "g");
        create("c", "", "__global__g");
        create("e.c", "", "__global__g");
        server.restart();
        assertThat(groups()).containsExactly("__global__g", "d.g", "e.g");
        assertThat(definition("a")).contains("\"colocate_with\" = \"g\"");

        server.execute("DROP TABLE b", "DROP TABLE c");
        assertThat(groups()).containsExactly("__global__g", "d.g", "e.g");
        server.execute("ALTER TABLE a SET ('colocate_with' = 'h')", "DROP DATABASE e");
        assertThat(groups()).containsExactly("d.h");
        server.execute("ALTER TABLE a SET ('colocate_with' = '', " + WEST + ")");
        assertThat(groups()).isEmpty();
        assertThat(definition("a")).doesNotContain("colocate_with").contains("tag.location.west");
    }

    @Test
    void cascadeTakesGroupsAlongUnlessTheyReachAnotherDatabase() {
        server.execute("CREATE DATABASE e");
        create("a", "", "g");
        create("c", "", "__global__g");
        create("e.c", "", "__global__g");
        String cascade = "ALTER DATABASE d SET (" + WEST + ") CASCADE";
        assertRefused(server, cascade, "colocate table 'c'", "other databases");
        assertThat(definition("a")).contains("tag.location.east");

        server.execute("ALTER COLOCATE GROUP __global__g SET (" + WEST + ")", cascade);
        assertThat(server.column("SHOW PROC '/colocation_group'", "ReplicaAllocation"))
                .containsExactly("tag.location.west: 1", "tag.location.west: 1");
        assertThat(List.of(definition("a"), definition("e.c"))).allMatch(sql -> sql.contains("tag.location.west"));
    }

    @Test
    void alteringAGroupTakesARightOnAllThatCouldBeInIt() {
        create("a", "", "g");
        create("b", "", "__global__g");
        String set = " SET ('replication_num' = '1')";
        try (SqlClient one = user("one", "ALTER_PRIV ON d.a");
                SqlClient all = user("every", "ALTER_PRIV, CREATE_PRIV ON d.*")) {
            assertRefused(one, "ALTER COLOCATE GROUP d.g" + set, "denied");
            assertRefused(all, "ALTER COLOCATE GROUP __global__g" + set, "denied");
            assertRefused(all, "ALTER COLOCATE GROUP d.g SET (" + WEST + ")", "denied", "resource group 'west'");
            assertRefused(all, "CREATE TABLE d.c LIKE d.a", "denied", "SELECT_PRIV");
            all.execute("ALTER COLOCATE GROUP d.g" + set);
        }
        assertThat(definition("a")).contains("tag.location.default: 1");
        assertRefused(server, "ALTER COLOCATE GROUP none" + set, "does not exist");
        assertRefused(server, "ALTER COLOCATE GROUP g SET ('buckets' = '4')", "Unknown properties");
    }

    @Test
    void likeCopiesTheDefinitionAndNoRows() {
        server.execute(
                "CREATE TABLE a (y INT, v TEXT DEFAULT 'x') UNIQUE KEY(y) COMMENT 'c' " + BY_YEAR
                        + " DISTRIBUTED BY HASH(y) BUCKETS 2 PROPERTIES ('changelog.enable' = 'true')",
                "ALTER TABLE a ADD PARTITION p2 VALUES LESS THAN (2) (" + WEST + ")",
                "INSERT INTO a (y) VALUES (0)",
                "CREATE TABLE b LIKE a",
                "CREATE TABLE IF NOT EXISTS b LIKE a");

        assertThat(definition("b")).isEqualTo(definition("a").replace("`a`", "`b`"));
        assertThat(server.value("SELECT COUNT(*) FROM b")).isEqualTo("0");
        assertRefused(server, "CREATE TABLE b LIKE a", "already exists");
        server.execute("CREATE MATERIALIZED VIEW m BUILD DEFERRED AS SELECT y FROM a");
        assertRefused(server, "CREATE TABLE c LIKE m", "'d.m' is a materialized view");
    }
}
