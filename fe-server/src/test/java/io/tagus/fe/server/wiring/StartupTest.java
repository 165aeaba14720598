package io.tagus.fe.server.wiring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class StartupTest {
    @TempDir
    Path folder;

    @Test
    void aRestartKeepsIdsAddressesAndRetags() {
        try (TestServer server = TestServer.builder(folder)
                .backends("default=1,a=1")
                .searchNodes("default=1")
                .start()) {
            server.execute(
                    "ALTER SYSTEM MODIFY BACKEND '" + nodes(server).get(1).id() + "' SET ('tag.location' = 'b')");
            List<Node> before = nodes(server);
            assertThat(before)
                    .map(Node::embeddedName)
                    .containsExactly("data-default-1", "data-a-1", "search-default-1");

            server.restart();
            assertThat(nodes(server)).isEqualTo(before).map(Node::group).containsExactly("default", "b", "default");
            assertThat(server.column("SHOW BACKENDS", "Alive")).containsOnly("true");
        }
    }

    @Test
    void otherFlagsAddBackendsAndKeepThoseWithData() {
        try (TestServer server = TestServer.builder(folder).backends("old=1").start()) {
            server.execute(
                    "CREATE DATABASE d",
                    "CREATE TABLE d.t (id INT) DISTRIBUTED BY HASH(id) BUCKETS 1 "
                            + "PROPERTIES ('replication_allocation' = 'tag.location.old: 1')",
                    "INSERT INTO d.t VALUES (7)");
        }
        try (TestServer server = TestServer.builder(folder).backends("fresh=2").start()) {
            assertThat(nodes(server)).map(Node::group).containsExactly("old", "fresh", "fresh");
            assertThat(server.rows("SELECT * FROM d.t")).containsExactly("7");
        }
    }

    @Test
    void theDefaultNodesAreOnlyForANewFolder(@TempDir Path other) {
        try (Frontend fresh = Frontend.start(options(other, 0), Surroundings.real())) {
            assertThat(fresh.core().sequencer().current().nodes())
                    .map(Node::embeddedName)
                    .containsExactly("data-default-1", "data-online-1", "data-offline-1", "search-default-1");
        }
        TestServer.builder(folder).backends("only=1").start().close();
        try (Frontend again = Frontend.start(options(folder, 0), Surroundings.real())) {
            assertThat(again.core().sequencer().current().nodes())
                    .map(Node::group)
                    .containsExactly("only");
        }
    }

    @Test
    void aBackendThatIsDroppedAndAddedAgainKeepsItsFolder() {
        try (TestServer server = TestServer.builder(folder).manualJobs().start()) {
            String address = "'127.0.0.1:" + nodes(server).get(0).port() + "'";
            server.execute("ALTER SYSTEM DROPP BACKEND " + address, "ALTER SYSTEM ADD BACKEND " + address);
            server.restart();
            assertThat(nodes(server)).map(Node::embeddedName).containsExactly("data-default-1");
            assertThat(server.column("SHOW BACKENDS", "Alive")).containsExactly("true");
        }
    }

    @Test
    void anAddressWithNoEmbeddedBackendIsNotAlive() throws IOException {
        try (TestServer server =
                        TestServer.builder(folder).backends("").manualJobs().start();
                ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.execute("ALTER SYSTEM ADD BACKEND '127.0.0.1:" + listener.getLocalPort() + "'");
            server.core().jobs().runNow("heartbeat");
            assertThat(server.column("SHOW BACKENDS", "Alive")).containsExactly("false");
            assertThat(server.column("SHOW BACKENDS", "ErrMsg").get(0))
                    .contains("No embedded backend", "cluster_token");
            listener.setSoTimeout(1);
            assertThatThrownBy(listener::accept)
                    .as("a connection from the server")
                    .hasMessageContaining("timed out");
        }
    }

    @Test
    void aFrontendAloneStartsNoBackendAndAbandonsNone(@TempDir Path other) {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        Map<String, String> token = Map.of("cluster_token", "only-for-this-test");
        try (Frontend alone = Frontend.start(ServerOptions.frontendAlone(other, address, token), Surroundings.real())) {
            assertThat(alone.core().sequencer().current().nodes()).isEmpty();
        }
        TestServer.builder(folder).start().close();

        assertThatThrownBy(
                        () -> Frontend.start(ServerOptions.frontendAlone(folder, address, token), Surroundings.real()))
                .hasMessageContaining("has embedded backends");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void onlyTheServersUserCanReadTheData() throws IOException {
        TestServer.builder(folder).start().close();
        for (String name : List.of("catalog", "backends")) {
            assertThat(Files.getPosixFilePermissions(folder.resolve(name)))
                    .allMatch(permission -> permission.name().startsWith("OWNER"));
        }
    }

    @Test
    void aBusyPortLeavesTheFolderFree() throws IOException {
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> Frontend.start(options(folder, busy.getLocalPort()), Surroundings.real()))
                    .hasMessageContaining("Cannot listen on port " + busy.getLocalPort());
        }
        try (TestServer server = TestServer.builder(folder).start()) {
            assertThatThrownBy(() -> TestServer.builder(folder).start()).hasMessageContaining("in use");
            assertThat(server.value("SELECT 1")).isEqualTo("1");
        }
    }

    @Test
    void refusesAFileAsTheFolderAndASettingThatDoesNotExist() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));
        assertThatThrownBy(() -> TestServer.builder(file).start()).hasMessageContaining("Cannot use the data folder");
        assertThatThrownBy(() -> TestServer.builder(folder).set("colour", "red").start())
                .hasMessageContaining("'colour' does not exist");
    }

    /** Asks the check alone, so that nothing listens beyond loopback even if it is broken. */
    @Test
    void facesANetworkOnlyWhileRootHasAPassword() {
        InetAddress everywhere = new InetSocketAddress(0).getAddress();
        try (TestServer server = TestServer.builder(folder).start()) {
            server.execute("SET PASSWORD FOR admin = PASSWORD('two')");
            assertThatThrownBy(() -> Frontend.checkExposure(everywhere, state(server)))
                    .hasMessageContaining("root has no password");
            server.execute("SET PASSWORD FOR admin = PASSWORD('')", "SET PASSWORD FOR root = PASSWORD('one')");
            assertThatCode(() -> Frontend.checkExposure(everywhere, state(server)))
                    .doesNotThrowAnyException();
        }
    }

    private static ServerOptions options(Path data, int port) {
        return new ServerOptions(
                data, new InetSocketAddress(InetAddress.getLoopbackAddress(), port), null, null, Map.of());
    }

    private static CatalogState state(TestServer server) {
        return server.core().sequencer().current();
    }

    private static List<Node> nodes(TestServer server) {
        return state(server).nodes();
    }
}
