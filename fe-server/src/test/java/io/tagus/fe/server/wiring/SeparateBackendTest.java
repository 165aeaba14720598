package io.tagus.fe.server.wiring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.flight.ClusterToken;
import io.tagus.be.api.flight.RemoteBackends;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.engine.system.ReplicaState;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server with one embedded backend in {@code default}, and separate ones that it reaches over loopback. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@SuppressWarnings("NullAway.Init")
class SeparateBackendTest {
    private static final String TOKEN = "only-for-this-test";
    private static final String BOTH = "tag.location.default: 1, tag.location.far: 1";
    private static final Set<BackendStatus.Role> DATA = Set.of(BackendStatus.Role.DATA);

    @TempDir
    Path folder;

    private final Map<Integer, SeparateBackend> running = new HashMap<>();
    private TestServer server;

    @BeforeEach
    void startServer() {
        server = frontend("frontend");
        server.execute(
                "CREATE DATABASE d",
                "CREATE USER far",
                "GRANT SELECT_PRIV, LOAD_PRIV ON d.* TO far",
                "SET PROPERTY FOR 'far' 'resource_tags.location' = 'far'");
    }

    @AfterEach
    void stopAll() {
        server.close();
        running.values().forEach(SeparateBackend::close);
    }

    @Test
    void compositeValuesCrossTheNetwork() {
        join("one");
        join("two");
        String large = "170141183460469231731687303715884105727";
        server.execute(
                "CREATE TABLE d.t (id INT, n LARGEINT, m MAP<INT, ARRAY<STRING>>, s STRUCT<a: LARGEINT>, b BITMAP)"
                        + " DISTRIBUTED BY HASH(id) BUCKETS 4 PROPERTIES ('replication_allocation' = 'tag.location.far: 1')");

        try (SqlClient far = server.client("far", "")) {
            far.execute(IntStream.range(0, 8)
                    .mapToObj(id -> "(%s, %s, {1: ['a', NULL]}, {-%2$s}, '18446744073709551615')".formatted(id, large))
                    .collect(Collectors.joining(", ", "INSERT INTO d.t VALUES ", "")));

            assertThat(far.rows("SELECT n, m, s, b FROM d.t"))
                    .hasSize(8)
                    .containsOnly("%s|{1:[\"a\", null]}|{\"a\":-%1$s}|18446744073709551615".formatted(large));
        }
    }

    @Test
    void embeddedAndSeparateBackendsCopyFromEachOther() throws IOException {
        join("one");
        createTable(BOTH);
        Path csv = Files.writeString(folder.resolve("rows.csv"), "2\n3\n");
        server.execute("CREATE USER near", "GRANT SELECT_PRIV, LOAD_PRIV ON d.* TO near");

        try (SqlClient near = server.client("near", "");
                SqlClient far = server.client("far", "")) {
            near.execute("INSERT INTO d.t VALUES (1)");
            far.execute("LOAD DATA LOCAL INFILE '" + csv + "' INTO TABLE d.t");

            assertThat(near.value("SELECT SUM(id) FROM d.t")).isEqualTo("6");
            assertThat(far.value("SELECT SUM(id) FROM d.t")).isEqualTo("6");
        }
        assertThat(server.column("SHOW FRONTEND CONFIG LIKE 'cluster_token'", "Value"))
                .containsExactly("***");
    }

    @Test
    void aWriteMovesOnFromABackendThatIsNotYetKnownToBeDead() {
        List<Integer> ports = List.of(join("one"), join("two"));
        createTable("tag.location.default: 1, tag.location.far: 2");
        server.execute("CREATE TABLE d.near (id INT) DISTRIBUTED BY HASH(id) BUCKETS 1", "INSERT INTO d.t VALUES (1)");
        stop(ports.get(0));

        try (SqlClient far = server.client("far", "")) {
            // Each write picks one of the two at random: neither holds the target.
            for (int i = 0; i < 10; i++) {
                far.execute("INSERT INTO d.near SELECT id FROM d.t");
            }
        }

        assertThat(server.value("SELECT COUNT(*) FROM d.near")).isEqualTo("10");
        assertThat(shown(ports.get(0), "Alive")).isEqualTo("true");
    }

    @Test
    void rolesComeFromTheBackend() {
        int port = start("one", 0, Set.of(BackendStatus.Role.SEARCH), TOKEN);
        add("127.0.0.1", port);
        awaitAlive(port);
        assertThat(shown(port, "NodeRole")).isEqualTo("search");

        stop(port);
        start("one", port, Set.of(BackendStatus.Role.DATA, BackendStatus.Role.SEARCH), TOKEN);

        beatUntil(() -> shown(port, "NodeRole").equals("mix,search"));
    }

    @Test
    void aSecondAddressOfOneBackendIsNotUsed() {
        int port = join("one");

        add("localhost", port);

        beatUntil(() -> server.column("SHOW BACKENDS", "ErrMsg").get(2).contains("the folder of backend"));
        assertThat(server.column("SHOW BACKENDS", "Alive")).containsExactly("true", "true", "false");
    }

    @Test
    void anotherClustersBackendAndAnotherTokenAreShownAsSuch() {
        int taken = start("taken", 0, DATA, TOKEN);
        try (TestServer other = frontend("other")) {
            other.execute("ALTER SYSTEM ADD BACKEND '127.0.0.1:" + taken + "'");
            while (other.column("SHOW BACKENDS", "Alive").contains("false")) {
                beat(other);
            }
        }
        int stranger = start("stranger", 0, DATA, "some-other-secret");

        add("127.0.0.1", taken);
        add("127.0.0.1", stranger);

        beatUntil(() -> shown(taken, "ErrMsg").contains("belongs to cluster"));
        beatUntil(() -> shown(stranger, "ErrMsg").contains("cluster_token"));
        assertThat(server.column("SHOW BACKENDS", "Alive")).containsExactly("true", "false", "false");
        assertThat(server.rows("SHOW BACKENDS").toString()).doesNotContain(TOKEN, "some-other-secret");
    }

    @Test
    void aListingThatBeganBeforeABackendReturnedEmptyDoesNotCallItsReplicaGood() {
        int port = join("one");
        createTable("tag.location.far: 1");
        server.execute("INSERT INTO d.t VALUES (7)");
        CatalogState began = server.core().sequencer().current();

        restart(port, "empty");

        assertThat(ReplicaState.of(began, server.core().cluster(), began.partitions(began.table("d", "t"))))
                .extracting(ReplicaState::status)
                .containsExactly(ReplicaState.Status.DEAD);
    }

    @Test
    void theOnlyReplicaIsCompleteAgainWhenItsDiskIsBack() {
        int port = join("one");
        createTable("tag.location.far: 1");
        server.execute("INSERT INTO d.t VALUES (7)");

        restart(port, "empty");
        server.core().jobs().runNow("repair");
        server.core().jobs().runNow("collection");
        assertThat(statuses()).containsExactly("VERSION_ERROR");
        assertThat(server.error("SELECT * FROM d.t").getMessage()).contains("replica");
        assertThat(server.error("INSERT INTO d.t VALUES (8)").getMessage()).contains("Nothing was written");

        restart(port, "one");
        assertThat(server.rows("SELECT * FROM d.t")).containsExactly("7");
    }

    @Test
    void anOlderCopyOfTheFolderIsCaughtUp() throws IOException {
        int port = join("one");
        createTable(BOTH);
        server.execute("INSERT INTO d.t VALUES (1)");
        copy(
                folder.resolve("one/backend"),
                Files.createDirectory(folder.resolve("older")).resolve("backend"));
        server.execute("INSERT INTO d.t VALUES (2)");

        restart(port, "older");
        assertThat(statuses()).containsExactly("OK", "VERSION_ERROR");

        repair();
        try (SqlClient far = server.client("far", "")) {
            assertThat(far.value("SELECT SUM(id) FROM d.t")).isEqualTo("3");
        }
    }

    @Test
    void anEmbeddedBackendEmptiedWhileTheServerWasDownIsCaughtUp() throws IOException {
        int port = join("one");
        createTable(BOTH);
        server.execute("INSERT INTO d.t VALUES (1)");
        server.close();
        Files.move(folder.resolve("frontend/backends"), folder.resolve("lost"));

        server = frontend("frontend");
        awaitAlive(port);
        assertThat(statuses()).containsExactly("VERSION_ERROR", "OK");

        repair();
        stop(port);
        assertThat(server.rows("SELECT * FROM d.t")).containsExactly("1");
    }

    @Test
    void aFolderUnderAnotherBackendsAddressKeepsItsFiles() {
        int one = join("one");
        createTable("tag.location.far: 1");
        server.execute("INSERT INTO d.t VALUES (7)");
        int two = join("two");
        stop(one);
        stop(two);

        start("one", two, DATA, TOKEN);
        beatUntil(() -> shown(two, "ErrMsg").contains("the folder of backend"));
        server.core().jobs().runNow("collection");

        stop(two);
        start("one", one, DATA, TOKEN);
        awaitAlive(one);
        assertThat(server.rows("SELECT * FROM d.t")).containsExactly("7");
    }

    @Test
    void aTransactionOutlivesARestartOnlyIfItsFilesDo() {
        int port = join("one");
        createTable("tag.location.far: 1");
        try (SqlClient far = server.client("far", "")) {
            far.execute("BEGIN", "INSERT INTO d.t VALUES (1)");

            restart(port, "empty");

            assertThat(far.error("COMMIT").getMessage()).contains("Nothing was written");
            far.execute("BEGIN", "INSERT INTO d.t VALUES (2)");

            restart(port, "empty");

            far.execute("COMMIT");
            assertThat(far.rows("SELECT * FROM d.t")).containsExactly("2");
        }
    }

    @Test
    void aBackendWorksOnlyOnceItHasAnsweredAHeartbeat() {
        int port = start("one", 0, DATA, TOKEN);
        try (RemoteBackends remote = new RemoteBackends(new ClusterToken(TOKEN))) {
            assertThatThrownBy(remote.at(running.get(port).address())::listFiles)
                    .hasMessageContaining("just started");

            add("127.0.0.1", port);
            awaitAlive(port);

            assertThat(remote.at(running.get(port).address()).listFiles()).isEmpty();
        }
    }

    @Test
    void anAddressThatNeverAnswersHoldsUpNoOther() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {

            add("127.0.0.1", silent.getLocalPort());

            join("one");

            assertThat(server.column("SHOW BACKENDS", "Alive")).containsExactly("true", "false", "true");
        }
    }

    @Test
    void aBusyPortAFolderInUseAndNoTokenAreRefused() {
        int port = start("one", 0, DATA, TOKEN);

        assertThatThrownBy(() -> start("two", port, DATA, TOKEN)).hasMessageContainingAll("listen", "" + port);
        assertThatThrownBy(() -> start("one", 0, DATA, TOKEN)).hasMessageContaining("in use");
        assertThatThrownBy(() -> start("two", 0, DATA, " ")).hasMessageContaining("cluster_token is missing");
        start("two", 0, DATA, TOKEN);
    }

    private TestServer frontend(String name) {
        return TestServer.builder(folder.resolve(name))
                .set("cluster_token", TOKEN)
                .set("heartbeat_timeout_second", "3600")
                .manualJobs()
                .start();
    }

    private int start(String name, int port, Set<BackendStatus.Role> roles, String token) {
        SeparateBackend backend = SeparateBackend.start(
                folder.resolve(name),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                roles,
                Map.of("cluster_token", token),
                Surroundings.real());
        running.put(backend.address().port(), backend);
        return backend.address().port();
    }

    private void stop(int port) {
        running.remove(port).close();
    }

    /** No heartbeat falls between the stop and the start. */
    private void restart(int port, String name) {
        long id = Long.parseLong(shown(port, "BackendId"));
        BackendStatus.Run before = server.core().cluster().health(id).status().run();
        stop(port);
        start(name, port, DATA, TOKEN);
        beatUntil(() -> !server.core().cluster().health(id).status().run().equals(before));
    }

    private int join(String name) {
        int port = start(name, 0, DATA, TOKEN);
        add("127.0.0.1", port);
        awaitAlive(port);
        return port;
    }

    private void add(String host, int port) {
        server.execute("ALTER SYSTEM ADD BACKEND '%s:%s' PROPERTIES ('tag.location' = 'far')".formatted(host, port));
    }

    private void createTable(String allocation) {
        server.execute("CREATE TABLE d.t (id INT) DISTRIBUTED BY HASH(id) BUCKETS 1 "
                + "PROPERTIES ('replication_allocation' = '" + allocation + "')");
    }

    private void repair() {
        while (!statuses().equals(List.of("OK", "OK"))) {
            server.core().jobs().runNow("repair");
        }
    }

    private List<String> statuses() {
        return server.rows("SELECT STATUS FROM information_schema.replicas ORDER BY BACKEND_ID");
    }

    private String shown(int port, String column) {
        return server.column("SHOW BACKENDS", column)
                .get(server.column("SHOW BACKENDS", "HeartbeatPort").indexOf(Integer.toString(port)));
    }

    private void awaitAlive(int port) {
        beatUntil(() -> shown(port, "Alive").equals("true"));
    }

    private void beatUntil(BooleanSupplier condition) {
        do {
            beat(server);
        } while (!condition.getAsBoolean());
    }

    private static void beat(TestServer server) {
        server.core().cluster().greet(server.core().sequencer().current().nodes());
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> tree = Files.walk(from)) {
            for (Path path : tree.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }
}
