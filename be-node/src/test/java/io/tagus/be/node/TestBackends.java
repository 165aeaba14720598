package io.tagus.be.node;

import io.tagus.be.api.Backend;
import io.tagus.be.api.flight.ClusterToken;
import io.tagus.be.api.flight.RemoteBackends;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.node.flight.BackendServer;
import io.tagus.common.settings.Settings;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Real backends in one folder, which find each other by number. */
final class TestBackends implements AutoCloseable {
    /** How a backend is reached, by tests and by its peers. */
    enum Transport {
        EMBEDDED,
        FLIGHT
    }

    private static final String LOOPBACK = "127.0.0.1";
    private static final ClusterToken TOKEN = new ClusterToken("of the tests");

    private final Path root;
    private final Settings settings;
    private final Random random = new Random(1);
    private final Map<BackendAddress, BackendNode> nodes = new ConcurrentHashMap<>();
    private final Map<Integer, BackendServer> servers = new ConcurrentHashMap<>();
    private final @Nullable RemoteBackends remotes;

    TestBackends(Path root) {
        this(root, Map.of());
    }

    TestBackends(Path root, Map<String, String> settings) {
        this(Transport.EMBEDDED, root, settings);
    }

    TestBackends(Transport transport, Path root) {
        this(transport, root, Map.of());
    }

    TestBackends(Transport transport, Path root, Map<String, String> settings) {
        this.root = root;
        this.settings = new Settings(BackendSettings.ALL, settings);
        this.remotes = transport == Transport.FLIGHT ? new RemoteBackends(TOKEN, Duration.ofSeconds(30)) : null;
    }

    /** Only a name: over Flight, each backend listens on a free port. */
    static BackendAddress address(int number) {
        return new BackendAddress(LOOPBACK, number);
    }

    /** The backend itself. */
    BackendNode get(int number) {
        return nodes.computeIfAbsent(
                address(number),
                address -> new BackendNode(
                        folder(number), address, peer -> at(peer.port()), settings, Clock.systemUTC(), random));
    }

    /** The backend as the transport shows it. */
    Backend at(int number) {
        if (remotes == null) {
            return get(number);
        }
        BackendServer server =
                servers.computeIfAbsent(number, unused -> BackendServer.start(get(number), LOOPBACK, 0, TOKEN));
        return remotes.at(new BackendAddress(LOOPBACK, server.port()));
    }

    Backend restart(int number) {
        Optional.ofNullable(servers.remove(number)).ifPresent(BackendServer::close);
        nodes.remove(address(number)).close();
        return at(number);
    }

    /** The Arrow memory that the transport holds, at both ends. */
    long bufferedBytes() {
        return (remotes == null ? 0 : remotes.bufferedBytes())
                + servers.values().stream()
                        .mapToLong(BackendServer::bufferedBytes)
                        .sum();
    }

    /** Its name has what SQL, globs and Hive paths would take for syntax. */
    Path folder(int number) {
        return root.resolve("it's [f1=" + number + "]");
    }

    Path file(int number, String fileId) {
        return folder(number).resolve("files").resolve(fileId);
    }

    @Override
    public void close() {
        if (remotes != null) {
            remotes.close();
        }
        servers.values().forEach(BackendServer::close);
        nodes.values().forEach(BackendNode::close);
    }
}
