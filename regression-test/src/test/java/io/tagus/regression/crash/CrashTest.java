package io.tagus.regression.crash;

import static org.awaitility.Awaitility.await;

import io.tagus.regression.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a real server with SIGKILL while clients write, consume streams and refresh a view, and while it compacts and
 * collects files. The seed fixes the statements and how many precede each kill; the checks hold for any interleaving.
 */
class CrashTest {
    private static final long SEED = Long.getLong("crash.seed", 1);
    private static final int ROUNDS = Integer.getInteger("crash.rounds", 3);
    private static final boolean CLOUD = Boolean.getBoolean("crash.cloud");
    private static final Duration ROUND_LIMIT = Duration.ofMinutes(3);
    private static final List<String> GROUPS = List.of("group_a", "group_b");

    @TempDir
    private Path folder;

    private final Random random = new Random(SEED);
    private final List<Client> clients = Books.clients(random, new CompactionWatcher("crash.events"));

    @Test
    void nothingIsLostHalfAppliedOrConsumedTwice() throws IOException, InterruptedException {
        for (int kills = 0; kills <= ROUNDS; kills++) {
            try (ServerProcess server = start()) {
                if (kills == 0) {
                    createSchema(server);
                } else {
                    verify(server);
                }
                if (kills < ROUNDS) {
                    killUnderLoad(server);
                }
            } catch (SQLException | ExecutionException | AssertionError e) {
                throw new AssertionError("After %d kills with -Dcrash.seed=%d: %s".formatted(kills, SEED, e), e);
            }
        }
    }

    private ServerProcess start() throws IOException {
        return ServerProcess.start(
                folder,
                "--backends=group_a=2,group_b=2",
                "--set=compaction_interval_second=1",
                "--set=compaction_min_files=2",
                "--set=file_collection_interval_second=1",
                "--set=deploy_mode=" + (CLOUD ? "cloud" : "local"),
                "--set=storage_location=" + (CLOUD ? "file://" + folder.resolve("shared") : ""));
    }

    private static void createSchema(ServerProcess server) throws SQLException {
        try (Sql root = new Sql(server.connect("root"))) {
            Books.create(root, "tag.location.group_a: 1, tag.location.group_b: 1");
            for (String group : GROUPS) {
                root.update("CREATE USER " + group);
                root.update("GRANT ADMIN_PRIV ON *.*.* TO " + group);
                root.update("SET PROPERTY FOR '%s' 'resource_tags.location' = '%s'".formatted(group, group));
            }
        }
    }

    /** A group's user reads only that group's replicas, ADMIN_PRIV or not, so this checks every copy. */
    private void verify(ServerProcess server) throws SQLException {
        for (String group : GROUPS) {
            try (Sql reader = new Sql(server.connect(group))) {
                for (Client client : clients) {
                    client.verify(reader);
                }
            }
        }
    }

    /** Clients never pause, so the kill finds each of them somewhere inside a statement. */
    private void killUnderLoad(ServerProcess server) throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newCachedThreadPool();
        AtomicBoolean killed = new AtomicBoolean();
        List<CountDownLatch> quotas = new ArrayList<>();
        List<Future<?>> runs = new ArrayList<>();
        for (Client client : clients) {
            CountDownLatch quota = new CountDownLatch(3 + random.nextInt(6));
            String user = GROUPS.get(random.nextInt(GROUPS.size()));
            quotas.add(quota);
            runs.add(threads.submit(() -> {
                try (Sql sql = new Sql(server.connect(user))) {
                    while (true) {
                        client.step(sql);
                        quota.countDown();
                    }
                } catch (SQLException e) {
                    if (!killed.get()) {
                        throw e;
                    }
                    return null;
                }
            }));
        }
        try {
            await().atMost(ROUND_LIMIT)
                    .until(() -> runs.stream().anyMatch(Future::isDone)
                            || quotas.stream().allMatch(quota -> quota.getCount() == 0));
        } finally {
            killed.set(true);
            server.kill();
            threads.shutdown();
        }
        for (Future<?> run : runs) {
            run.get();
        }
    }
}
