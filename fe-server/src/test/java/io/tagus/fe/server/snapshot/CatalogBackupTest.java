package io.tagus.fe.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.engine.view.ViewTriggers;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.wiring.CatalogWiring;
import io.tagus.fe.server.wiring.Surroundings;
import io.tagus.fe.server.write.BackendTaps;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogBackupTest {
    private static final String ROWS = "SELECT k, v FROM d.t ORDER BY k";

    @TempDir
    Path folder;

    private final BackendTaps taps = new BackendTaps();
    private TestServer server;

    private TestServer.Builder builder(String mode) {
        return TestServer.builder(folder.resolve("data"))
                .backends("default=2")
                .set("compaction_min_files", "2")
                .set("deploy_mode", mode)
                .set("storage_location", mode.equals("cloud") ? "file://" + folder.resolve("shared") : "")
                .wrapBackends((name, backend) -> taps.wrap(backend))
                .manualJobs();
    }

    private void startAndBackUp(String mode) {
        server = builder(mode).start();
        server.execute(
                "CREATE DATABASE d PROPERTIES ('replication_allocation' = 'tag.location.default: 1')",
                "USE d",
                "CREATE TABLE t (k INT, v INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 2 PROPERTIES ('changelog.enable' = 'true', 'changelog.need_historical_value' = 'true')",
                "CREATE STREAM s ON TABLE t",
                "CREATE MATERIALIZED VIEW total BUILD DEFERRED REFRESH INCREMENTAL AS SELECT SUM(v) AS v FROM t",
                "INSERT INTO t VALUES (1, 10), (2, 20)",
                "REFRESH MATERIALIZED VIEW total INCREMENTAL SYNC",
                "INSERT INTO t VALUES (3, 30)",
                "CREATE USER ana IDENTIFIED BY 'Sesame_1'",
                "GRANT SELECT_PRIV ON d.* TO ana",
                "BACKUP CATALOG monday");
    }

    private void moveOn() {
        server.execute(
                "INSERT INTO t VALUES (1, 11), (2, 21), (3, 31), (4, 41)",
                "REFRESH MATERIALIZED VIEW total INCREMENTAL SYNC",
                "DROP USER ana",
                "CREATE DATABASE later");
        tidy();
    }

    private void tidy() {
        server.core().jobs().runNow("compaction");
        server.core().jobs().runNow("collection");
    }

    private void assertIsMonday() {
        try (SqlClient ana = server.client("ana", "Sesame_1")) {
            assertThat(ana.rows(ROWS)).containsExactly("1|10", "2|20", "3|30");
        }
        assertThat(server.rows("SHOW DATABASES")).doesNotContain("later");
        assertThat(server.rows("SELECT k, v FROM d.s ORDER BY k")).containsExactly("1|10", "2|20", "3|30");
        assertThat(server.value("SELECT v FROM d.total")).isEqualTo("30");
        server.execute("INSERT INTO d.t VALUES (2, 25)", "REFRESH MATERIALIZED VIEW d.total INCREMENTAL SYNC");
        assertThat(server.value("SELECT v FROM d.total")).isEqualTo("65");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "cloud"})
    void aRunningServerGoesBackAndCanUndoThat(String mode) {
        startAndBackUp(mode);
        server.restart();
        moveOn();

        server.execute("RESTORE CATALOG monday");
        tidy();
        assertIsMonday();
        server.restart();
        assertThat(server.rows(ROWS)).containsExactly("1|10", "2|25", "3|30");

        server.execute("RESTORE CATALOG '"
                + server.column("SHOW CATALOG BACKUP LIKE 'before-restore-%'", "Name")
                        .get(0) + "'");
        assertThat(server.rows(ROWS)).containsExactly("1|11", "2|21", "3|31", "4|41");
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "cloud"})
    void aLostCatalogIsMadeAgainForTheSameBackends(String mode) throws IOException {
        startAndBackUp(mode);
        server.restart();
        server.restart();
        moveOn();
        server.close();
        assertThatThrownBy(this::restoreOffline).hasMessageContaining("has a catalog");
        Files.move(folder.resolve("data/catalog"), folder.resolve("lost"));

        restoreOffline();

        server = builder(mode).start();
        tidy();
        assertIsMonday();
    }

    private void restoreOffline() {
        CatalogWiring.restore(folder.resolve("data"), file(), Map.of(), Surroundings.real());
    }

    @Test
    void aTransactionFromBeforeTheRestoreCannotCommit() {
        startAndBackUp("local");
        server.execute("CREATE TABLE copy (k INT, v INT)", "BACKUP CATALOG tuesday", "INSERT INTO t VALUES (9, 90)");
        try (SqlClient client = server.client("root", "")) {
            client.execute("BEGIN", "INSERT INTO d.copy SELECT k, v FROM d.s");

            server.execute("RESTORE CATALOG tuesday");

            assertThat(client.error("COMMIT").getMessage()).contains("Nothing was written");
        }
        assertThat(server.value("SELECT COUNT(*) FROM s")).isEqualTo("3");
    }

    @Test
    void aCompactionFromBeforeTheRestoreCannotCommit() {
        startAndBackUp("local");
        server.execute(
                "DROP DATABASE d FORCE",
                "CREATE DATABASE d",
                "CREATE TABLE d.t (k INT, v INT) DUPLICATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1",
                "INSERT INTO d.t VALUES (1, 10)",
                "INSERT INTO d.t VALUES (2, 20)",
                "BACKUP CATALOG tuesday",
                "ALTER TABLE d.t DROP COLUMN v");
        taps.afterNext("compact", () -> server.execute("RESTORE CATALOG tuesday"));

        tidy();

        assertThat(server.rows(ROWS)).containsExactly("1|10", "2|20");
    }

    @Test
    void aViewThatWasBehindInTheBackupCatchesUp() {
        startAndBackUp("local");
        server.execute("ALTER MATERIALIZED VIEW total REFRESH INCREMENTAL ON COMMIT", "BACKUP CATALOG tuesday");
        awaitTotal();

        server.execute("RESTORE CATALOG tuesday");

        awaitTotal();
    }

    private void awaitTotal() {
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            server.core().jobs().runNow(ViewTriggers.NAME);
            return server.value("SELECT v FROM d.total").equals("60");
        });
    }

    @Test
    void aFolderThatIsNamedButMissingHoldsUpCollection() {
        server = builder("local")
                .set("catalog_backup_dir", folder.resolve("unmounted").toString())
                .start();

        assertThat(server.error("BACKUP CATALOG monday").getMessage()).contains("catalog_backup_dir");
        assertThatThrownBy(this::tidy).hasMessageContaining("unmounted");
    }

    @Test
    void theBackendsStayAsTheyAreAndTabletsAreFoundWhereTheyWent() {
        startAndBackUp("local");
        server.execute(
                "CREATE TABLE binned (k INT) DISTRIBUTED BY HASH(k) BUCKETS 2",
                "INSERT INTO binned VALUES (1), (2), (3), (4), (5), (6)",
                "DROP TABLE binned",
                "DROP CATALOG BACKUP monday",
                "BACKUP CATALOG monday");
        List<String> ids = server.column("SHOW BACKENDS", "BackendId");
        server.execute("ALTER SYSTEM DECOMMISSION BACKEND '" + ids.get(0) + "'");
        await().pollInSameThread().atMost(Duration.ofMinutes(1)).until(() -> {
            server.core().jobs().runNow("repair");
            return server.column("SHOW BACKENDS", "BackendId").size() == 1;
        });

        server.execute("RESTORE CATALOG monday");

        assertThat(server.column("SHOW BACKENDS", "BackendId")).containsExactly(ids.get(1));
        assertIsMonday();
    }

    @Test
    void droppingABackupFreesItsFilesAndACopyOfItIsThenRefused() throws IOException {
        startAndBackUp("local");
        moveOn();
        byte[] copy = Files.readAllBytes(file());

        server.execute("DROP CATALOG BACKUP monday");
        tidy();
        Files.write(file(), copy);

        assertThat(server.error("RESTORE CATALOG monday").getMessage())
                .contains("no live backend has all the files", "table 't");
        assertThat(server.rows(ROWS)).hasSize(4);
    }

    @Test
    void aDamagedOrNewerBackupIsRefusedAndHoldsUpCollection() throws IOException {
        startAndBackUp("local");
        byte[] whole = Files.readAllBytes(file());
        Files.write(file(), Arrays.copyOf(whole, whole.length - 4));

        assertThat(server.error("RESTORE CATALOG monday").getMessage()).contains("truncated or altered");
        assertThat(server.column("SHOW CATALOG BACKUP", "Status"))
                .singleElement()
                .asString()
                .startsWith("ERROR");
        assertThatThrownBy(this::tidy).hasMessageContaining("monday.catalog");

        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file()))) {
            out.write("tagus-catalog 99 anything\n".getBytes(StandardCharsets.UTF_8));
        }
        assertThat(server.error("RESTORE CATALOG monday").getMessage()).contains("format version 99");
    }

    @Test
    void aNameIsNeverAPathNorTakenTwice() {
        startAndBackUp("local");

        assertThat(server.error("BACKUP CATALOG '../outside'").getMessage()).contains("Incorrect backup name");
        assertThat(server.error("BACKUP CATALOG monday").getMessage()).contains("already exists");
        assertThat(server.error("RESTORE CATALOG sunday").getMessage()).contains("does not exist");
    }

    private Path file() {
        return folder.resolve("data/catalog-backups/monday.catalog");
    }
}
