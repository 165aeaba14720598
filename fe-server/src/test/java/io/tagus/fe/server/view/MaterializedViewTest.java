package io.tagus.fe.server.view;

import static io.tagus.fe.server.view.ViewServer.PATIENCE;
import static io.tagus.fe.server.view.ViewServer.createView;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.stream.RefreshTasks;
import io.tagus.fe.server.SqlClient;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MaterializedViewTest extends ViewFixture {
    private static final String TOTALS = "SELECT g, COUNT(*) AS n, SUM(v) AS total FROM t GROUP BY g";

    @Override
    String backends() {
        return "default=1,batch=1";
    }

    @BeforeEach
    void createTable() {
        views.createPartitionedTable();
        server.execute("INSERT INTO t VALUES (1, 'a', 10), (11, 'b', 20)");
    }

    @Test
    void buildImmediateQueuesTheFirstRefresh() {
        server.execute("CREATE MATERIALIZED VIEW mv PROPERTIES ('replication_num'='1') AS " + TOTALS);

        await().atMost(PATIENCE).until(() -> views.lastTask("mv"), REBUILT::equals);
        assertThat(server.rows("SELECT * FROM mv")).containsExactlyInAnyOrder("a|1|10", "b|1|20");
        assertThat(info()).isEqualTo("NORMAL|SUCCESS|1");
        server.execute("DELETE FROM t WHERE k = 1");
        assertThat(info()).isEqualTo("NORMAL|SUCCESS|0");
    }

    @Test
    void queuedRefreshesApplyEachChangeOnce() {
        build(TOTALS);
        for (int k = 2; k < 8; k++) {
            server.execute("INSERT INTO t VALUES (" + k + ", 'a', 1)", "REFRESH MATERIALIZED VIEW mv INCREMENTAL");
        }
        views.refresh("mv", "INCREMENTAL");

        assertThat(server.rows("SELECT * FROM mv")).containsExactlyInAnyOrder("a|7|16", "b|1|20");
        assertThat(server.rows("SELECT Status FROM tasks('type'='mv') WHERE MvDatabaseName = '" + database + "'"))
                .hasSize(8)
                .containsOnly("SUCCESS");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TRUNCATE TABLE t",
                "TRUNCATE TABLE t PARTITION (low)",
                "ALTER TABLE t DROP PARTITION high",
            })
    void lostRowsForceARebuild(String loss) {
        build(TOTALS);

        server.execute(loss, "INSERT INTO t VALUES (2, 'c', 5)");

        assertThat(info()).isEqualTo("SCHEMA_CHANGE|SUCCESS|0");
        assertThat(views.refresh("mv", "INCREMENTAL")).isEqualTo(REBUILT);
        assertEqualsQuery(TOTALS);
        assertThat(info()).isEqualTo("NORMAL|SUCCESS|1");
    }

    @Test
    void aNewPartitionStaysIncrementalHoweverLongItsRowsWait() {
        build(TOTALS);
        server.execute("ALTER TABLE t ADD PARTITION top VALUES LESS THAN ('30')", "INSERT INTO t VALUES (21, 'a', 1)");
        views.pass(ViewServer.TTL_SECONDS * 2);

        assertThat(views.refresh("mv", "INCREMENTAL")).isEqualTo(INCREMENTAL);
        assertEqualsQuery(TOTALS);
    }

    @Test
    void aRecreatedInputIsFollowedIfItFitsAndRefusedIfNot() {
        build(TOTALS);
        server.execute("DROP TABLE t");
        assertThat(server.error("REFRESH MATERIALIZED VIEW mv AUTO SYNC").getMessage())
                .contains("does not exist");
        assertThat(info()).isEqualTo("SCHEMA_CHANGE|FAIL|0");

        views.createUniqueTable();
        assertThat(views.refresh("mv", "INCREMENTAL")).isEqualTo(REBUILT);
        server.execute("INSERT INTO t VALUES (5, 'z', 1)");
        assertThat(views.refresh("mv", "INCREMENTAL")).isEqualTo(INCREMENTAL);
        assertThat(server.rows("SELECT * FROM mv")).containsExactly("z|1|1");
        assertThat(server.rows("SHOW STREAMS")).hasSize(1);

        server.execute(
                "DROP TABLE t",
                "CREATE TABLE t (k INT, g DATE, v INT) DUPLICATE KEY(k) DISTRIBUTED BY RANDOM BUCKETS 1 PROPERTIES ("
                        + ViewServer.CHANGELOG + ")");
        assertThat(server.error("REFRESH MATERIALIZED VIEW mv COMPLETE SYNC").getMessage())
                .contains("IVM layout signature mismatch");
    }

    @Test
    void aRedefinedPlainViewForcesARebuild() {
        server.execute("CREATE VIEW picked AS SELECT k, v FROM t WHERE v > 15");
        build("SELECT SUM(v) AS total FROM picked");

        server.execute("ALTER VIEW picked AS SELECT k, v FROM t WHERE v < 15");

        assertThat(views.refresh("mv", "INCREMENTAL")).isEqualTo(REBUILT);
        assertThat(server.rows("SELECT * FROM mv")).containsExactly("10");
    }

    @Test
    void aDroppedStreamIsMadeAgainByARebuild() {
        build(TOTALS);
        String stream = server.value("SHOW STREAMS");
        assertThat(server.error("INSERT INTO t SELECT * FROM " + stream).getMessage())
                .contains("IVM internal table stream cannot be used in INSERT INTO");

        server.execute("DROP STREAM " + stream);

        assertThat(server.error("REFRESH MATERIALIZED VIEW mv INCREMENTAL SYNC").getMessage())
                .contains("STREAM_UNSUPPORTED");
        assertThat(views.refresh("mv", "AUTO")).isEqualTo("SUCCESS|COMPLETE|STREAM_UNSUPPORTED");
        assertThat(server.rows("SHOW STREAMS")).containsExactly(stream);
        server.execute("DROP MATERIALIZED VIEW mv");
        assertThat(server.rows("SHOW STREAMS")).isEmpty();
    }

    @Test
    void aFloatingPointSumForgetsALargeValue() {
        String query = "SELECT g, SUM(POW(10, v)) AS total FROM t GROUP BY g";
        server.execute("INSERT INTO t VALUES (2, 'b', 0)");
        build(query);

        server.execute("DELETE FROM t WHERE v >= 10");

        assertThat(views.refresh("mv", "INCREMENTAL")).isEqualTo(INCREMENTAL);
        assertThat(server.rows("SELECT g, total = 1 FROM mv")).containsExactly("b|1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
                    SELECT k FROM t WHERE NOW() IS NOT NULL             ; NOW
                    SELECT k FROM t WHERE RAND() < 2                    ; RAND
                    SELECT k FROM t WHERE __DORIS_COMMIT_TSO_COL__ > 0  ; hidden column
                    """)
    void whatNoDeltaCanFollowIsRefusedOrRebuilt(String query, String refusal) {
        assertThat(server.error(createView("mv", "INCREMENTAL", query)).getMessage())
                .contains(refusal);

        server.execute(createView("mv", "AUTO", query));

        assertThat(views.refresh("mv", "AUTO")).isEqualTo(REBUILT);
        assertEqualsQuery(query);
        assertThat(server.error("REFRESH MATERIALIZED VIEW mv INCREMENTAL").getMessage())
                .contains("without INCREMENTAL capability");
    }

    @Test
    void badStatementsAreRefusedByName() {
        build(TOTALS);
        server.execute("CREATE STREAM s ON TABLE t");

        assertThat(server.error(createView("x", "INCREMENTAL", "SELECT g FROM mv"))
                        .getMessage())
                .contains("changelog is not enabled for table");
        assertThat(server.error(createView("x", "AUTO", "SELECT k FROM s")).getMessage())
                .contains("over a stream");
        assertThat(server.error(createView("x", "AUTO", "SELECT k, v AS K FROM t"))
                        .getMessage())
                .contains("Duplicate column");
        assertThat(server.error(createView("x", "AUTO", "SELECT k AS __DORIS_K FROM t"))
                        .getMessage())
                .contains("can't start with '__DORIS_'");
        assertThat(server.error("CREATE MATERIALIZED VIEW x PROPERTIES ('grace_period'='5') AS " + TOTALS)
                        .getMessage())
                .contains("grace_period is not supported");
        assertThat(server.error("DROP MATERIALIZED VIEW t").getMessage()).contains("not a materialized view");
        for (String write : List.of(
                "INSERT INTO mv VALUES ('x', 1, 1)",
                "DELETE FROM mv WHERE n = 1",
                "TRUNCATE TABLE mv",
                "DROP TABLE mv")) {
            assertThat(server.error(write).getMessage()).as(write).contains("materialized view");
        }
    }

    @Test
    void showCreateRunsAgain() {
        server.execute("CREATE MATERIALIZED VIEW mv (`a b` COMMENT 'first', c) BUILD DEFERRED REFRESH COMPLETE "
                + "KEY(`a b`) COMMENT 'all' DISTRIBUTED BY HASH(c) BUCKETS 3 "
                + "PROPERTIES ('replication_num'='1', 'ivm_minmax_top_k'='2') AS SELECT k, g FROM t");
        String text = server.query("SHOW CREATE MATERIALIZED VIEW mv").get(0).get(1);

        server.execute("DROP MATERIALIZED VIEW mv", text);

        assertThat(text).contains("'first'", "DUPLICATE KEY(`a b`)", "HASH(`c`) BUCKETS 3", "ivm_minmax_top_k");
        assertThat(server.query("SHOW CREATE MATERIALIZED VIEW mv").get(0).get(1))
                .isEqualTo(text);
    }

    @Test
    void aRefreshHasTheRightsAndGroupsOfTheOwner() {
        String owner = "owner_" + database;
        server.execute(
                "CREATE TABLE shared (k INT) DUPLICATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES ("
                        + "'replication_allocation'='tag.location.default: 1, tag.location.batch: 1', "
                        + "'changelog.enable'='true')",
                "INSERT INTO shared VALUES (1)",
                "CREATE USER " + owner,
                "SET PROPERTY FOR '" + owner + "' 'resource_tags.location' = 'batch'",
                "GRANT CREATE_PRIV ON " + database + ".* TO " + owner,
                "GRANT SELECT_PRIV ON " + database + ".shared TO " + owner);
        try (SqlClient client = server.client(owner, "")) {
            client.execute(
                    "USE " + database,
                    "CREATE MATERIALIZED VIEW mv BUILD DEFERRED "
                            + "PROPERTIES ('replication_allocation'='tag.location.batch: 1') AS SELECT k FROM shared",
                    "REFRESH MATERIALIZED VIEW mv AUTO SYNC");
            assertThat(client.error(createView("x", "AUTO", TOTALS)).getMessage())
                    .contains("denied");
        }
        server.execute("INSERT INTO shared VALUES (1)");

        assertThat(views.refresh("mv", "AUTO")).isEqualTo(INCREMENTAL);
        assertThat(server.rows("SELECT USER_NAME, RESOURCE_GROUPS FROM information_schema.query_log WHERE QUERY_ID IN "
                        + "(SELECT LastQueryId FROM tasks('type'='mv') WHERE MvDatabaseName = '" + database + "')"))
                .containsExactly(owner + "|batch", owner + "|batch");

        server.execute("REVOKE SELECT_PRIV ON " + database + ".shared FROM " + owner);
        assertThat(server.error("REFRESH MATERIALIZED VIEW mv AUTO SYNC").getMessage())
                .contains("denied");
        server.execute("DROP USER " + owner);
        assertThat(server.error("REFRESH MATERIALIZED VIEW mv AUTO SYNC").getMessage())
                .contains("has been dropped");
    }

    @Test
    void aViewIsRefreshedInTheTimeZoneItWasCreatedIn() {
        server.execute("SET time_zone = '+05:00'");
        server.execute(createView("mv", "INCREMENTAL", "SELECT FROM_UNIXTIME(v) AS at FROM t WHERE k = 1"));
        server.execute("SET time_zone = '+00:00'");

        views.refresh("mv", "AUTO");

        assertThat(server.value("SELECT at FROM mv")).startsWith("1970-01-01 05:00:10");
    }

    @Test
    void aTaskLeftRunningIsMarkedAtTheNextStartAndCanRunAgain() {
        build(TOTALS);
        server.execute("INSERT INTO t VALUES (2, 'a', 5)");
        long view = views.state().table(database, "mv").id();
        server.core().sequencer().commit(draft -> {
            RefreshTask task =
                    RefreshTasks.queue(draft, view, RefreshTask.Trigger.MANUAL, MaterializedView.Method.AUTO);
            RefreshTasks.start(task.id(), "lost").applyTo(draft);
        });

        server.restart();

        assertThat(server.value("SELECT ErrorMsg FROM tasks('type'='mv') WHERE LastQueryId = 'lost'"))
                .contains("cut off by a restart");
        assertThat(views.refresh("mv", "INCREMENTAL")).isEqualTo(INCREMENTAL);
        assertEqualsQuery(TOTALS);
    }

    @Test
    void readersSeeTheOldRowsUntilARebuildIsPublished() {
        build(TOTALS);
        server.execute("DELETE FROM t WHERE k = 1");

        try (ViewServer.Hold hold = views.holdSaveOf(MaterializedView.class::isInstance)) {
            server.execute("REFRESH MATERIALIZED VIEW mv COMPLETE");
            hold.awaitReached();
            assertThat(server.rows("SELECT * FROM mv")).containsExactlyInAnyOrder("a|1|10", "b|1|20");
            assertThat(views.lastTask("mv")).isEqualTo("RUNNING|-|-");
        }

        await().atMost(PATIENCE).until(() -> views.lastTask("mv"), REBUILT::equals);
        assertThat(server.rows("SELECT * FROM mv")).containsExactly("b|1|20");
    }

    private void build(String query) {
        server.execute(createView("mv", "INCREMENTAL", query));
        assertThat(views.refresh("mv", "INCREMENTAL")).isEqualTo(REBUILT);
    }

    private void assertEqualsQuery(String query) {
        assertThat(server.rows("SELECT * FROM mv")).containsExactlyInAnyOrderElementsOf(server.rows(query));
    }

    private String info() {
        return server.rows(
                        "SELECT State, RefreshState, SyncWithBaseTables FROM mv_infos('database'='" + database + "')")
                .get(0);
    }
}
