package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.regression.server.BackendProcess;
import io.tagus.regression.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * SIGKILL in the middle of a backup, and of a restore into another cluster. The second table's file is swapped for a named
 * pipe, so each job stands still when it has copied the first table's.
 */
@DisabledOnOs(OS.WINDOWS)
class SnapshotCrashTest {
    private static final String TOKEN = "--set=cluster_token=only-for-this-test";
    private static final String REPOSITORY = "CREATE REPOSITORY r WITH LOCAL ON LOCATION 'r'";

    @Test
    void aKilledJobLeavesNoHalfSnapshotAndNoHalfTable(@TempDir Path folder) throws Exception {
        String root = "--set=repository_root=" + folder.resolve("root");
        Path objects = folder.resolve("root/r/data");
        String secondFile = backUp(folder.resolve("first"), root, objects);
        restore(folder.resolve("second"), root, objects.resolve(secondFile));
    }

    /** Returns the id of the second table's file. */
    private static String backUp(Path folder, String root, Path objects) throws Exception {
        Path files = folder.resolve("data/backends/data-default-1/files");
        String secondFile;
        try (ServerProcess server = ServerProcess.start(folder, root, "--backends=default=1");
                Sql sql = new Sql(server.connect("root"))) {
            sql.update("CREATE DATABASE d");
            sql.update(REPOSITORY);
            sql.update("CREATE TABLE d.a (id INT) DISTRIBUTED BY HASH(id) BUCKETS 1");
            sql.update("CREATE TABLE d.b LIKE d.a");
            sql.update("INSERT INTO d.a VALUES (1)");
            List<String> first = names(files);
            sql.update("INSERT INTO d.b VALUES (2)");
            secondFile = names(files).stream()
                    .filter(name -> !first.contains(name))
                    .findFirst()
                    .orElseThrow();

            byte[] bytes = block(files.resolve(secondFile));
            sql.update("BACKUP SNAPSHOT d.s TO r");
            eventually(() -> names(objects).equals(first));
            server.kill();
            unblock(files.resolve(secondFile), bytes);
        }
        try (ServerProcess server = ServerProcess.start(folder, root);
                Sql sql = new Sql(server.connect("root"))) {
            awaitStates(sql, "BACKUP", "CANCELLED");
            assertThat(sql.rows("SHOW SNAPSHOT ON r")).isEmpty();
            sql.update("BACKUP SNAPSHOT d.s TO r");
            awaitStates(sql, "BACKUP", "CANCELLED", "FINISHED");
        }
        return secondFile;
    }

    private static void restore(Path folder, String root, Path secondObject) throws Exception {
        BackendProcess backend = new BackendProcess(folder.resolve("backend"), TOKEN);
        try {
            try (ServerProcess frontend = ServerProcess.frontend(folder, root, TOKEN);
                    Sql sql = new Sql(frontend.connect("root"))) {
                sql.update("ALTER SYSTEM ADD BACKEND '127.0.0.1:" + backend.port() + "'");
                sql.awaitBackend();
                sql.update("CREATE DATABASE d");
                sql.update(REPOSITORY + " PROPERTIES ('take_over' = 'true')");

                byte[] bytes = block(secondObject);
                sql.update("RESTORE SNAPSHOT d.s FROM r");
                eventually(() ->
                        names(backend.dataFolder().resolve("backend/files")).size() == 1);
                frontend.kill();
                backend.kill();
                unblock(secondObject, bytes);
            }
            backend.start();
            try (ServerProcess frontend = ServerProcess.frontend(folder, root, TOKEN);
                    Sql sql = new Sql(frontend.connect("root"))) {
                sql.awaitBackend();
                awaitStates(sql, "RESTORE", "CANCELLED");
                assertThat(sql.rows("SHOW TABLES FROM d")).isEmpty();
                sql.update("RESTORE SNAPSHOT d.s FROM r");
                awaitStates(sql, "RESTORE", "CANCELLED", "FINISHED");
                assertThat(sql.rows("SELECT * FROM d.a, d.b")).containsExactly("1 2");

                sql.update("DROP SNAPSHOT s ON r");
                assertThat(secondObject).doesNotExist();
                sql.update("BACKUP SNAPSHOT d.s TO r");
                awaitStates(sql, "BACKUP", "FINISHED");
                assertThat(secondObject).exists();
            }
        } finally {
            backend.kill();
        }
    }

    private static byte[] block(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        Files.delete(file);
        assertThat(new ProcessBuilder("mkfifo", file.toString())
                        .start()
                        .onExit()
                        .join()
                        .exitValue())
                .isZero();
        return bytes;
    }

    private static void unblock(Path file, byte[] bytes) throws IOException {
        Files.delete(file);
        Files.write(file, bytes);
    }

    private static List<String> names(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    private static void awaitStates(Sql sql, String kind, String... states) {
        eventually(() -> sql.column("SHOW " + kind + " FROM d", "State").equals(List.of(states)));
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(1)).until(condition);
    }
}
