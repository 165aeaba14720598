package io.tagus.fe.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.Waiters;
import io.tagus.fe.server.write.BackendTaps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What happens in the middle of a backup or restore. Each case has a database and a repository of one name. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class SnapshotJobsTest {
    private final BackendTaps taps = new BackendTaps();
    private final AtomicLong skippedSeconds = new AtomicLong();
    private Path folder;
    private TestServer server;
    private SnapshotSql jobs;
    private String name;
    private int cases;

    /** Holds a job after its next call of a backend's method, until it is closed. */
    private final class Pause implements AutoCloseable {
        private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
        private final CompletableFuture<Boolean> released = new CompletableFuture<>();

        Pause(String method, String statement) {
            taps.afterNext(method, () -> {
                reached.complete(true);
                released.join();
            });
            server.execute(statement);
            reached.orTimeout(1, TimeUnit.MINUTES).join();
        }

        @Override
        public void close() {
            released.complete(true);
        }
    }

    @BeforeAll
    void startServer(@TempDir Path temporary) {
        folder = temporary;
        InstantSource time = () -> Instant.now().plusSeconds(skippedSeconds.get());
        server = TestServer.builder(folder)
                .backends("default=1,spare=1")
                .manualJobs()
                .clock(time.withZone(ZoneOffset.UTC))
                .wrapBackends((backendName, backend) -> taps.wrap(backend))
                .start();
        jobs = new SnapshotSql(server);
    }

    @AfterAll
    void stopServer() {
        server.close();
    }

    @BeforeEach
    void fillTables() {
        name = "case" + ++cases;
        server.execute(
                "CREATE DATABASE " + name,
                "USE " + name,
                "CREATE REPOSITORY %s WITH LOCAL ON LOCATION '%1$s'".formatted(name),
                "CREATE TABLE a (id INT) DISTRIBUTED BY HASH(id) BUCKETS 1",
                "CREATE TABLE b LIKE a",
                "INSERT INTO a VALUES (1)",
                "INSERT INTO b VALUES (1)");
    }

    @Test
    void aBackupShowsOneMomentThoughItsFilesAreDroppedAndCollected() {
        try (Pause pause = new Pause("backUp", "BACKUP SNAPSHOT s TO " + name)) {
            assertThat(jobs.last("BACKUP", "State")).isEqualTo("UPLOADING");
            assertThat(jobs.last("BACKUP", "Progress")).startsWith("0/2 files");
            assertThat(server.rows("SHOW SNAPSHOT ON " + name)).isEmpty();
            assertThat(server.error("BACKUP SNAPSHOT s2 TO " + name).getMessage())
                    .contains("one backup or restore job at a time");
            assertThat(server.error("DROP REPOSITORY " + name).getMessage()).contains("in use");
            server.execute("INSERT INTO a VALUES (2)", "DROP TABLE b FORCE");
            server.core().jobs().runNow("collection");
        }
        assertThat(jobs.awaitEnd("BACKUP")).isEqualTo(SnapshotSql.OK);

        jobs.finish("RESTORE SNAPSHOT s FROM " + name);
        assertThat(server.rows("SELECT * FROM a, b")).containsExactly("1|1");
    }

    @Test
    void aDropWaitsForABackupThatSkippedItsFiles() {
        jobs.finish("BACKUP SNAPSHOT old TO " + name);
        server.execute("INSERT INTO a VALUES (2)");
        try (SqlClient other = server.client("root", "")) {
            CompletableFuture<?> drop;
            try (Pause pause = new Pause("backUp", "BACKUP SNAPSHOT s TO " + name)) {
                drop = CompletableFuture.runAsync(() -> other.execute("DROP SNAPSHOT old ON " + name));
                await().atMost(Duration.ofMinutes(1)).until(() -> drop.isDone() || Waiters.atARepository());
            }
            drop.join();
        }
        assertThat(jobs.awaitEnd("BACKUP")).isEqualTo(SnapshotSql.OK);

        jobs.finish("RESTORE SNAPSHOT s FROM " + name + " ON (a AS c)");
        assertThat(server.rows("SELECT * FROM c ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void collectionSparesTheFilesOfARestoreUntilItCommits() {
        jobs.finish("BACKUP SNAPSHOT s TO " + name);
        server.execute("DROP TABLE a, b FORCE");
        try (Pause pause = new Pause("restore", "RESTORE SNAPSHOT s FROM " + name)) {
            assertThat(server.rows("SHOW TABLES")).isEmpty();
            server.core().jobs().runNow("collection");
        }
        assertThat(jobs.awaitEnd("RESTORE")).isEqualTo(SnapshotSql.OK);
        assertThat(server.rows("SELECT * FROM a, b")).containsExactly("1|1");
    }

    @Test
    void aCancelledJobLeavesNoSnapshotAndNoTable() {
        jobs.finish("BACKUP SNAPSHOT s TO " + name + " ON (b)");
        try (Pause pause = new Pause("backUp", "BACKUP SNAPSHOT s2 TO " + name)) {
            assertThat(server.error("CANCEL RESTORE").getMessage()).contains("No RESTORE job");
            server.execute("CANCEL BACKUP FROM " + name);
        }
        try (Pause pause = new Pause("restore", "RESTORE SNAPSHOT s FROM " + name + " ON (b AS c)")) {
            server.execute("CANCEL RESTORE");
        }
        // The drop has its turn only when both jobs have stopped.
        server.execute("DROP SNAPSHOT s ON " + name);

        assertThat(List.of(jobs.last("BACKUP", "State"), jobs.last("RESTORE", "State")))
                .containsOnly("CANCELLED");
        assertThat(server.rows("SHOW SNAPSHOT ON " + name)).isEmpty();
        assertThat(server.rows("SHOW TABLES")).containsExactly("a", "b");
        assertThat(folder.resolve("repositories").resolve(name).resolve("data")).isEmptyDirectory();
    }

    @Test
    void aJobThatOutlastsItsTimeoutLeavesNoSnapshotAndNoTable() {
        String timeout = " PROPERTIES ('timeout' = '60')";
        jobs.finish("BACKUP SNAPSHOT s TO " + name + " ON (b)" + timeout);

        taps.afterNext("backUp", () -> skippedSeconds.addAndGet(61));
        assertThat(jobs.run("BACKUP SNAPSHOT s2 TO " + name + timeout)).contains("timeout of 60 s");
        taps.afterNext("restore", () -> skippedSeconds.addAndGet(61));
        assertThat(jobs.run("RESTORE SNAPSHOT s FROM " + name + " ON (b AS c)" + timeout))
                .contains("timeout of 60 s");

        assertThat(server.column("SHOW SNAPSHOT ON " + name, "Snapshot")).containsExactly("s");
        assertThat(server.rows("SHOW TABLES")).containsExactly("a", "b");
    }

    @Test
    void aRestoreWhoseNameIsTakenMeanwhileAddsNoneOfItsTables() {
        jobs.finish("BACKUP SNAPSHOT s TO " + name);
        try (Pause pause = new Pause("restore", "RESTORE SNAPSHOT s FROM " + name + " ON (a AS c, b AS d)")) {
            server.execute("CREATE TABLE d LIKE a");
        }
        assertThat(jobs.awaitEnd("RESTORE")).contains("'d' already exists");
        assertThat(server.rows("SHOW TABLES")).containsExactly("a", "b", "d");
    }

    @Test
    void aBackupWhoseManifestWasWrittenButNotAcknowledgedHasFinished() {
        taps.afterNext("writeObject", () -> {
            throw ErrorCode.REPOSITORY.error("The answer was lost");
        });
        jobs.finish("BACKUP SNAPSHOT s TO " + name);
        assertThat(server.column("SHOW SNAPSHOT ON " + name, "Status")).containsExactly("OK");
    }

    @Test
    void aFileThatIsDamagedOnOneReplicaIsTakenFromAnother() throws IOException {
        server.execute("""
                CREATE TABLE c (id INT) DISTRIBUTED BY HASH(id) BUCKETS 1
                PROPERTIES ('replication_allocation' = 'tag.location.default: 1, tag.location.spare: 1')""", "INSERT INTO c VALUES (1)", "INSERT INTO c VALUES (2)");
        CatalogState state = server.core().sequencer().current();
        List<Contents.File> files = state.tablets(
                        state.partitions(state.table(name, "c")).get(0))
                .get(0)
                .contents()
                .files();
        for (int i = 0; i < files.size(); i++) {
            String backend = List.of("data-default-1", "data-spare-1").get(i);
            Path file = folder.resolve("backends")
                    .resolve(backend)
                    .resolve("files")
                    .resolve(files.get(i).id());
            Files.write(file, new byte[(int) Files.size(file)]);
        }

        jobs.finish("BACKUP SNAPSHOT s TO " + name + " ON (c)");
        jobs.finish("RESTORE SNAPSHOT s FROM " + name + " ON (c AS d)");
        assertThat(server.rows("SELECT * FROM d ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void anIncrementalViewFollowsATableThatIsRestoredOver() {
        server.execute(
                "CREATE TABLE c (id INT NOT NULL) DISTRIBUTED BY HASH(id) BUCKETS 1 PROPERTIES ('changelog.enable' = 'true')",
                "INSERT INTO c VALUES (1)",
                "CREATE MATERIALIZED VIEW v BUILD DEFERRED REFRESH INCREMENTAL ON MANUAL AS SELECT SUM(id) AS total FROM c");
        jobs.finish("BACKUP SNAPSHOT s TO " + name);
        server.execute("INSERT INTO c VALUES (10)", "REFRESH MATERIALIZED VIEW v AUTO SYNC");

        jobs.finish("RESTORE SNAPSHOT s FROM " + name + " ON (c)");
        server.execute("REFRESH MATERIALIZED VIEW v AUTO SYNC");
        assertThat(server.value("SELECT total FROM v")).isEqualTo("1");
        server.execute("INSERT INTO c VALUES (100)", "REFRESH MATERIALIZED VIEW v INCREMENTAL SYNC");
        assertThat(server.value("SELECT total FROM v")).isEqualTo("101");
    }

    @Test
    void aMistakenS3StatementShowsNoKey() {
        String create = """
                CREATE REPOSITORY r WITH S3 ON LOCATION 's3://bucket/a' PROPERTIES ('s3.endpoint' = 'http://127.0.0.1:%s',
                's3.region' = 'x', 's3.access_key' = 'hush1', 's3.secret_key' = 'hush2', 'stray' = 'hush3')""".formatted(server.port());
        List<String> errors = Stream.of(
                        create,
                        create.replace("'hush1'", "'hush1 '"),
                        create.replace("'hush2'", "hush2 hush2"),
                        create.replace("'s3.access_key' =", "'s3.acces_key'"),
                        create.replace("http://", "http://hush4:hush5@"),
                        create.replace("s3://", "s3://hush4:hush5@"),
                        create.replace("WITH S3", "WITH HDFS"),
                        create.replace("REPOSITORY", "REPOSITROY"))
                .map(statement -> server.error(statement).getMessage())
                .toList();

        assertThat(errors.toString())
                .contains("stray", "s3.access_key", "s3.endpoint", "HDFS")
                .doesNotContain("hush");
        assertThat(server.rows("SELECT SQL_TEXT FROM information_schema.query_log")
                        .toString())
                .contains("CREATE REPOSITORY r")
                .doesNotContain("hush");
    }
}
