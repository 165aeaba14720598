package io.tagus.fe.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.Waiters;
import io.tagus.fe.server.write.BackendTaps;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A drop that meets a mount: one of them wins, and no table is left without its snapshot. */
class MountRaceTest {
    private static final String MOUNT =
            "RESTORE SNAPSHOT s FROM r ON (t AS m) PROPERTIES (" + MountFixture.REMOTE + ")";

    /** The statement reads the repository's marker and the manifest, and the job then reads the manifest again. */
    private static final int READS_BY_STATEMENT = 2;

    private final BackendTaps taps = new BackendTaps();

    @TempDir
    Path folder;

    @Test
    void aSnapshotDroppedAfterTheStatementReadItIsNotMounted() {
        try (TestServer server = start();
                SqlClient other = server.client("root", "")) {
            afterReads(READS_BY_STATEMENT, () -> other.execute("DROP SNAPSHOT s ON r"));

            server.execute(MOUNT);

            assertThat(MountFixture.outcome(server, "RESTORE")).isEqualTo("CANCELLED");
            assertThat(server.rows("SHOW TABLES")).containsExactly("t");
        }
    }

    @Test
    void dropsThatComeJustBeforeTheMountsCommitAreRefused() {
        try (TestServer server = start();
                SqlClient dropper = server.client("root", "");
                SqlClient other = server.client("root", "")) {
            CompletableFuture<String> ofRepository = new CompletableFuture<>();
            CompletableFuture<String> ofSnapshot = new CompletableFuture<>();
            afterReads(READS_BY_STATEMENT + 1, () -> {
                ofRepository.complete(other.error("DROP REPOSITORY r").getMessage());
                ofSnapshot.completeAsync(
                        () -> dropper.error("DROP SNAPSHOT s ON r").getMessage());
                await().atMost(Duration.ofMinutes(1)).until(() -> ofSnapshot.isDone() || Waiters.atARepository());
            });

            server.execute(MOUNT);

            assertThat(MountFixture.outcome(server, "RESTORE")).isEqualTo("FINISHED");
            assertThat(ofRepository.join()).contains("is in use");
            assertThat(ofSnapshot.join()).contains("backing the mounted tables 'd.m'");
            assertThat(server.value("SELECT SUM(n) FROM m")).isEqualTo("180300");
        }
    }

    private void afterReads(int count, Runnable action) {
        taps.afterNext("findObject", count == 1 ? action : () -> afterReads(count - 1, action));
    }

    private TestServer start() {
        TestServer server = TestServer.builder(folder)
                .searchNodes("default=1")
                .wrapBackends((name, backend) -> taps.wrap(backend))
                .start();
        MountFixture.prepare(server);
        return server;
    }
}
