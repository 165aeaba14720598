package io.tagus.fe.server.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CreateTableTest extends DdlFixture {
    private static final String UNIQUE = "(k INT, v INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            (a INT, A INT) | Duplicate column name 'A'
            (__doris_x INT) | are for hidden columns
            (a INT, b INT) UNIQUE KEY(b) DISTRIBUTED BY HASH(b) | Key columns should be a ordered prefix of the schema
            (a INT, b INT) DUPLICATE KEY(b, a) | ordered prefix
            (a INT, b INT KEY) | ordered prefix
            (a INT) DUPLICATE KEY(z) | Key column[z] doesn't exist
            (a DOUBLE) DUPLICATE KEY(a) | should not be used in key column[a]
            (a STRING, b INT) | first column could not be float, double, string
            (a INT, b INT) UNIQUE KEY(a) DISTRIBUTED BY HASH(b) | Distribution column[b] is not key column
            (a INT) UNIQUE KEY(a) | Should not be distributed by random
            (a INT) DISTRIBUTED BY HASH(z) | Unknown column 'z'
            (a INT) DISTRIBUTED BY HASH(a) BUCKETS 0 | greater than 0
            (a INT) DISTRIBUTED BY HASH(a) BUCKETS 2000000000 | max_tablets_per_table
            (a INT, b INT) UNIQUE KEY(a) PARTITION BY LIST(b) () DISTRIBUTED BY HASH(a) | must be KEY column
            (a INT, b FLOAT) PARTITION BY RANGE(b) () | partition column[b]
            (a INT) PARTITION BY LIST(a) (PARTITION p VALUES IN (1), PARTITION P VALUES IN (2)) | Duplicate partition
            (a INT) PARTITION BY RANGE(a) (FROM (0) TO (2000000000) INTERVAL 1) | max_tablets_per_table
            (a INT) PARTITION BY RANGE(a) (FROM (0) TO (6000) INTERVAL 1) | would have 60000 tablets
            (a INT) PARTITION BY RANGE(a) (FROM (5) TO (5) INTERVAL 1) | FROM must be smaller than TO
            (a INT) PARTITION BY RANGE(a) (FROM (0) TO (5) INTERVAL 0) | greater than 0
            (a DATE) PARTITION BY RANGE(a) (FROM ('2031') TO ('2032') INTERVAL 1 HOUR) | needs a DATETIME
            (a TINYINT DEFAULT '300') | Invalid default value for 'a'
            (a INT NOT NULL DEFAULT NULL) | cannot default to NULL
            (a INT DEFAULT CURRENT_TIMESTAMP) | needs a DATETIME column
            (a DATETIME DEFAULT CURRENT_TIMESTAMP(3)) | more precise
            (a INT) PROPERTIES ('colour' = 'red') | Unknown properties: [colour]
            (a INT) PROPERTIES ('replication_num' = '0') | Total replication num should between
            (a INT) PROPERTIES ('replication_allocation' = 'tag.location.9: 1') | Invalid tag value format
            (a INT) PROPERTIES ('enable_unique_key_merge_on_write' = 'true') | only for tables with a UNIQUE KEY
            (a INT) PROPERTIES ('changelog.ttl_seconds' = '5') | requires "changelog.enable" = "true"
            (a INT) PROPERTIES ('changelog.enable' = 'true', 'changelog.ttl_seconds' = '0') | greater than 0
            (a INT) PROPERTIES ('changelog.enable' = 'true', 'changelog.need_historical_value' = 'true') | don't support
            (a INT) PROPERTIES ('binlog.enable' = 'true', 'binlog.format' = 'ROW') | changelog.enable
            (a INT) PROPERTIES ('function_column.sequence_type' = 'int') | only for tables with a UNIQUE KEY
            (a INT) PROPERTIES ('storage_policy' = 'p') | A storage policy is not supported
            (a INT) PROPERTIES ('dynamic_partition.enable' = 'true') | Must assign dynamic_partition.time_unit
            (a INT, b INT) AGGREGATE KEY(a) | should specify aggregate type
            (a INT, b INT SUM) DUPLICATE KEY(a) | should not specify aggregate type
            (a INT, b DATE SUM) | not compatible with the type
            (a INT, b INT REPLACE) | Should not be distributed by random
            (a DATE) AUTO PARTITION BY RANGE (date_trunc(a, 'day')) () | support NULL column
            (a BIGINT AUTO_INCREMENT DEFAULT 1) | AUTO_INCREMENT
            """)
    void refusesABadDefinitionAndCreatesNothing(String definition, String fragment) {
        assertRefused(server, "CREATE TABLE t " + definition, fragment);
        assertThat(catalog().findRelation("d", "t")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a INT, b DATE, c INT, e INT | 3",
                "a INT, b VARCHAR(4), c INT | 2",
                "a INT, b DOUBLE, c INT | 1",
                "a INT KEY, b INT, c INT | 1"
            })
    void infersKeysAndDistribution(String columns, int keys) {
        server.execute("CREATE TABLE t (" + columns + ")");

        assertThat(table("t").schema().keyCount()).isEqualTo(keys);
        assertThat(table("t").distribution()).isEqualTo(new Table.Distribution(List.of(), 10));
    }

    @Test
    void aTableCanHaveNoSortKey() {
        server.execute(
                "CREATE TABLE t (x DOUBLE) PROPERTIES ('enable_duplicate_without_keys_by_default' = 'true')",
                "INSERT INTO t VALUES (1.5), (2)");

        assertThat(server.value("SELECT SUM(x) FROM t")).isEqualTo("3.5");
    }

    @Test
    void omittedColumnsTakeTheirDefaults() {
        server.execute(
                "CREATE TABLE t (k INT, price DECIMAL(5,2) DEFAULT '1.5', note VARCHAR(4) DEFAULT '', n INT,"
                        + " seen DATETIME DEFAULT CURRENT_TIMESTAMP, born DATE DEFAULT CURRENT_DATE)",
                "INSERT INTO t (k) VALUES (1)");

        assertThat(server.rows("SELECT price, note, n, seen IS NULL, born IS NULL FROM t"))
                .containsExactly("1.50||NULL|0|0");
    }

    @Test
    void aNameIsTakenOnce() {
        server.execute("CREATE TABLE t (a INT)", "CREATE TABLE IF NOT EXISTS t (b INT)");

        assertThat(server.error("CREATE TABLE t (b INT)").getErrorCode()).isEqualTo(1050);
        assertThat(table("t").schema().column("a")).isPresent();
        assertThat(server.error("CREATE TABLE nowhere.t (a INT)").getErrorCode())
                .isEqualTo(1049);
        assertRefused(server, "CREATE TABLE information_schema.t (a INT)", "read-only");
    }

    @Test
    void seriesFollowTheCalendarAndStopAtTheirEnd() {
        server.execute("""
                CREATE TABLE t (at DATETIME) PARTITION BY RANGE(at) (
                  FROM ('2028') TO ('2031') INTERVAL 2 YEAR,
                  FROM ('2031-01-31') TO ('2031-04-10') INTERVAL 1 MONTH,
                  FROM ('2031-05-01 00') TO ('2031-05-01 12') INTERVAL 6 HOUR,
                  FROM ('2032-01-01') TO ('2033-01-01') INTERVAL 9000000000000000000 DAY
                ) DISTRIBUTED BY RANDOM BUCKETS 1""", "CREATE TABLE n (k TINYINT) PARTITION BY RANGE(k) (FROM (-5) TO (127) INTERVAL 100)");

        assertThat(partitions("t"))
                .map(partition -> partition.name() + " " + ((Bounds.Range) partition.bounds()).upper())
                .containsExactly(
                        "p_2028 [2030-01-01 00:00:00]",
                        "p_2030 [2031-01-01 00:00:00]",
                        "p_203101 [2031-02-28 00:00:00]",
                        "p_203102 [2031-03-31 00:00:00]",
                        "p_203103 [2031-04-10 00:00:00]",
                        "p_2031050100 [2031-05-01 06:00:00]",
                        "p_2031050106 [2031-05-01 12:00:00]",
                        "p_20320101 [2033-01-01 00:00:00]");
        assertThat(partitions("n")).map(Partition::name).containsExactly("p_n5_95", "p_95_127");
    }

    @Test
    void rowsFollowTupleRangesWithNullLowest() {
        server.execute("""
                CREATE TABLE t (a INT, b INT) PARTITION BY RANGE(a, b) (
                  PARTITION low VALUES [('-2147483648'), ('5', '10')),
                  PARTITION mid VALUES LESS THAN ('6'),
                  PARTITION high VALUES LESS THAN MAXVALUE
                ) DISTRIBUTED BY HASH(a) BUCKETS 1""", "INSERT INTO t VALUES (NULL, 1), (5, 9), (5, 10), (6, NULL)");

        assertThat(server.rows("SELECT * FROM t PARTITION (low)")).containsExactlyInAnyOrder("NULL|1", "5|9");
        assertThat(server.rows("SELECT * FROM t PARTITION (mid)")).containsExactly("5|10");
        assertThat(server.rows("SELECT * FROM t PARTITION (high)")).containsExactly("6|NULL");
    }

    @Test
    void changelogDefaultsComeFromTheDatabaseAsItWasThen() {
        server.execute(
                "ALTER DATABASE d SET PROPERTIES ('changelog.enable' = 'TRUE', 'changelog.ttl_seconds' = '60',"
                        + " 'changelog.need_historical_value' = 'true')",
                "CREATE TABLE dup (k INT)",
                "CREATE TABLE mow " + UNIQUE + " PROPERTIES ('changelog.ttl_seconds' = '9223372036854775807')",
                "CREATE TABLE quiet (k INT) PROPERTIES ('changelog.enable' = 'false')");
        assertRefused(
                server,
                "CREATE TABLE mor " + UNIQUE + " PROPERTIES ('enable_unique_key_merge_on_write' = 'false')",
                "Only duplicate and mow table model support changelog");
        server.execute("ALTER DATABASE d SET ('changelog.enable' = '')", "CREATE TABLE later (k INT)");

        assertThat(table("dup").changelog()).isEqualTo(new Table.Changelog(false, 60));
        assertThat(table("mow").changelog()).isEqualTo(new Table.Changelog(true, Long.MAX_VALUE));
        assertThat(table("quiet").changelog()).isNull();
        assertThat(table("later").changelog()).isNull();
    }

    @Test
    void definitionsSurviveARestart() {
        server.execute("""
                CREATE TABLE t (k VARCHAR(4) COMMENT 'key', v INT DEFAULT 3) UNIQUE KEY(k) COMMENT 'kept'
                PARTITION BY LIST(k) (PARTITION p VALUES IN ('a', NULL), PARTITION others)
                DISTRIBUTED BY HASH(k) BUCKETS 2
                PROPERTIES ('compression' = 'zstd', 'replication_num' = '1', 'changelog.enable' = 'true')""");
        Table table = table("t");
        List<Partition> partitions = partitions("t");

        server.restart();

        assertThat(table("t")).isEqualTo(table);
        assertThat(table.properties()).isEqualTo(Map.of("compression", "zstd"));
        assertThat(partitions("t")).isEqualTo(partitions);
    }
}
