package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.regression.server.BackendProcess;
import io.tagus.regression.server.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A frontend and four backends as processes, and what can happen to them. A fault is over when its method returns. */
final class FaultyCluster implements AutoCloseable {
    private static final String TOKEN = "cluster_token=only-for-this-test";
    private static final List<String> SETTINGS = List.of(
            TOKEN,
            "heartbeat_timeout_second=2",
            "tablet_repair_delay_factor_second=1",
            "compaction_interval_second=1",
            "compaction_min_files=4",
            "file_collection_interval_second=1",
            "scrub_interval_second=5");

    /** A snapshot that is an hour ahead of the clock is refused. */
    private static final int MOST_MINUTES_OFF = 25;

    enum Fault {
        KILL_FRONTEND,
        PAUSE_FRONTEND,
        FILL_FRONTEND_DISK,
        KILL_BACKEND,
        PAUSE_BACKEND,
        FILL_BACKEND_DISK,
        CUT_FILES,
        ALTER_FILES,
        STEP_CLOCK
    }

    private final Path folder;
    private final Random random;
    private final List<BackendProcess> backends = new ArrayList<>();
    private volatile ServerProcess frontend;
    private Duration offset = Duration.ZERO;

    FaultyCluster(Path folder, Random random) throws IOException {
        this.folder = folder;
        this.random = random;
        for (int i = 0; i < 4; i++) {
            backends.add(new BackendProcess(
                    folder.resolve("backend" + i),
                    "--set=" + TOKEN,
                    "--set=backend_threads=1",
                    "--set=heartbeat_timeout_second=2"));
        }
        startFrontend();
    }

    List<BackendProcess> backends() {
        return backends;
    }

    Sql connect() throws SQLException {
        return new Sql(frontend.connect("root"));
    }

    void suffer(Fault fault) throws IOException, InterruptedException, SQLException {
        BackendProcess backend = backends.get(random.nextInt(backends.size()));
        long millis = 500 + random.nextInt(3500);
        // Only one disk decays: with more, the last copy of a file could be hit before it is repaired.
        BackendProcess decaying = backends.get(0);
        Random damage = new Random(random.nextLong());
        switch (fault) {
            case KILL_FRONTEND -> {
                frontend.kill();
                startFrontend();
            }
            case PAUSE_FRONTEND -> {
                frontend.freeze();
                Thread.sleep(millis);
                frontend.thaw();
            }
            case FILL_FRONTEND_DISK -> {
                frontend.setDiskFull(true);
                try (Sql sql = connect()) {
                    assertThatThrownBy(() -> sql.update("SET PROPERTY FOR admin 'resource_tags.location' = 'default'"))
                            .as("a commit on a full disk")
                            .hasMessageContaining("catalog");
                }
                Thread.sleep(millis);
                frontend.setDiskFull(false);
            }
            case KILL_BACKEND -> {
                backend.kill();
                Thread.sleep(millis);
                backend.start();
            }
            case PAUSE_BACKEND -> {
                backend.freeze();
                Thread.sleep(millis);
                backend.thaw();
            }
            case FILL_BACKEND_DISK -> {
                backend.setDiskFull(true);
                Thread.sleep(millis);
                backend.setDiskFull(false);
            }
            case CUT_FILES -> damage(decaying, damage, file -> file.setLength(file.length() / 2));
            case ALTER_FILES -> {
                // A change between a file's check and its read would go unseen, so this happens while the backend is
                // down.
                decaying.kill();
                damage(decaying, damage, file -> {
                    file.seek(damage.nextLong(Math.max(1, file.length())));
                    file.writeLong(damage.nextLong());
                });
                decaying.start();
            }
            case STEP_CLOCK -> {
                frontend.stepClock(Duration.ofMinutes(random.nextInt(1, MOST_MINUTES_OFF)));
                Thread.sleep(millis);
                offset = Duration.ofMinutes(-random.nextInt(1, MOST_MINUTES_OFF));
                frontend.stepClock(offset);
            }
        }
    }

    /** Those in a folder of a backend: {@code files} or {@code scratch}. */
    static List<File> files(BackendProcess backend, String folder) {
        return Stream.of(backend.dataFolder()
                        .resolve("backend")
                        .resolve(folder)
                        .toFile()
                        .listFiles())
                .sorted()
                .toList();
    }

    private interface Damage {
        void apply(RandomAccessFile file) throws IOException;
    }

    /** To every third file. */
    private static void damage(BackendProcess backend, Random random, Damage damage) throws IOException {
        int turn = random.nextInt(3);
        for (File file : files(backend, "files")) {
            if (turn++ % 3 == 0 && file.exists()) {
                try (RandomAccessFile opened = new RandomAccessFile(file, "rw")) {
                    damage.apply(opened);
                }
            }
        }
    }

    private void startFrontend() throws IOException {
        frontend = ServerProcess.withSteppedClock(folder.resolve("frontend"), offset, SETTINGS);
    }

    @Override
    public void close() {
        backends.forEach(BackendProcess::kill);
        frontend.kill();
    }
}
