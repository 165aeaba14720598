package io.tagus.fe.server.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Repair on its own threads, as in a running server. */
class RepairSchedulingTest {
    private static final int TABLETS = 100;

    @Test
    void aBackendThatHangsHoldsUpNoOtherMove(@TempDir Path folder) {
        BackendTaps taps = new BackendTaps();
        CompletableFuture<Boolean> thaw = new CompletableFuture<>();
        try (TestServer server = TestServer.builder(folder)
                .backends("a=1,b=1,c=1,d=1")
                .wrapBackends((name, backend) -> taps.wrap(backend))
                .start()) {
            server.execute("CREATE DATABASE d", "USE d");
            create(server, "stuck", "a");
            create(server, "free", "c");
            Node frozen = server.core().sequencer().current().nodes().stream()
                    .filter(node -> node.group().equals("b"))
                    .findFirst()
                    .orElseThrow();
            taps.beforeEachFetch(server.core().cluster().backend(frozen), thaw::join);
            try {
                server.execute("ALTER TABLE stuck SET ('replication_allocation' = 'tag.location.b: 1')");
                await().until(() -> !server.core().moves().running().isEmpty());
                server.execute("ALTER TABLE free SET ('replication_allocation' = 'tag.location.d: 1')");

                awaitAllIn(server, "free", "d");
                assertThat(server.core().moves().running())
                        .filteredOn(status -> status.move().backendId() == frozen.id())
                        .hasSize(2);
                assertThat(server.column("SHOW PROC '/cluster_balance/pending_tablets'", "TabletId"))
                        .hasSize(TABLETS - 2)
                        .doesNotHaveDuplicates();
                assertThat(server.value("SELECT COUNT(*) FROM stuck")).isEqualTo("1000");
            } finally {
                thaw.complete(true);
            }
            awaitAllIn(server, "stuck", "b");
            assertThat(server.value("SELECT COUNT(*) FROM stuck JOIN free USING (k)"))
                    .isEqualTo("1000");
        }
    }

    private static void create(TestServer server, String table, String group) {
        server.execute(
                "CREATE TABLE %s (k INT) DISTRIBUTED BY HASH(k) BUCKETS %s PROPERTIES ('replication_allocation' = 'tag.location.%s: 1')"
                        .formatted(table, TABLETS, group),
                "INSERT INTO " + table + " VALUES "
                        + IntStream.range(0, 1000).mapToObj(k -> "(" + k + ")").collect(Collectors.joining(",")));
    }

    private static void awaitAllIn(TestServer server, String table, String group) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(server.rows(
                                "SELECT RESOURCE_GROUP, STATUS, COUNT(*) FROM information_schema.replicas WHERE TABLE_NAME = '"
                                        + table + "' GROUP BY 1, 2"))
                        .isEqualTo(List.of(group + "|OK|" + TABLETS)));
    }
}
