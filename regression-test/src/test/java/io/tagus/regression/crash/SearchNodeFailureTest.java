package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.regression.server.BackendProcess;
import io.tagus.regression.server.ServerProcess;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A frontend, a backend with both roles and a search node, each in its own process. */
@DisabledOnOs(OS.WINDOWS)
class SearchNodeFailureTest {
    private static final String TOKEN = "--set=cluster_token=only-for-this-test";
    private static final String QUERY =
            "SELECT COUNT(*), SUM(price) FROM d.m WHERE day >= '2024-01-01' AND price > 0.5 AND id > 0";
    private static final String HOLDERS = "SELECT COUNT(DISTINCT BACKEND_ID), COUNT(*) FROM information_schema.replicas"
            + " WHERE TABLE_NAME = 'm' AND STATUS = 'OK'";

    @Test
    void aKilledSearchNodesTabletsAreServedByAnother(@TempDir Path folder) throws Exception {
        String root = "--set=repository_root=" + folder.resolve("repositories");
        BackendProcess both =
                new BackendProcess(folder.resolve("both"), TOKEN, "--roles=data,search", "--set=file_cache_size_mb=64");
        BackendProcess search = new BackendProcess(folder.resolve("search"), TOKEN, "--roles=search");
        try (ServerProcess frontend = ServerProcess.frontend(folder.resolve("frontend"), TOKEN, root);
                Sql sql = new Sql(frontend.connect("root"))) {
            sql.update("ALTER SYSTEM ADD BACKEND '127.0.0.1:%s', '127.0.0.1:%s'".formatted(both.port(), search.port()));
            eventually(() -> !sql.column("SHOW BACKENDS", "Alive").contains("false"));
            mount(sql);
            assertThat(sql.rows(HOLDERS)).containsExactly("2 8");
            assertThat(sql.rows(QUERY)).containsExactly("40 60.00");

            search.kill();

            assertThat(sql.rows(QUERY)).containsExactly("40 60.00");
            eventually(() -> sql.rows(HOLDERS).equals(List.of("1 8")));

            search.start();
            eventually(() -> sql.rows(HOLDERS).equals(List.of("2 8")));
            assertThat(sql.rows(QUERY)).containsExactly("40 60.00");

            sql.update("DROP TABLE d.m");
            eventually(() -> sql.rows("SELECT USED_BYTES FROM information_schema.file_cache")
                    .equals(List.of("0", "0")));
        } finally {
            both.kill();
            search.kill();
        }
    }

    private static void mount(Sql sql) throws SQLException {
        sql.update("CREATE DATABASE d");
        sql.update("CREATE TABLE d.t (id INT, day DATE, price DECIMAL(4,2)) DISTRIBUTED BY HASH(id) BUCKETS 8");
        sql.update(IntStream.rangeClosed(1, 40)
                .mapToObj(id -> "(" + id + ", '2024-01-01', 1.50)")
                .collect(Collectors.joining(", ", "INSERT INTO d.t VALUES ", "")));
        sql.update("CREATE REPOSITORY r WITH LOCAL ON LOCATION 'r'");
        sql.update("BACKUP SNAPSHOT d.s TO r");
        eventually(() -> sql.column("SHOW BACKUP FROM d", "State").contains("FINISHED"));
        sql.update("RESTORE SNAPSHOT d.s FROM r ON (t AS m) PROPERTIES ('storage_type' = 'remote_snapshot')");
        eventually(() -> sql.column("SHOW RESTORE FROM d", "State").contains("FINISHED"));
    }

    private static void eventually(Callable<Boolean> condition) {
        await().pollInSameThread().atMost(Duration.ofMinutes(2)).until(condition);
    }
}
