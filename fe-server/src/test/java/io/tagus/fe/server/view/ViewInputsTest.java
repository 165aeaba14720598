package io.tagus.fe.server.view;

import static io.tagus.fe.server.view.ViewServer.BEFORE_IMAGES;
import static io.tagus.fe.server.view.ViewServer.createView;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.server.SqlClient;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Several inputs, views as inputs, excluded ones, changes to them, and previews of a refresh. */
class ViewInputsTest extends ViewFixture {
    private static final String TOTALS = "SELECT g, SUM(v) AS total FROM t GROUP BY g";
    private static final String JOINED = "SELECT k, label FROM t JOIN labels USING (g)";

    @BeforeEach
    void createTables() {
        views.createUniqueTable();
        server.execute(
                "CREATE TABLE labels (g VARCHAR(8), label VARCHAR(8)) UNIQUE KEY(g) DISTRIBUTED BY HASH(g) BUCKETS 1 PROPERTIES ("
                        + BEFORE_IMAGES + ")",
                "INSERT INTO t VALUES (1, 'a', 10), (2, 'b', 20)",
                "INSERT INTO labels VALUES ('a', 'one'), ('b', 'two')");
    }

    @Test
    void anExcludedTableHasNoStreamUntilItIsIncludedAgain() {
        build("mv", "KEY(label) DISTRIBUTED BY HASH(label) BUCKETS 2", "", JOINED);
        assertThat(info("IvmBaseTableStreams"))
                .contains("internal." + database + ".t=", "internal." + database + ".labels=");

        server.execute(
                "ALTER MATERIALIZED VIEW mv SET ('excluded_trigger_tables'='labels')",
                "TRUNCATE TABLE labels",
                "INSERT INTO labels VALUES ('a', 'new')");
        assertThat(server.rows("SHOW STREAMS")).hasSize(1);
        assertThat(info("State, SyncWithBaseTables")).isEqualTo("NORMAL|1");
        server.execute("INSERT INTO t VALUES (3, 'a', 0)");
        assertThat(views.refresh("mv", "INCREMENTAL")).isEqualTo(INCREMENTAL);
        assertThat(server.rows("SELECT * FROM mv")).containsExactlyInAnyOrder("1|one", "2|two", "3|new");

        server.execute("ALTER MATERIALIZED VIEW mv SET ('excluded_trigger_tables'='')");
        assertThat(info("State")).isEqualTo("SCHEMA_CHANGE");
        assertRefresh("mv", REBUILT, JOINED);
        assertThat(server.rows("SHOW STREAMS")).hasSize(2);
    }

    @Test
    void anExcludedTableNeedsNoChangelogAndCannotBeIncludedWithoutOne() {
        server.execute(
                "CREATE TABLE plain (g VARCHAR(8)) DUPLICATE KEY(g) DISTRIBUTED BY RANDOM BUCKETS 1 PROPERTIES ('replication_num'='1')");
        build("mv", "", ", 'excluded_trigger_tables'='" + database + ".plain'", "SELECT k FROM t JOIN plain USING (g)");

        assertThat(error("ALTER MATERIALIZED VIEW mv SET ('excluded_trigger_tables'='')"))
                .contains("changelog is not enabled for table");
    }

    @Test
    void aChangedExcludedTableCanMakeACountNegative() {
        String query = "SELECT label, COUNT(*) AS n FROM t JOIN labels USING (g) GROUP BY label";
        build("mv", "", ", 'excluded_trigger_tables'='labels'", query);

        server.execute("INSERT INTO labels VALUES ('a', 'new')", "DELETE FROM t WHERE k = 1");

        assertThat(error("REFRESH MATERIALIZED VIEW mv INCREMENTAL SYNC"))
                .contains(
                        "IVM incremental refresh failed for mv=mv, reason=NEGATIVE_AGGREGATE_COUNT",
                        "negative group count");
        assertThat(views.refresh("mv", "INCREMENTAL FALLBACK")).isEqualTo("SUCCESS|COMPLETE|NEGATIVE_AGGREGATE_COUNT");
        assertThat(server.rows("SELECT * FROM mv")).containsExactly("two|1");
    }

    @Test
    void aViewFollowsAView() {
        String upper = "SELECT COUNT(*) AS n, SUM(total) AS total FROM low";
        build("low", "", ", 'changelog.enable'='true'", TOTALS);
        build("mv", "", "", upper);

        server.execute("DELETE FROM t WHERE k = 1", "INSERT INTO t VALUES (3, 'b', 1)");
        assertRefresh("low", INCREMENTAL, TOTALS);
        assertRefresh("mv", INCREMENTAL, upper);

        views.refresh("low", "COMPLETE");
        assertRefresh("mv", REBUILT, upper);

        server.execute("DROP TABLE t");
        assertThat(error(createView("t", "AUTO", "SELECT n FROM mv"))).contains("would read itself");
    }

    @Test
    void anAddedColumnChangesNothingAndADroppedOneForcesARebuild() {
        String columns = "SELECT k, g, v FROM t";
        build("mv", "", "", "SELECT * FROM t");

        server.execute("ALTER TABLE t ADD COLUMN note INT", "INSERT INTO t VALUES (1, 'c', 1, 1)");
        assertRefresh("mv", INCREMENTAL, columns);

        server.execute("ALTER TABLE t DROP COLUMN note");
        assertThat(info("State")).isEqualTo("SCHEMA_CHANGE");
        assertRefresh("mv", REBUILT, columns);

        server.execute("ALTER TABLE t DROP COLUMN v");
        assertThat(error("REFRESH MATERIALIZED VIEW mv COMPLETE SYNC")).contains("mismatch");
    }

    @Test
    void anAddedKeyDoesNotWidenAStar() {
        server.execute(
                "CREATE TABLE log (k INT, v INT) DUPLICATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES ("
                        + ViewServer.CHANGELOG + ")",
                "INSERT INTO log VALUES (1, 1)");
        build("mv", "", "", "SELECT * FROM log");
        build("keyed", "", "", "SELECT * FROM t");

        server.execute(
                "ALTER TABLE log ADD COLUMN day INT KEY AFTER k",
                "INSERT INTO log VALUES (2, 3, 4)",
                "ALTER TABLE t ADD COLUMN day INT KEY AFTER k",
                "INSERT INTO t VALUES (1, 2, 'c', 3)");

        assertRefresh("mv", INCREMENTAL, "SELECT k, v FROM log");
        assertThat(views.refresh("keyed", "AUTO")).isEqualTo("SUCCESS|COMPLETE|PLAN_SIGNATURE_MISMATCH");
        server.execute("DELETE FROM t WHERE day = 2");
        assertRefresh("keyed", INCREMENTAL, "SELECT k, g, v FROM t");
    }

    @Test
    void aBadRowStopsRefreshesOnlyUntilItIsCorrected() {
        String query = "SELECT k, v * 4611686018427387904 AS big FROM t WHERE k > 100";
        build("mv", "", "", query);

        server.execute("INSERT INTO t VALUES (101, 'a', 3)");
        assertThat(error("REFRESH MATERIALIZED VIEW mv INCREMENTAL SYNC")).contains("out of range");

        server.execute("UPDATE t SET v = 1 WHERE k = 101");
        assertRefresh("mv", INCREMENTAL, query);
    }

    @Test
    void anAppendedViewTakesADeltaOfAnySize() {
        server.execute(
                "CREATE TABLE log (k INT) DUPLICATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES ("
                        + ViewServer.CHANGELOG + ")",
                "INSERT INTO log VALUES (1)");
        String query = String.join(
                " UNION ALL ",
                Collections.nCopies(24, "SELECT a.k FROM log a JOIN log b ON a.k = b.k JOIN log c ON b.k = c.k"));
        build("mv", "", "", query);

        server.execute("INSERT INTO log VALUES (2)");

        assertRefresh("mv", INCREMENTAL, query);
    }

    @Test
    void aRenamedInputFailsRefreshesUntilItsNameIsBack() {
        build("mv", "", "", TOTALS);

        server.execute("ALTER TABLE t RENAME u");
        assertThat(info("State")).isEqualTo("SCHEMA_CHANGE");
        assertThat(error("REFRESH MATERIALIZED VIEW mv AUTO SYNC")).contains("does not exist");

        server.execute("ALTER TABLE u RENAME t");
        assertRefresh("mv", REBUILT, TOTALS);
        assertThat(info("State")).isEqualTo("NORMAL");
    }

    @Test
    void aReplacementWithAnotherKeyGivesTheViewNewHiddenColumns() {
        String query = "SELECT g, v FROM t";
        build("mv", "", "", query);

        server.execute(
                "CREATE TABLE u (k BIGINT, g VARCHAR(8), v INT) UNIQUE KEY(k, g) DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES ("
                        + BEFORE_IMAGES + ")",
                "INSERT INTO u VALUES (1, 'x', 1), (1, 'y', 2)",
                "ALTER TABLE t REPLACE WITH TABLE u");

        assertThat(info("State")).isEqualTo("SCHEMA_CHANGE");
        assertRefresh("mv", REBUILT, query);
        server.execute("DELETE FROM t WHERE g = 'x'");
        assertRefresh("mv", INCREMENTAL, query);
    }

    @Test
    void aPreviewShowsTheDeltaAndChangesNothing() {
        build("mv", "", "", "SELECT k, v FROM t");
        server.execute("DELETE FROM t WHERE k = 1", "INSERT INTO t VALUES (3, 'c', 30)", "USE information_schema");
        String refresh = "REFRESH MATERIALIZED VIEW " + database + ".mv ";
        CatalogState before = views.state();

        List<String> rows = server.rows(refresh + "INCREMENTAL WITH DRY RUN");

        assertThat(rows)
                .satisfiesExactly(
                        gone -> assertThat(gone).startsWith("1|").endsWith("|1"),
                        added -> assertThat(added).contains("3|30|").endsWith("|0"));
        assertThat(server.rows(refresh + "INCREMENTAL WITH DRY RUN LIMIT 1 OFFSET 1"))
                .containsExactly(rows.get(1));
        assertThat(server.rows("EXPLAIN " + refresh + "INCREMENTAL"))
                .anyMatch(line -> line.contains("on table t: 1 of 1"));
        assertThat(server.rows("EXPLAIN " + refresh + "COMPLETE").get(0)).startsWith("REFRESH COMPLETE");
        assertThat(views.state()).isSameAs(before);

        server.execute("USE " + database);
        assertRefresh("mv", INCREMENTAL, "SELECT k, v FROM t");
        assertThat(server.rows(refresh + "INCREMENTAL WITH DRY RUN")).isEmpty();
        assertThat(server.rows("EXPLAIN " + refresh + "INCREMENTAL")).noneMatch(line -> line.contains("on table t"));
        assertThat(server.rows("EXPLAIN " + refresh + "INCREMENTAL WITH ALL STREAMS"))
                .anyMatch(line -> line.contains("on table t: 0 of 1"));
    }

    @Test
    void aPreviewNeedsTheRightToReadTheInputs() {
        String user = "reader_" + database;
        build("mv", "", "", TOTALS);
        server.execute("CREATE USER " + user, "GRANT SELECT_PRIV ON " + database + ".mv TO " + user);
        String view = database + ".mv";
        try (SqlClient client = server.client(user, "")) {
            for (String sql : List.of(
                    "PAUSE MATERIALIZED VIEW JOB ON %s",
                    "CANCEL MATERIALIZED VIEW TASK 1 ON %s", "ALTER MATERIALIZED VIEW %s REFRESH ON COMMIT")) {
                assertThat(client.error(sql.formatted(view)).getMessage()).contains("denied");
            }
            server.execute("GRANT ALTER_PRIV ON " + view + " TO " + user);

            assertThat(client.error("REFRESH MATERIALIZED VIEW " + view + " INCREMENTAL WITH DRY RUN")
                            .getMessage())
                    .contains("denied");
            assertThat(client.rows("SELECT MvName FROM jobs('type'='mv')")).containsExactly("mv");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            REFRESH COMPLETE                               ; is fixed
            REFRESH ON SCHEDULE EVERY 1 MONTH              ; time unit can not be MONTH
            REFRESH ON SCHEDULE EVERY 0 DAY                ; above 0
            REFRESH ON SCHEDULE EVERY 1 DAY STARTS 'soon'  ; soon
            SET ('ivm_use_full_keys'='true')               ; cannot be altered
            SET ('ivm_partition_window_limit'='t')         ; Name each table once
            SET ('ivm_partition_window_limit'='labels:1')  ; does not read
            SET ('partition_sync_limit'='1')               ; PARTITION BY
            SET ('workload_group'='big')                   ; does not exist
            SET ('colour'='red')                           ; Unknown properties
            """)
    void badAlterationsAreRefused(String clause, String why) {
        server.execute(createView("mv", "INCREMENTAL", TOTALS));

        assertThat(error("ALTER MATERIALIZED VIEW mv " + clause)).contains(why);
    }

    private void build(String name, String clauses, String properties, String query) {
        server.execute(
                "CREATE MATERIALIZED VIEW %s BUILD DEFERRED REFRESH INCREMENTAL %s PROPERTIES ('replication_num'='1'%s) AS %s"
                        .formatted(name, clauses, properties, query));
        assertRefresh(name, REBUILT, query);
    }

    private void assertRefresh(String name, String outcome, String query) {
        assertThat(views.refresh(name, "INCREMENTAL")).isEqualTo(outcome);
        assertThat(server.rows("SELECT * FROM " + name)).containsExactlyInAnyOrderElementsOf(server.rows(query));
    }

    private String info(String columns) {
        return server.rows("SELECT %s FROM mv_infos('database'='%s') WHERE Name = 'mv'".formatted(columns, database))
                .get(0);
    }

    private String error(String sql) {
        return String.valueOf(server.error(sql).getMessage());
    }
}
