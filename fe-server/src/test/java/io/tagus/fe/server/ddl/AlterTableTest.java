package io.tagus.fe.server.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.server.SqlClient;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlterTableTest extends DdlFixture {
    @BeforeEach
    void createTable() {
        server.execute("""
                CREATE TABLE t (k INT, v INT) PARTITION BY RANGE(k)
                (PARTITION a VALUES LESS THAN ('10'), PARTITION b VALUES LESS THAN ('20'))
                DISTRIBUTED BY HASH(k) BUCKETS 2 PROPERTIES ('changelog.enable' = 'true')""");
    }

    @Test
    void partitionsComeAndGoWithTheirRows() {
        server.execute(
                "ALTER TABLE t ADD PARTITION c VALUES LESS THAN ('30') DISTRIBUTED BY HASH(k) BUCKETS 3",
                "ALTER TABLE t ADD PARTITION IF NOT EXISTS c VALUES LESS THAN ('99')",
                "INSERT INTO t VALUES (1, 1), (11, 1), (21, 1)",
                "ALTER TABLE t DROP PARTITION b",
                "ALTER TABLE t DROP PARTITION IF EXISTS b",
                "ALTER TABLE t RENAME PARTITION c third",
                "TRUNCATE TABLE t PARTITION (a, A)");

        assertThat(server.rows("SELECT k FROM t")).containsExactly("21");
        assertRefused(server, "INSERT INTO t VALUES (11, 1)", "no partition");
        server.execute("TRUNCATE TABLE t");
        assertThat(server.rows("SELECT k FROM t")).isEmpty();
        assertThat(partitions("t"))
                .map(partition -> partition.name() + partition.tabletIds().size())
                .containsExactlyInAnyOrder("a2", "third3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ADD PARTITION c VALUES [('15'), ('25')) | is intersected with range
            ADD PARTITION B VALUES LESS THAN ('30') | Duplicate partition name
            ADD PARTITION c VALUES LESS THAN ('30') DISTRIBUTED BY HASH(v) BUCKETS 2 | only the bucket count
            ADD PARTITION c VALUES LESS THAN ('30') ('replication_num' = '3') | Failed to find enough backend
            DROP PARTITION a, DROP PARTITION nope | Partition 'nope' does not exist
            RENAME PARTITION a b | Duplicate partition name
            MODIFY PARTITION (a, nope) SET ('replication_num' = '1') | does not exist
            MODIFY PARTITION a SET ('mutable' = 'false') | is not supported
            SET ('replication_num' = '1') | specify partitions with MODIFY PARTITION
            SET ('default.replication_allocation' = 'tag.location.west: 2') | Failed to find enough backend
            SET ('changelog.enable' = 'false') | not support change changelog.enable from true to false
            SET ('changelog.ttl_seconds' = '-1') | must be greater than 0
            SET ('bloom_filter_columns' = 'v') | Not allowed to perform current operation on Table With changelog
            SET ('disable_auto_compaction' = 'maybe') | must be true or false
            SET ('colour' = 'red') | Unknown properties
            """)
    void aRefusedAlterChangesNothing(String action, String fragment) {
        Table table = table("t");
        List<Partition> partitions = partitions("t");

        assertRefused(server, "ALTER TABLE t " + action, fragment);

        assertThat(table("t")).isEqualTo(table);
        assertThat(partitions("t")).isEqualTo(partitions);
    }

    @Test
    void setsTheTtlCommentAndHints() {
        server.execute(
                "ALTER TABLE t SET ('changelog.ttl_seconds' = '7', 'changelog.enable' = 'true', 'in_memory' = 'false')",
                "ALTER TABLE t MODIFY COMMENT 'new'",
                "CREATE TABLE plain (k INT)");

        assertThat(table("t").changelog()).isEqualTo(new Table.Changelog(false, 7));
        assertThat(table("t").properties()).isEqualTo(Map.of("in_memory", "false"));
        assertThat(table("t").comment()).isEqualTo("new");
        assertRefused(
                server,
                "ALTER TABLE plain SET ('changelog.ttl_seconds' = '7')",
                "can not be set because changelog is not enabled for table: plain");
    }

    @Test
    void anUnpartitionedTableKeepsOnePartitionWithItsName() {
        server.execute("CREATE TABLE u (k INT)", "INSERT INTO u VALUES (4)", "ALTER TABLE u RENAME w");

        assertThat(server.rows("SELECT * FROM w PARTITION (w)")).containsExactly("4");
        assertRefused(server, "ALTER TABLE w RENAME t", "already exists");
        assertRefused(server, "ALTER TABLE w DROP PARTITION w", "not partitioned");
        assertRefused(server, "ALTER TABLE w ADD PARTITION p VALUES IN (1)", "not partitioned");
    }

    @Test
    void aNewListCannotStrandRowsInTheDefaultPartition() {
        server.execute(
                "CREATE TABLE l (k INT) UNIQUE KEY(k) PARTITION BY LIST(k) (PARTITION others) DISTRIBUTED BY HASH(k)",
                "ALTER TABLE l ADD PARTITION one VALUES IN (1)",
                "INSERT INTO l VALUES (1), (2)");

        assertRefused(
                server, "ALTER TABLE l ADD PARTITION two VALUES IN (2)", "default partition 'others' may hold rows");
        assertThat(server.rows("SELECT k FROM l PARTITION (others)")).containsExactly("2");
    }

    @Test
    void aDefaultPartitionThatRemembersADeletedKeyIsNotRenewed() {
        server.execute(
                "CREATE TABLE l (k INT, seq INT) UNIQUE KEY(k) PARTITION BY LIST(k) (PARTITION others) DISTRIBUTED BY HASH(k) BUCKETS 1 "
                        + "PROPERTIES ('function_column.sequence_col' = 'seq')",
                "INSERT INTO l VALUES (1, 5)",
                "DELETE FROM l WHERE k = 1");

        assertRefused(server, "ALTER TABLE l ADD PARTITION two VALUES IN (2)", "default partition 'others'");
    }

    @Test
    void aWriteOnItsWayToTheDefaultPartitionFailsWhenAListIsAdded() {
        server.execute("CREATE TABLE l (k INT) PARTITION BY LIST(k) (PARTITION others)");
        try (SqlClient writer = server.client("root", "")) {
            writer.execute("BEGIN", "INSERT INTO d.l VALUES (2)");

            server.execute("ALTER TABLE l ADD PARTITION two VALUES IN (2)");

            assertRefused(writer, "COMMIT", "again");
        }
        assertThat(server.rows("SELECT k FROM l")).isEmpty();
    }

    @Test
    void otherKindsOfRelationNameTheirOwnStatements() {
        server.execute(
                "CREATE VIEW v AS SELECT k FROM t",
                "CREATE STREAM s ON TABLE t",
                "CREATE MATERIALIZED VIEW m BUILD DEFERRED REFRESH COMPLETE ON MANUAL AS SELECT k FROM t");

        assertRefused(server, "DROP TABLE v", "Use DROP VIEW");
        assertRefused(server, "DROP TABLE IF EXISTS s", "Use DROP STREAM");
        assertRefused(server, "DROP TABLE m", "Use DROP MATERIALIZED VIEW");
        assertRefused(server, "DROP VIEW t", "Use DROP TABLE");
        assertRefused(server, "CREATE OR REPLACE VIEW t AS SELECT 1", "is a table");
        assertRefused(server, "TRUNCATE TABLE v", "is a view");
        assertRefused(server, "TRUNCATE TABLE m", "REFRESH MATERIALIZED VIEW");
        assertRefused(server, "ALTER TABLE m DROP PARTITION m", "materialized view");
    }

    @Test
    void droppingADatabaseFreesItsReplicas() {
        assertThat(server.error("CREATE DATABASE d").getErrorCode()).isEqualTo(1007);

        server.execute("CREATE DATABASE IF NOT EXISTS d", "DROP TABLE IF EXISTS nope", "DROP DATABASE d");

        assertThat(catalog().nodes()).allMatch(node -> catalog().replicaCount(node.id()) == 0);
        assertThat(server.error("DROP DATABASE d").getErrorCode()).isEqualTo(1008);
    }
}
