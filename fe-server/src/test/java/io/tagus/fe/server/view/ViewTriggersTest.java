package io.tagus.fe.server.view;

import static io.tagus.fe.server.view.ViewServer.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.engine.view.ViewTriggers;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ViewTriggersTest extends ViewFixture {
    private static final String TOTAL = "SELECT SUM(v) AS total FROM t";

    @BeforeEach
    void createTable() {
        views.createUniqueTable();
    }

    @Test
    void aCommitReachesAViewAndTheViewAboveIt() {
        create("low", "ON COMMIT", TOTAL);
        create("mv", "ON COMMIT", "SELECT total * 2 AS total FROM low");

        server.execute("INSERT INTO t VALUES (1, 'a', 10)");
        awaitTotal("20");
        server.execute("INSERT INTO t VALUES (2, 'a', 1)");
        awaitTotal("22");
        server.execute("TRUNCATE TABLE t");
        await().pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE)
                .until(() -> server.rows("SELECT total IS NULL FROM mv"), List.of("1")::equals);

        assertThat(tasks()).extracting(RefreshTask::trigger).containsOnly(RefreshTask.Trigger.COMMIT);
    }

    @Test
    void whileATaskRunsOneWaitsAndTheRestAreDropped() {
        build("ON COMMIT");
        try (ViewServer.Hold hold = views.holdNextWrite()) {
            server.execute("REFRESH MATERIALIZED VIEW mv COMPLETE");
            hold.awaitReached();
            for (int k = 2; k < 7; k++) {
                server.execute("INSERT INTO t VALUES (" + k + ", 'a', 1)");
            }
            awaitStatuses("SUCCESS", "RUNNING", "PENDING");
        }

        awaitTotal("15");
    }

    @Test
    void aCanceledTaskWritesNothing() {
        build("ON MANUAL");
        server.execute("INSERT INTO t VALUES (2, 'a', 1)");
        try (ViewServer.Hold hold = views.holdNextWrite()) {
            server.execute("REFRESH MATERIALIZED VIEW mv AUTO", "REFRESH MATERIALIZED VIEW mv AUTO");
            hold.awaitReached();
            awaitStatuses("SUCCESS", "RUNNING", "PENDING");

            server.execute(cancel(2), cancel(1));
        }

        assertThat(server.error(cancel(0)).getMessage()).contains("has ended already");
        assertThat(views.refresh("mv", "INCREMENTAL")).isEqualTo("SUCCESS|INCREMENTAL|-");
        awaitStatuses("SUCCESS", "CANCELED", "CANCELED", "SUCCESS");
        awaitTotal("11");
    }

    @Test
    void aPausedJobCatchesUpWhenItIsResumed() {
        build("ON COMMIT");
        server.execute("PAUSE MATERIALIZED VIEW JOB ON mv", "INSERT INTO t VALUES (2, 'a', 1)");
        round();
        assertThat(job()).isEqualTo("MANUAL|ON COMMIT|PAUSED");
        assertThat(tasks()).hasSize(1);

        server.execute("RESUME MATERIALIZED VIEW JOB ON mv");
        round();

        awaitTotal("11");
    }

    @Test
    void aRestartCatchesUpOnCommitsThatWentUnheard() {
        build("ON MANUAL");
        // No round runs before the restart, so only the restart can notice the row.
        server.execute("INSERT INTO t VALUES (2, 'a', 1)", "ALTER MATERIALIZED VIEW mv REFRESH ON COMMIT");

        server.restart();
        server.execute("USE " + database);
        round();

        awaitTotal("11");
    }

    @Test
    void aScheduleRunsOnceForAllThePeriodsThatItMissed() {
        create("mv", "ON SCHEDULE EVERY 10 SECOND", TOTAL);
        server.execute("INSERT INTO t VALUES (1, 'a', 10)");
        views.pass(9);
        round();
        assertThat(tasks()).isEmpty();

        views.pass(26);
        round();
        awaitTotal("10");
        views.pass(4);
        round();
        assertThat(tasks()).extracting(RefreshTask::trigger).containsExactly(RefreshTask.Trigger.SYSTEM);

        views.pass(1);
        round();
        assertThat(tasks()).hasSize(2);
        assertThat(job()).isEqualTo("RECURRING|EVERY 10 SECOND|RUNNING");
    }

    @Test
    void aScheduleWaitsForItsStart() {
        create("mv", "ON SCHEDULE EVERY 1 MINUTE STARTS '2999-01-01'", TOTAL);
        String text = server.query("SHOW CREATE MATERIALIZED VIEW mv").get(0).get(1);
        server.execute("DROP MATERIALIZED VIEW mv", text);

        views.pass(61);
        round();

        assertThat(tasks()).isEmpty();
        assertThat(text).contains("EVERY 1 MINUTE STARTS \"2999-01-01 00:00:00\"", "changelog.enable");
    }

    private void create(String name, String trigger, String query) {
        server.execute(
                "CREATE MATERIALIZED VIEW %s BUILD DEFERRED REFRESH INCREMENTAL %s PROPERTIES ('replication_num'='1', 'changelog.enable'='true') AS %s"
                        .formatted(name, trigger, query));
    }

    private void build(String trigger) {
        server.execute("INSERT INTO t VALUES (1, 'a', 10)");
        create("mv", trigger, TOTAL);
        views.refresh("mv", "COMPLETE");
    }

    private String cancel(int task) {
        return "CANCEL MATERIALIZED VIEW TASK %s ON mv"
                .formatted(tasks().get(task).queuedTso());
    }

    private void round() {
        server.core().jobs().runNow(ViewTriggers.NAME);
    }

    private List<RefreshTask> tasks() {
        CatalogState state = views.state();
        return state.ownedBy(state.table(database, "mv").id(), RefreshTask.class);
    }

    private String job() {
        return server.rows(
                        "SELECT ExecuteType, RecurringStrategy, Status FROM jobs('type'='mv') WHERE MvDatabaseName = '"
                                + database + "'")
                .get(0);
    }

    private void awaitStatuses(String... statuses) {
        await().pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE)
                .untilAsserted(() -> assertThat(tasks())
                        .extracting(task -> task.status().name())
                        .containsExactly(statuses));
    }

    private void awaitTotal(String total) {
        await().pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE)
                .until(() -> server.rows("SELECT total FROM mv"), List.of(total)::equals);
    }
}
