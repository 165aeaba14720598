package io.tagus.fe.server.view;

import static io.tagus.fe.server.view.ViewServer.BEFORE_IMAGES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionedViewTest extends ViewFixture {
    private static final String DAILY =
            "SELECT day, shop, COUNT(*) AS n, SUM(v) AS total FROM sales GROUP BY day, shop";
    private static final String JOINED =
            "SELECT day, city, SUM(v) AS total FROM sales JOIN shops USING (shop) GROUP BY day, city";
    private static final String EARLY = "p_20270101_20270115";
    private static final String LATE = "p_20270115_20270201";
    private static final String FEBRUARY = "p_20270201_20270301";

    @BeforeEach
    void createTables() {
        server.execute(
                "CREATE TABLE sales (day DATE NOT NULL, id INT NOT NULL, shop INT, v INT) UNIQUE KEY(day, id) PARTITION BY RANGE(day) ("
                        + "PARTITION early VALUES [('2027-01-01'), ('2027-01-15')), PARTITION late VALUES [('2027-01-15'), ('2027-02-01')), "
                        + "PARTITION feb VALUES [('2027-02-01'), ('2027-03-01'))) DISTRIBUTED BY HASH(id) BUCKETS 1 PROPERTIES ("
                        + BEFORE_IMAGES + ")",
                "CREATE TABLE shops (shop INT NOT NULL, city VARCHAR(8)) UNIQUE KEY(shop) DISTRIBUTED BY HASH(shop) BUCKETS 1 PROPERTIES ("
                        + BEFORE_IMAGES + ")",
                "INSERT INTO sales VALUES ('2027-01-02', 1, 1, 10), ('2027-01-20', 2, 2, 20), ('2027-02-03', 3, 1, 30)",
                "INSERT INTO shops VALUES (1, 'porto'), (2, 'faro')");
    }

    @Test
    void onlyThePartitionsThatLostRowsAreRebuilt() {
        build("INCREMENTAL", "day", "", DAILY);
        assertThat(partitions()).containsExactlyInAnyOrder(EARLY, LATE, FEBRUARY);

        server.execute("TRUNCATE TABLE sales PARTITION (early)");
        assertThat(info()).isEqualTo("NORMAL|0");
        assertThat(refresh("INCREMENTAL", DAILY)).isEqualTo("PARTIAL|PARTITION_REBUILD|1|" + EARLY);

        server.execute(
                "INSERT OVERWRITE TABLE sales PARTITION (late) VALUES ('2027-01-21', 4, 1, 5)",
                "DELETE FROM sales WHERE id = 3");
        assertThat(refresh("INCREMENTAL", DAILY)).isEqualTo("PARTIAL|MIXED|1|" + LATE);
        assertThat(refresh("INCREMENTAL", DAILY)).isEqualTo("-|NONE|0|-");
        assertThat(info()).isEqualTo("NORMAL|1");
    }

    @Test
    void aFailedDeltaFallsBackToTheChangedPartitions() {
        build("INCREMENTAL", "day", "", DAILY);
        server.execute("TRUNCATE TABLE sales PARTITION (early)", "DELETE FROM sales WHERE id = 3");

        views.failNextWrite();
        assertThat(error("REFRESH MATERIALIZED VIEW mv INCREMENTAL SYNC"))
                .contains("reason=INCREMENTAL_EXECUTION_FAILED");
        assertThat(lastTask()).isEqualTo("PARTIAL|NONE|0|-");
        assertThat(server.rows("SELECT * FROM mv")).hasSize(3);

        views.failNextWrite();
        assertThat(refresh("AUTO", DAILY)).isEqualTo("PARTIAL|PARTITION_REBUILD|2|" + EARLY + "," + FEBRUARY);
        assertThat(views.lastTask("mv")).endsWith("INCREMENTAL_EXECUTION_FAILED");
        assertThat(refresh("INCREMENTAL", DAILY)).isEqualTo("-|NONE|0|-");
    }

    @Test
    void aViewCanFollowThePartitionsOfAView() {
        String query = "SELECT day, SUM(total) AS total FROM low GROUP BY day";
        server.execute(
                "CREATE MATERIALIZED VIEW low BUILD DEFERRED PARTITION BY (day) PROPERTIES ('replication_num'='1', 'changelog.enable'='true') AS "
                        + DAILY);
        views.refresh("low", "AUTO");
        build("INCREMENTAL", "day", "", query);

        server.execute("TRUNCATE TABLE sales PARTITION (early)", "DELETE FROM sales WHERE id = 3");
        views.refresh("low", "AUTO");

        assertThat(refresh("INCREMENTAL", query)).isEqualTo("PARTIAL|MIXED|1|" + EARLY);
    }

    @Test
    void aDefaultPartitionIsFollowed() {
        String query = "SELECT region, kind FROM visits";
        server.execute(
                "CREATE TABLE visits (region VARCHAR(8), kind INT) UNIQUE KEY(region) PARTITION BY LIST(region) ("
                        + "PARTITION a VALUES IN ('north'), PARTITION other) DISTRIBUTED BY HASH(region) BUCKETS 1 PROPERTIES ("
                        + BEFORE_IMAGES + ")",
                "INSERT INTO visits VALUES ('north', 1), ('south', 1)");
        build("INCREMENTAL", "region", "", query);

        server.execute(
                "TRUNCATE TABLE visits PARTITION (other)",
                "ALTER TABLE visits ADD PARTITION b VALUES IN ('south')",
                "INSERT INTO visits VALUES ('south', 2), ('east', 3)");

        refresh("INCREMENTAL", query);
        assertThat(partitions()).containsExactlyInAnyOrder("p_north", "p_south", "p_DEFAULT");
    }

    @Test
    void partitionsComeAndGoWithoutARebuild() {
        build("INCREMENTAL", "day", "", DAILY);

        server.execute(
                "ALTER TABLE sales DROP PARTITION early",
                "ALTER TABLE sales ADD PARTITION rest VALUES LESS THAN MAXVALUE",
                "INSERT INTO sales VALUES ('2030-01-01', 4, 1, 1)");

        assertThat(refresh("INCREMENTAL", DAILY)).isEqualTo("-|INCREMENTAL|0|-");
        assertThat(partitions()).containsExactlyInAnyOrder(LATE, FEBRUARY, "p_20270301_MAXVALUE");
        assertThat(String.join("\n", server.rows("EXPLAIN SELECT * FROM mv WHERE day = '2027-02-03'")))
                .contains("partitions=1/3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            date_trunc(day, 'month') ; SELECT day, id, v FROM sales
            m                        ; SELECT date_trunc(day, 'month') AS m, SUM(v) AS total FROM sales GROUP BY 1
            """)
    void aMonthIsRebuiltWhenOneOfItsSourcesGoes(String by, String query) {
        build("INCREMENTAL", by, "", query);
        assertThat(partitions()).containsExactlyInAnyOrder("p_20270101_20270201", FEBRUARY);

        server.execute("ALTER TABLE sales DROP PARTITION late");

        assertThat(refresh("INCREMENTAL", query)).isEqualTo("PARTIAL|PARTITION_REBUILD|1|p_20270101_20270201");
    }

    @Test
    void anOrdinaryViewRebuildsWhatHasChanged() {
        build("PARTITIONS", "day", ", 'refresh_partition_num'='2'", JOINED);
        assertThat(refresh("AUTO", JOINED)).isEqualTo("NOT_REFRESH|NONE|0|-");

        server.execute("UPDATE sales SET v = 0 WHERE id = 2");
        assertThat(refresh("AUTO", JOINED)).isEqualTo("PARTIAL|PARTITION_REBUILD|0|" + LATE);

        server.execute(
                "UPDATE shops SET city = 'braga' WHERE shop = 1",
                "REFRESH MATERIALIZED VIEW mv PARTITIONS (" + EARLY + ") SYNC");
        assertThat(server.rows("SELECT city FROM mv ORDER BY day")).containsExactly("braga", "faro", "porto");
        assertThat(info()).isEqualTo("NORMAL|0");
        assertThat(refresh("PARTITIONS", JOINED)).isEqualTo("PARTIAL|PARTITION_REBUILD|0|" + LATE + "," + FEBRUARY);
        assertThat(info()).isEqualTo("NORMAL|1");
    }

    @Test
    void anIncrementalViewTakesPartitionsButNoNames() {
        build("INCREMENTAL", "day", "", DAILY);
        server.execute("UPDATE sales SET v = 0 WHERE id = 2");

        assertThat(error("REFRESH MATERIALIZED VIEW mv PARTITIONS (" + LATE + ")"))
                .contains("cannot be named");
        assertThat(refresh("PARTITIONS", DAILY)).isEqualTo("PARTIAL|PARTITION_REBUILD|0|" + LATE);
        assertThat(refresh("INCREMENTAL", DAILY)).isEqualTo("-|NONE|0|-");

        server.execute("ALTER TABLE sales ADD COLUMN note INT", "ALTER TABLE sales DROP COLUMN note");
        assertThat(error("REFRESH MATERIALIZED VIEW mv PARTITIONS SYNC"))
                .contains("The refresh baseline of MV", "was invalidated");
        assertThat(refresh("PARTITIONS FALLBACK", DAILY)).startsWith("COMPLETE|COMPLETE");
    }

    @Test
    void listsThatShareAValueMakeOnePartition() {
        String query = "SELECT region, COUNT(*) AS n FROM visits GROUP BY region";
        server.execute(
                "CREATE TABLE visits (region VARCHAR(8), kind INT) DUPLICATE KEY(region) PARTITION BY LIST(region, kind) ("
                        + "PARTITION a VALUES IN (('north', '1')), PARTITION b VALUES IN (('south', '1'), (NULL, '1'))) "
                        + "DISTRIBUTED BY RANDOM BUCKETS 1 PROPERTIES (" + ViewServer.CHANGELOG + ")",
                "INSERT INTO visits VALUES ('north', 1), ('south', 1), (NULL, 1)");
        build("INCREMENTAL", "region", "", query);

        server.execute(
                "ALTER TABLE visits ADD PARTITION c VALUES IN (('north', '2'), ('east', '2'))",
                "INSERT INTO visits VALUES ('north', 2), (NULL, 1)");

        assertThat(refresh("INCREMENTAL", query)).isEqualTo("PARTIAL|MIXED|1|p_east_north");
        assertThat(partitions()).containsExactlyInAnyOrder("p_east_north", "p_NULL_south");
    }

    @Test
    void aSyncLimitFollowsTheClock() {
        // The clock stands in the middle of 15 January.
        String recent = "SELECT * FROM (" + DAILY + ") x WHERE day >= '2027-01-15'";
        create("INCREMENTAL", "day", ", 'partition_sync_limit'='1'", DAILY);
        refresh("INCREMENTAL", recent);
        server.execute("INSERT INTO sales VALUES ('2027-01-03', 4, 1, 1), ('2027-01-16', 5, 1, 1)");
        assertThat(refresh("INCREMENTAL", recent)).isEqualTo("-|INCREMENTAL|0|-");

        server.execute("ALTER MATERIALIZED VIEW mv SET ('partition_sync_time_unit'='MONTH')");
        assertThat(info()).isEqualTo("SCHEMA_CHANGE|0");
        assertThat(refresh("INCREMENTAL", DAILY)).startsWith("COMPLETE|COMPLETE|3");

        views.pass(20 * 86_400);
        refresh("INCREMENTAL", recent + " AND day >= '2027-02-01'");
        assertThat(partitions()).containsExactly(FEBRUARY);
    }

    @Test
    void aPartitionThatComesBackIntoItsWindowIsNotCountedTwice() {
        build("INCREMENTAL", "day", ", 'ivm_partition_window_limit'='sales:1'", JOINED);
        server.execute("INSERT INTO sales VALUES ('2027-01-20', 4, 3, 5)", "INSERT INTO shops VALUES (3, 'braga')");
        views.refresh("mv", "INCREMENTAL");

        server.execute("ALTER TABLE sales DROP PARTITION feb");

        assertThat(info()).isEqualTo("SCHEMA_CHANGE|0");
        assertThat(refresh("INCREMENTAL", JOINED)).startsWith("COMPLETE|COMPLETE");
    }

    @Test
    void aWindowLeavesOlderChangesPending() {
        build("INCREMENTAL", "day", ", 'ivm_partition_window_limit'='sales:1'", DAILY);
        server.execute("UPDATE sales SET v = v + 1 WHERE id > 0");

        views.refresh("mv", "INCREMENTAL");
        assertThat(server.rows("SELECT total FROM mv ORDER BY day")).containsExactly("10", "20", "31");
        assertThat(info()).isEqualTo("NORMAL|0");

        server.execute("ALTER MATERIALIZED VIEW mv SET ('ivm_partition_window_limit'='')");
        assertThat(refresh("INCREMENTAL", DAILY)).startsWith("COMPLETE|COMPLETE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            shop                    ; SELECT shop FROM sales                                   ; not partitioned by 'shop'
            d                       ; SELECT MAX(day) AS d FROM sales                          ; not a key of every group
            day                     ; SELECT day FROM sales GROUP BY ROLLUP(day)               ; not a key of every group
            day                     ; SELECT day FROM shops LEFT JOIN sales USING (shop)       ; padded with NULL
            day                     ; SELECT day, RANK() OVER (ORDER BY v) AS r FROM sales     ; window function
            day                     ; SELECT day FROM sales ORDER BY v LIMIT 1                 ; LIMIT
            d                       ; SELECT day + INTERVAL 1 DAY AS d FROM sales              ; computed
            nope                    ; SELECT day FROM sales                                    ; Unknown column 'nope'
            date_trunc(day, 'aeon') ; SELECT day FROM sales                                    ; Incorrect unit
            """)
    void aColumnThatMixesPartitionsIsRefused(String by, String query, String why) {
        assertThat(error("CREATE MATERIALIZED VIEW mv PARTITION BY (" + by + ") AS " + query))
                .contains(why);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT day, id, city FROM sales LEFT JOIN shops USING (shop)",
                "SELECT day, MAX(v) AS top FROM sales WHERE shop IN (SELECT shop FROM shops WHERE city = 'porto') GROUP BY day",
                "SELECT day, RANK() OVER (PARTITION BY day ORDER BY v) AS place FROM sales",
                "SELECT day, v FROM sales UNION SELECT day, shop FROM sales",
                "SELECT day, id FROM sales WHERE v > (SELECT AVG(v) FROM sales)",
            })
    void otherShapesTakeAPartialRebuildAndADeltaTogether(String query) {
        build("INCREMENTAL", "day", "", query);

        server.execute(
                "INSERT OVERWRITE TABLE sales PARTITION (early) VALUES ('2027-01-04', 5, 2, 90)",
                "INSERT INTO sales VALUES ('2027-02-03', 6, 2, 1)",
                "DELETE FROM sales WHERE id = 2",
                "INSERT INTO shops VALUES (2, 'porto')");

        // The last query reads all of the table for each row, so no partition can be rebuilt alone.
        assertThat(refresh("INCREMENTAL", query))
                .startsWith(query.contains("AVG") ? "COMPLETE|COMPLETE" : "PARTIAL|MIXED|1");
        server.execute("UPDATE sales SET v = 100 - v WHERE id > 0", "DELETE FROM shops WHERE shop = 1");
        assertThat(refresh("INCREMENTAL", query)).isEqualTo("-|INCREMENTAL|0|-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INCREMENTAL", "PARTITIONS"})
    void aJoinStaysRightThroughChangesToRowsAndPartitions(String method) {
        build(method, "date_trunc(day, 'month')", "", JOINED);
        List<String> changes = List.of(
                "TRUNCATE TABLE sales PARTITION (late)",
                "TRUNCATE TABLE sales PARTITION (feb)",
                "ALTER TABLE sales DROP PARTITION feb, ADD PARTITION feb VALUES [('2027-02-01'), ('2027-03-01'))",
                "UPDATE shops SET city = IF(city = 'faro', 'porto', 'faro') WHERE shop = 1",
                "DELETE FROM sales WHERE id = 1");
        Random random = new Random(7);
        for (int round = 0; round < 6; round++) {
            server.execute(
                    changes.get(random.nextInt(changes.size())),
                    changes.get(random.nextInt(changes.size())),
                    "INSERT INTO sales VALUES ('2027-0%s-%s', %s, %s, %s)"
                            .formatted(
                                    1 + random.nextInt(2),
                                    10 + random.nextInt(10),
                                    random.nextInt(3),
                                    1 + random.nextInt(2),
                                    round));

            String done = refresh(method, JOINED);
            assertThat(method + " " + done).doesNotStartWith("INCREMENTAL COMPLETE");
        }
    }

    private void create(String method, String by, String properties, String query) {
        server.execute(
                "CREATE MATERIALIZED VIEW mv BUILD DEFERRED REFRESH %s PARTITION BY (%s) DISTRIBUTED BY RANDOM BUCKETS 1 PROPERTIES ('replication_num'='1'%s) AS %s"
                        .formatted(method, by, properties, query));
    }

    private void build(String method, String by, String properties, String query) {
        create(method, by, properties, query);
        assertThat(refresh(method, query)).startsWith("COMPLETE|COMPLETE");
    }

    /** Checks that the view then equals a query, and tells what the task did. */
    private String refresh(String method, String query) {
        views.refresh("mv", method);
        assertThat(server.rows("SELECT * FROM mv")).containsExactlyInAnyOrderElementsOf(server.rows(query));
        return lastTask();
    }

    private String lastTask() {
        return server.rows(
                        "SELECT RefreshMode, IvmRefreshMethod, IvmRebuiltPartitions, CompletedPartitions FROM tasks('type'='mv') "
                                + "WHERE MvDatabaseName = '" + database + "' ORDER BY TaskId DESC")
                .get(0)
                .replace("\\N", "-")
                .replaceAll("[\\[\\]\"]", "");
    }

    private List<String> partitions() {
        return server.query("SHOW PARTITIONS FROM mv").stream()
                .map(row -> row.get(1))
                .toList();
    }

    private String info() {
        return server.rows("SELECT State, SyncWithBaseTables FROM mv_infos('database'='" + database + "')")
                .get(0);
    }

    private String error(String sql) {
        return String.valueOf(server.error(sql).getMessage());
    }
}
