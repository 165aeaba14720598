package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.regression.server.BackendProcess;
import io.tagus.regression.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * A frontend and four backends, each in its own process. Every tablet has two replicas among the three backends of
 * group A, and one on the only backend of group B, so what B's user reads is that very replica.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@DisabledOnOs(OS.WINDOWS)
@SuppressWarnings("NullAway.Init")
class BackendFailureTest {
    private static final String TOKEN = "--set=cluster_token=only-for-this-test";
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String A = "group_a";
    private static final String B = "group_b";
    private static final int TABLETS = 6;

    private final List<Ledger> ledgers = List.of(new Ledger("d.events", false), new Ledger("d.accounts", true));
    private final List<BackendProcess> backends = new ArrayList<>();
    private ServerProcess frontend;
    private Sql root;

    @BeforeAll
    void startCluster(@TempDir Path folder) throws Exception {
        for (int i = 0; i < 4; i++) {
            backends.add(new BackendProcess(folder.resolve("backend" + i), TOKEN, "--set=backend_threads=1"));
        }
        frontend = ServerProcess.frontend(
                folder.resolve("frontend"),
                TOKEN,
                "--set=tablet_repair_delay_factor_second=1",
                "--set=file_collection_interval_second=2");
        root = new Sql(frontend.connect("root"));
        for (BackendProcess backend : backends) {
            root.update("ALTER SYSTEM ADD BACKEND '127.0.0.1:%s' PROPERTIES ('tag.location' = '%s')"
                    .formatted(backend.port(), groupA().contains(backend) ? A : B));
        }
        eventually(() -> !root.column("SHOW BACKENDS", "Alive").contains("false"));
        root.update("CREATE DATABASE d PROPERTIES"
                + " ('replication_allocation' = 'tag.location.group_a: 2, tag.location.group_b: 1')");
        for (Ledger ledger : ledgers) {
            ledger.create(root);
            ledger.write(root);
        }
        for (String group : List.of(A, B)) {
            root.update("CREATE USER " + group);
            root.update("GRANT SELECT_PRIV, LOAD_PRIV ON d.* TO " + group);
            root.update("SET PROPERTY FOR '%s' 'resource_tags.location' = '%s'".formatted(group, group));
        }
    }

    @AfterEach
    void theClusterIsWholeAgainAndHasLostNothing() throws SQLException {
        eventually(() -> !root.column("SHOW BACKENDS", "Alive").contains("false") && isAllocationMet());
        checkAs(A);
        checkAs(B);
    }

    @AfterAll
    void stopCluster() {
        backends.forEach(BackendProcess::kill);
        if (frontend != null) {
            frontend.close();
        }
    }

    @Test
    void aBackendKilledUnderLoadFailsNoReadAndIsReplacedInsideItsGroup() throws Exception {
        BackendProcess victim = groupA().get(0);
        try (Traffic traffic = new Traffic(frontend)) {
            traffic.read(A, ledgers);
            traffic.read(B, ledgers);
            traffic.writeWithRetries(A, ledgers);
            traffic.awaitProgress();
            assertThat(shown(victim, "TabletNum")).isNotEqualTo("0");

            victim.kill();

            traffic.awaitProgress();
            eventually(() -> shown(victim, "TabletNum").equals("0") && isAllocationMet());
            traffic.awaitProgress();
        } finally {
            victim.kill();
            victim.start();
        }
    }

    @Test
    void aBackendThatMissedWritesCatchesUp() throws Exception {
        assertThat(groupB().stop()).as("the exit status after SIGTERM").isZero();
        try (Traffic traffic = new Traffic(frontend)) {
            traffic.read(A, ledgers);
            traffic.write(A, ledgers);
            traffic.awaitProgress();
            assertThat(isAllocationMet()).isFalse();

            groupB().start();

            eventually(this::isAllocationMet);
            traffic.read(B, ledgers);
            traffic.awaitProgress();
        }
    }

    /** Nothing is written meanwhile, so only the look at its files can tell that its replicas are gone. */
    @Test
    void aBackendWithAnEmptyDiskCatchesUp(@TempDir Path elsewhere) throws Exception {
        groupB().kill();
        eventually(() -> shown(groupB(), "Alive").equals("false"));
        Files.move(groupB().dataFolder(), elsewhere.resolve("lost"));

        groupB().start();

        eventually(this::isAllocationMet);
        checkAs(B);
    }

    @Test
    void aFrozenGroupFailsOnlyItsOwnUsers() throws Exception {
        try (Traffic traffic = new Traffic(frontend);
                Sql userOfA = new Sql(frontend.connect(A))) {
            traffic.read(B, ledgers);
            traffic.awaitProgress();
            for (BackendProcess backend : groupA()) {
                backend.freeze();
            }

            // With no query timeout, only finding the backends dead can end this read.
            userOfA.update("SET query_timeout = 0");
            assertThatThrownBy(() -> ledgers.get(0).check(userOfA))
                    .isInstanceOf(SQLException.class)
                    .hasMessageFindingMatch("not alive|did not answer");
            eventually(() -> root.column("SHOW BACKENDS", "Alive").equals(List.of("false", "false", "false", "true")));
            assertThatThrownBy(() -> ledgers.get(0).check(userOfA)).hasMessageContainingAll(A, "not alive");
            assertThatThrownBy(() -> ledgers.get(0).write(root))
                    .hasMessageContainingAll("not alive", "Nothing was written");
            traffic.awaitProgress();
        } finally {
            thaw(groupA());
        }
    }

    @Test
    void aFrozenReplicaHoldsUpWritesOnlyUntilItIsFoundDead() throws Exception {
        try (Traffic traffic = new Traffic(frontend)) {
            traffic.read(A, ledgers);
            traffic.write(A, ledgers);
            traffic.awaitProgress();

            groupB().freeze();

            traffic.awaitProgress();
        } finally {
            groupB().thaw();
        }
    }

    private static void thaw(List<BackendProcess> frozen) throws IOException {
        for (BackendProcess backend : frozen) {
            backend.thaw();
        }
    }

    private List<BackendProcess> groupA() {
        return backends.subList(0, 3);
    }

    private BackendProcess groupB() {
        return backends.get(3);
    }

    private String shown(BackendProcess backend, String column) throws SQLException {
        return root.column("SHOW BACKENDS", column).get(backends.indexOf(backend));
    }

    private boolean isAllocationMet() throws SQLException {
        return root.rows("""
                        SELECT a, b, bad, COUNT(*) FROM (
                          SELECT SUM(RESOURCE_GROUP = 'group_a') a, SUM(RESOURCE_GROUP = 'group_b') b, SUM(STATUS != 'OK') bad
                          FROM information_schema.replicas GROUP BY TABLET_ID) tablets
                        GROUP BY a, b, bad""").equals(List.of("2 1 0 " + TABLETS));
    }

    private void checkAs(String user) throws SQLException {
        try (Sql sql = new Sql(frontend.connect(user))) {
            for (Ledger ledger : ledgers) {
                ledger.check(sql);
            }
        }
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(PATIENCE).until(condition);
    }
}
