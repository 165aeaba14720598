package io.tagus.fe.server.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.snapshot.SnapshotSql;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Partitions that nobody adds by hand: automatic ones, which writes make, and dynamic ones, which time does. */
class GrowingPartitionsTest {
    private static final String DAYS =
            "(day DATE NOT NULL, v INT) PARTITION BY RANGE(day) () DISTRIBUTED BY HASH(v) BUCKETS 1 "
                    + "PROPERTIES ('dynamic_partition.prefix' = 'p', 'dynamic_partition.end' = '1', ";

    private final AtomicLong daysPassed = new AtomicLong();
    private TestServer server;

    @BeforeEach
    void start(@TempDir Path folder) {
        InstantSource time = () -> Instant.parse("2031-05-14T23:30:00Z").plus(Duration.ofDays(daysPassed.get()));
        server = TestServer.builder(folder)
                .backends("default=1,east=1")
                .clock(time.withZone(ZoneOffset.UTC))
                .manualJobs()
                .start();
        server.execute("CREATE DATABASE d", "USE d");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void eachListedValueGetsAPartitionWhateverItHolds() {
        server.execute(
                "CREATE TABLE t (city VARCHAR(200), v INT) AUTO PARTITION BY LIST (city) () DISTRIBUTED BY HASH(v) BUCKETS 1");
        String rows =
                "('a', 1), ('A', 2), (NULL, 3), ('', 4), ('it''s é', 5), (REPEAT('x', 99), 6), (REPEAT('x', 100), 7)";
        server.execute("INSERT INTO t VALUES " + rows, "INSERT INTO t VALUES " + rows);
        assertThat(partitions("t")).hasSize(7).contains("pX", "p0", "pA1").allMatch(name -> name.length() <= 50);
        assertThat(server.column("SHOW PARTITIONS FROM t", "RowCount")).containsOnly("2");
        assertThat(server.value("SELECT SUM(v) FROM t WHERE city = 'a'")).isEqualTo("2");
    }

    @Test
    void rangesReachBothEndsOfTheCalendar() {
        server.execute(
                "CREATE TABLE t (day DATE NOT NULL) AUTO PARTITION BY RANGE (date_trunc(day, 'year')) () DISTRIBUTED BY HASH(day) BUCKETS 1",
                "INSERT INTO t VALUES ('0000-03-01'), ('2031-12-31'), ('9999-12-31')",
                "INSERT INTO t SELECT * FROM t");
        assertThat(partitions("t")).containsExactly("p00000101000000", "p20310101000000", "p99990101000000");
        assertThat(server.column("SHOW PARTITIONS FROM t", "RowCount")).containsOnly("2");
    }

    @Test
    void writersThatNeedTheSamePartitionShareIt() {
        server.execute("CREATE TABLE t (k INT) AUTO PARTITION BY LIST (k) () DISTRIBUTED BY HASH(k) BUCKETS 1");
        server.concurrently(4, (client, i) -> client.execute("INSERT INTO d.t VALUES (1), (2), (" + (10 + i) + ")"));
        assertThat(partitions("t")).hasSize(6);
        assertThat(server.value("SELECT COUNT(*) FROM t")).isEqualTo("12");
    }

    @Test
    void overwritesAndNamedPartitionsMakeNoneUnlessAsked() {
        server.execute(
                "CREATE TABLE t (k INT, v INT) AUTO PARTITION BY LIST (k) () DISTRIBUTED BY HASH(k) BUCKETS 1",
                "INSERT INTO t VALUES (1, 1), (2, 2)");
        assertThat(server.error("INSERT INTO t PARTITION (p11) VALUES (3, 3)").getMessage())
                .contains("no partition");
        assertThat(server.error("INSERT OVERWRITE TABLE t PARTITION (*) VALUES (1, 0), (3, 0)")
                        .getMessage())
                .contains("no partition");
        try (SqlClient client = server.client("root", "")) {
            client.execute(
                    "SET enable_auto_create_when_overwrite = true",
                    "INSERT OVERWRITE TABLE d.t PARTITION (*) VALUES (1, 10), (3, 30)");
        }
        assertThat(server.rows("SELECT * FROM t ORDER BY k")).containsExactly("1|10", "2|2", "3|30");
    }

    @Test
    void tooManyPartitionsAreRefusedBeforeAnyIsMade() {
        server.execute("CREATE TABLE t (k INT) AUTO PARTITION BY LIST (k) ()");
        String rows =
                IntStream.rangeClosed(0, 2000).mapToObj(k -> "(" + k + ")").collect(Collectors.joining(","));
        assertThat(server.error("INSERT INTO t VALUES " + rows).getMessage()).contains("max_auto_partition_num");
        assertThat(partitions("t")).isEmpty();
    }

    @Test
    void dynamicPartitionsFollowTheClock() {
        server.execute(
                "CREATE TABLE t " + DAYS + "'dynamic_partition.time_unit' = 'DAY', 'dynamic_partition.start' = '-1', "
                        + "'dynamic_partition.create_history_partition' = 'true', 'dynamic_partition.buckets' = '2', "
                        + "'dynamic_partition.reserved_history_periods' = '[2031-05-01,2031-05-13]')",
                "INSERT INTO t VALUES ('2031-05-13', 1), ('2031-05-14', 2), ('2031-05-15', 3)");
        pass(2);
        assertThat(partitions("t")).containsExactly("p20310513", "p20310515", "p20310516", "p20310517");
        assertThat(server.rows("SELECT v FROM t ORDER BY v")).containsExactly("1", "3");
        assertThat(server.column("SHOW PARTITIONS FROM t", "Buckets")).containsOnly("2");

        server.execute("ALTER TABLE t SET ('dynamic_partition.enable' = 'false')");
        pass(30);
        assertThat(partitions("t")).hasSize(4);
        assertThat(server.column("SHOW DYNAMIC PARTITION TABLES", "Enable")).containsExactly("false");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DAY   | time_zone          | Asia/Tokyo | p20310515 | 2031-05-15
            WEEK  | start_day_of_week  | 4          | p2031_19  | 2031-05-08
            MONTH | start_day_of_month | 20         | p203104   | 2031-04-20
            YEAR  | enable             | true       | p2031     | 2031-01-01
            """)
    void periodsStartWhereTheScheduleSays(String unit, String key, String value, String name, String firstDay) {
        server.execute("CREATE TABLE t " + DAYS
                + "'dynamic_partition.time_unit' = '%s', 'dynamic_partition.%s' = '%s')".formatted(unit, key, value));
        assertThat(partitions("t")).hasSize(2).startsWith(name);
        assertThat(server.column("SHOW CREATE TABLE t", "Create Table").get(0))
                .contains("`" + name + "` VALUES [(\"" + firstDay);
    }

    @Test
    void aRoundThatCannotAddDropsNothingAndSaysWhy() {
        server.execute(
                "CREATE TABLE t " + DAYS + "'dynamic_partition.time_unit' = 'DAY', 'dynamic_partition.start' = '-1')",
                "ALTER TABLE t ADD PARTITION p20310520 VALUES [('2040-01-01'), ('2040-01-02'))");
        pass(5);
        assertThat(partitions("t")).contains("p20310514");
        assertThat(server.column("SHOW DYNAMIC PARTITION TABLES", "LastCreatePartitionMsg")
                        .get(0))
                .contains("Duplicate partition name 'p20310520'");
    }

    @Test
    void aRestoredTableKeepsItsOldPartitions() {
        server.execute(
                "CREATE TABLE t " + DAYS + "'dynamic_partition.time_unit' = 'DAY', 'dynamic_partition.start' = '-1')",
                "INSERT INTO t VALUES ('2031-05-14', 1)",
                "CREATE REPOSITORY days WITH LOCAL ON LOCATION 'days'");
        SnapshotSql snapshots = new SnapshotSql(server);
        snapshots.finish("BACKUP SNAPSHOT s TO days ON (t)");
        snapshots.finish("RESTORE SNAPSHOT s FROM days ON (t AS u) PROPERTIES ('replication_num' = '1')");
        pass(9);
        assertThat(server.rows("SELECT (SELECT COUNT(*) FROM t), (SELECT COUNT(*) FROM u)"))
                .containsExactly("0|1");
    }

    @Test
    void aScheduleIsCheckedWhenItIsSet() {
        server.execute(
                "CREATE USER west",
                "GRANT ALL ON d.* TO west",
                "SET PROPERTY FOR west 'resource_tags.location' = 'default'");
        try (SqlClient west = server.client("west", "")) {
            DdlFixture.assertRefused(
                    west,
                    "CREATE TABLE d.t " + DAYS + "'dynamic_partition.time_unit' = 'DAY', "
                            + "'dynamic_partition.replication_allocation' = 'tag.location.east: 1')",
                    "east");
        }
        DdlFixture.assertRefused(
                server, "CREATE TABLE t " + DAYS + "'dynamic_partition.time_unit' = 'HOUR')", "one DATETIME column");
        DdlFixture.assertRefused(
                server,
                "CREATE TABLE t " + DAYS + "'dynamic_partition.enable' = 'true')",
                "dynamic_partition.time_unit");
        DdlFixture.assertRefused(
                server, "CREATE TABLE t " + DAYS + "'dynamic_partition.unit' = 'DAY')", "Unknown properties");
        assertThat(server.rows("SHOW TABLES")).isEmpty();
    }

    private void pass(long days) {
        daysPassed.addAndGet(days);
        server.core().jobs().runNow("dynamic-partitions");
    }

    private List<String> partitions(String table) {
        return server.column("SHOW PARTITIONS FROM " + table + " ORDER BY PartitionName", "PartitionName");
    }
}
