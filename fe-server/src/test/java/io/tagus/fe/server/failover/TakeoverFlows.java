package io.tagus.fe.server.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.be.api.BackendStatus;
import io.tagus.fe.catalog.CatalogStore;
import io.tagus.fe.catalog.model.SnapshotJob;
import io.tagus.fe.server.ForwardingStore;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.http.Loader;
import io.tagus.fe.server.wiring.CatalogWiring;
import io.tagus.fe.server.wiring.SeparateBackend;
import io.tagus.fe.server.wiring.Surroundings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a change of leader does in either mode. Two frontends and a backend run in this process, and no job runs by itself,
 * so a leader whose lease is ended knows as little of it as one that was paused. The follower's clock is an hour slow.
 */
@Tag("clients")
@SuppressWarnings("NullAway.Init")
abstract class TakeoverFlows {
    private static final String TOKEN = "only-for-this-test";

    final String name = "test_" + UUID.randomUUID().toString().replace('-', '_');
    private final String url = System.getenv("TAGUS_POSTGRES_URL") + "&currentSchema=" + name;

    @TempDir
    Path folder;

    @TempDir
    Path backups;

    TestServer first;
    TestServer second;
    private SeparateBackend backend;
    private volatile Consumer<CatalogStore.Batch> afterSave = batch -> {};

    abstract Map<String, String> modeSettings();

    /** The ids of the files that are kept, wherever the mode keeps them. */
    abstract List<String> files(Backend node);

    TestServer.Builder frontend(String dataFolder) {
        TestServer.Builder builder = TestServer.builder(folder.resolve(dataFolder))
                .frontendAlone()
                .set("cluster_token", TOKEN)
                .set("meta_url", url)
                .set("leader_lease_second", "600")
                .set("repository_root", folder.resolve("repositories").toString())
                .set("catalog_backup_dir", backups.toString())
                .manualJobs();
        modeSettings().forEach(builder::set);
        return builder;
    }

    @BeforeEach
    void start() {
        inPostgres("CREATE SCHEMA " + name);
        backend = SeparateBackend.start(
                folder.resolve("backend"),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                Set.of(BackendStatus.Role.DATA),
                Map.of("cluster_token", TOKEN),
                Surroundings.real());
        first = frontend("first").wrapStore(TappedStore::new).start();
        second = frontend("second")
                .clock(Clock.offset(Clock.systemUTC(), Duration.ofHours(-1)))
                .start();
        second.execute("ALTER SYSTEM ADD BACKEND '%s'".formatted(backend.address()));
        awaitBackend(first);
        // The follower has sent no heartbeat, and must find the new backend by itself.
        awaitBackend(second);
        second.execute(
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE t (k INT NOT NULL) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1",
                "INSERT INTO t VALUES (1)");
        first.execute("USE d");
    }

    @AfterEach
    void stop() {
        first.close();
        second.close();
        backend.close();
    }

    @Test
    void theNewLeaderKeepsWhatTheOldOnePreparedOrBinnedAndItsTsosRise() {
        first.execute("CREATE TABLE binned LIKE t", "INSERT INTO binned VALUES (7)", "DROP TABLE binned");
        new Loader(first, "root:").load("3\n", "two_phase_commit: true", "label: waits");
        second.execute("INSERT INTO t VALUES (2)");
        assertThat(second.column(
                        "SELECT * FROM information_schema.query_log WHERE SQL_TEXT LIKE 'INSERT%'", "RESOURCE_GROUPS"))
                .containsOnly("default");
        run(first, "collection");
        List<String> kept = files();
        first.execute("BEGIN", "INSERT INTO t VALUES (9)");
        assertThat(files()).hasSize(kept.size() + 1);

        takeOver();
        run(second, "collection");

        assertThat(files()).containsExactlyInAnyOrderElementsOf(kept);
        assertThat(first.error("COMMIT").getMessage()).containsAnyOf("taken over", "missing");
        new Loader(second, "root:")
                .put("/api/d/_stream_load_2pc", new byte[0], "txn_operation: commit", "label: waits");
        second.execute("RECOVER TABLE binned", "INSERT INTO t SELECT k FROM binned");
        assertThat(second.rows("SELECT k FROM t ORDER BY __DORIS_COMMIT_TSO_COL__"))
                .containsExactly("1", "2", "3", "7");
    }

    @Test
    void theOldLeadersOrdersAreRefusedBeforeTheNewOneWrites() {
        Authority old = first.core().cluster().authority();
        List<String> files = files();

        takeOver();

        assertThatThrownBy(() -> node(first).delete(old, files)).hasMessageContaining("refuses the older epoch");
        assertThatThrownBy(() -> node(first).deleteShared(old, files)).hasMessageContaining("refuses the older epoch");
        assertThat(files()).isNotEmpty().isEqualTo(files);
    }

    @Test
    void aDeposedLeaderDeletesNothingThroughABackendThatStillObeysIt() {
        first.execute("CREATE REPOSITORY r WITH LOCAL ON LOCATION 'r'", "BACKUP SNAPSHOT d.s TO r");
        awaitBackup(first, "FINISHED");
        first.execute("DROP TABLE t FORCE");
        run(second, "election");
        List<String> files = files();

        loseTheLease();

        assertThat(first.error("DROP SNAPSHOT s ON r").getMessage()).contains("does not lead");
        assertThatThrownBy(() -> run(first, "collection")).hasMessageContaining("does not lead");
        assertThat(files()).isNotEmpty().isEqualTo(files);
        assertThat(second.column("SHOW SNAPSHOT ON r", "Snapshot")).containsExactly("s");
    }

    @Test
    void aBackupThatTheOldLeaderLeftIsCancelledAndCanBeRunAgain() {
        first.execute("CREATE REPOSITORY r WITH LOCAL ON LOCATION 'r'");
        afterSave = batch -> {
            if (batch.written().stream().anyMatch(SnapshotJob.class::isInstance)) {
                afterSave = later -> {};
                loseTheLease();
            }
        };
        first.execute("BACKUP SNAPSHOT d.s TO r");

        takeOver();
        run(second, "snapshots");

        assertThat(second.column("SHOW BACKUP", "State")).containsExactly("CANCELLED");
        second.execute("BACKUP SNAPSHOT d.s TO r");
        awaitBackup(second, "FINISHED");
    }

    @Test
    void aNewLeaderKeepsTheFilesOfACatalogBackupAndAFollowerRestoresIt() {
        second.execute("BACKUP CATALOG monday", "DROP TABLE t FORCE", "CREATE DATABASE later");
        takeOver();
        run(second, "collection");
        first.close();
        first = frontend("first").start();
        awaitBackend(first);

        first.execute("RESTORE CATALOG monday", "USE d", "INSERT INTO t VALUES (2)");

        for (TestServer server : List.of(first, second)) {
            assertThat(server.rows("SELECT k FROM t ORDER BY k")).containsExactly("1", "2");
            assertThat(server.rows("SHOW DATABASES")).doesNotContain("later");
        }
    }

    @Test
    void aLostCatalogIsMadeAgainInAnEmptyDatabase() {
        second.execute("BACKUP CATALOG monday", "INSERT INTO t VALUES (2)");
        takeOver();
        first.close();
        second.close();
        inPostgres("DROP SCHEMA %s CASCADE; CREATE SCHEMA %s".formatted(name, name));

        CatalogWiring.restore(
                folder.resolve("first"),
                backups.resolve("monday.catalog"),
                Map.of("meta_url", url, "cluster_token", TOKEN, "catalog_backup_dir", backups.toString()),
                Surroundings.real());

        first = frontend("first").start();
        second = frontend("second").start();
        awaitBackend(first);
        awaitBackend(second);
        second.execute("INSERT INTO d.t VALUES (3)");
        run(first, "collection");
        assertThat(second.rows("SELECT k FROM d.t ORDER BY k")).containsExactly("1", "3");
    }

    void endLease() {
        inPostgres("UPDATE tagus_header SET lease_until = '-infinity'");
    }

    void run(TestServer server, String job) {
        server.core().jobs().runNow(job);
    }

    private void takeOver() {
        endLease();
        run(second, "election");
        assertThat(second.core().sequencer().leads()).isTrue();
        awaitBackend(second);
    }

    /** As if a third frontend had taken it, and reached no backend. */
    private void loseTheLease() {
        inPostgres("UPDATE tagus_header SET holder = 'another', epoch = epoch + 1");
    }

    private List<String> files() {
        return files(node(second));
    }

    private static Backend node(TestServer server) {
        return server.core()
                .cluster()
                .backend(server.core().sequencer().current().nodes().get(0));
    }

    private static void awaitBackend(TestServer server) {
        awaitLast(server, "SHOW BACKENDS", "Alive", "true");
    }

    private static void awaitBackup(TestServer server, String state) {
        awaitLast(server, "SHOW BACKUP", "State", state);
    }

    private static void awaitLast(TestServer server, String sql, String column, String value) {
        await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .untilAsserted(() -> assertThat(server.column(sql, column)).endsWith(value));
    }

    private void inPostgres(String sql) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private final class TappedStore extends ForwardingStore {
        TappedStore(CatalogStore real) {
            super(real);
        }

        @Override
        public void save(Batch batch) {
            super.save(batch);
            afterSave.accept(batch);
        }
    }
}
