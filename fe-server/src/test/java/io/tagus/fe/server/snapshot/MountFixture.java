package io.tagus.fe.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.server.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The steps that tests of mounted tables share. */
public final class MountFixture {
    static final String REMOTE = "'storage_type' = 'remote_snapshot'";

    private MountFixture() {}

    /** Database d, repository r, and snapshot s of table t: six buckets, whose 600 values of n add up to 180300. */
    static void prepare(TestServer server) {
        server.execute(
                "CREATE DATABASE d",
                "USE d",
                "CREATE REPOSITORY r WITH LOCAL ON LOCATION 'r'",
                "CREATE TABLE t (id INT, n INT) UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 6"
                        + " PROPERTIES ('replication_num' = '1', 'changelog.enable' = 'true')",
                IntStream.rangeClosed(1, 600)
                        .mapToObj(i -> "(" + i + ", " + i + ")")
                        .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
        backUp(server, "s", "t");
    }

    public static void backUp(TestServer server, String snapshot, String table) {
        server.execute("BACKUP SNAPSHOT %s TO r ON (%s)".formatted(snapshot, table));
        assertThat(outcome(server, "BACKUP")).isEqualTo("FINISHED");
    }

    public static void mount(TestServer server, String snapshot, String tables, String allocation) {
        server.execute("RESTORE SNAPSHOT %s FROM r ON (%s) PROPERTIES (%s, 'replication_allocation' = '%s')"
                .formatted(snapshot, tables, REMOTE, allocation));
        assertThat(outcome(server, "RESTORE")).isEqualTo("FINISHED");
    }

    /** Waits for the latest job of a kind to end. */
    static String outcome(TestServer server, String kind) {
        return await().pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .until(
                        () -> {
                            List<String> states = server.column("SHOW " + kind, "State");
                            return states.get(states.size() - 1);
                        },
                        Set.of("FINISHED", "CANCELLED")::contains);
    }

    /** The backend of each replica of a table, in order. */
    static List<String> holders(TestServer server, String table) {
        return server.rows(
                "SELECT BACKEND_ID FROM information_schema.replicas WHERE TABLE_NAME = '%s' ORDER BY TABLET_ID, 1"
                        .formatted(table));
    }

    static List<String> backends(TestServer server, String role) {
        return server.column("SHOW BACKENDS WHERE NodeRole = '" + role + "'", "BackendId");
    }
}
