package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.regression.server.BackendProcess;
import java.io.File;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Clients write, read, consume, refresh and back up while the cluster suffers each kind of fault, compacts and repairs. A statement
 * may fail. The seed fixes the statements and the faults; the checks hold for any interleaving.
 */
@EnabledOnOs(OS.LINUX)
class FaultsTest {
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final int ROUNDS = Integer.getInteger("faults.rounds", 1);
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration REST = Duration.ofMillis(200);

    private final Random random = new Random(SEED);
    private final List<Client> clients = Books.clients(random, new Reader("crash.events"), new Archivist());
    private final List<FaultyCluster.Fault> suffered = new ArrayList<>();
    private final Map<Client, SQLException> lastErrors = new ConcurrentHashMap<>();
    private final Set<Client> behind = ConcurrentHashMap.newKeySet();
    private volatile boolean stopping;

    @Test
    void nothingIsLostMisreadOrLeaked(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) throws Exception {
        try (FaultyCluster cluster = new FaultyCluster(folder, random)) {
            setUp(cluster);
            runFaults(cluster);
            try (Sql root = cluster.connect()) {
                verify(cluster, root);
            }
        } catch (SQLException | ExecutionException | ConditionTimeoutException | AssertionError e) {
            throw new AssertionError(
                    "With -Dfaults.seed=%d, in %s, after %s: %s. The last errors: %s"
                            .formatted(SEED, folder, suffered, e, lastErrors.values()),
                    e);
        }
    }

    private static void setUp(FaultyCluster cluster) throws SQLException {
        try (Sql root = cluster.connect()) {
            for (BackendProcess backend : cluster.backends()) {
                root.update("ALTER SYSTEM ADD BACKEND '127.0.0.1:" + backend.port() + "'");
            }
            await().atMost(PATIENCE)
                    .until(() -> !root.column("SHOW BACKENDS", "Alive").contains("false"));
            Books.create(root, "tag.location.default: 3");
            root.update("CREATE REPOSITORY archive WITH LOCAL ON LOCATION 'archive'");
            root.update("CREATE ROLE barrier");
        }
    }

    private void runFaults(FaultyCluster cluster) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<?>> runs = clients.stream()
                .<Future<?>>map(client -> threads.submit(() -> work(cluster, client)))
                .toList();
        try {
            awaitProgress(runs);
            for (int round = 0; round < ROUNDS; round++) {
                List<FaultyCluster.Fault> faults = Arrays.asList(FaultyCluster.Fault.values());
                Collections.shuffle(faults, random);
                for (FaultyCluster.Fault fault : faults) {
                    suffered.add(fault);
                    cluster.suffer(fault);
                    awaitProgress(runs);
                }
            }
        } finally {
            stopping = true;
            threads.shutdown();
        }
        for (Future<?> run : runs) {
            run.get();
        }
    }

    /** A writer compares the table and the stream with its model before each statement, which settles one that was in doubt. */
    private void work(FaultyCluster cluster, Client client) {
        while (!stopping) {
            try (Sql sql = cluster.connect()) {
                settleCatalog(sql);
                while (!stopping) {
                    if (client instanceof Writer) {
                        client.verify(sql);
                    }
                    client.step(sql);
                    behind.remove(client);
                    lastErrors.remove(client);
                    LockSupport.parkNanos(REST.toNanos());
                }
            } catch (SQLException e) {
                assertThat(e.getMessage()).doesNotContain("log has the details");
                lastErrors.put(client, e);
                LockSupport.parkNanos(REST.toNanos());
            }
        }
    }

    /** A save of unknown outcome shows only once the catalog has been reloaded, which any commit forces. */
    private static void settleCatalog(Sql sql) throws SQLException {
        sql.update("GRANT SELECT_PRIV ON crash.* TO ROLE 'barrier'");
    }

    private void awaitProgress(List<Future<?>> runs) throws ExecutionException, InterruptedException {
        behind.addAll(clients);
        await("a success of every client")
                .atMost(PATIENCE)
                .until(() -> behind.isEmpty() || runs.stream().anyMatch(Future::isDone));
        for (Future<?> run : runs) {
            if (run.isDone()) {
                run.get();
            }
        }
    }

    private void verify(FaultyCluster cluster, Sql root) throws SQLException {
        await("three whole replicas of each tablet, and no file beside theirs")
                .atMost(PATIENCE)
                .untilAsserted(() -> {
                    assertThat(
                                    root.rows(
                                            "SELECT COUNT(*), SUM(STATUS = 'OK') FROM information_schema.replicas GROUP BY TABLET_ID"))
                            .containsOnly("3 3");
                    assertThat(root.rows("SELECT SUM(DATA_SIZE) FROM information_schema.replicas"))
                            .containsExactly(Long.toString(files(cluster, "files")
                                    .mapToLong(File::length)
                                    .sum()));
                });
        for (Client client : clients) {
            client.verify(root);
        }
        root.update("DROP DATABASE crash FORCE");
        await("empty backends").atMost(PATIENCE).untilAsserted(() -> {
            assertThat(files(cluster, "files")).isEmpty();
            assertThat(files(cluster, "scratch").filter(file -> file.getName().matches("\\d+")))
                    .isEmpty();
        });
    }

    private static Stream<File> files(FaultyCluster cluster, String folder) {
        return cluster.backends().stream().flatMap(backend -> FaultyCluster.files(backend, folder).stream());
    }
}
