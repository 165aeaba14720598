package io.tagus.fe.server;

import io.tagus.be.api.Backend;
import io.tagus.fe.catalog.CatalogStore;
import io.tagus.fe.server.wiring.Core;
import io.tagus.fe.server.wiring.Frontend;
import io.tagus.fe.server.wiring.NodeCounts;
import io.tagus.fe.server.wiring.ServerOptions;
import io.tagus.fe.server.wiring.Surroundings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The whole server in this process, on a free loopback port. Its own SQL calls share one connection as root. */
public final class TestServer implements SqlCalls, AutoCloseable {
    /** By default: one backend in {@code default}, no search node, the real clock in UTC, and jobs that run. */
    public static final class Builder {
        private final Path folder;
        private final Map<String, String> settings = new LinkedHashMap<>();
        private String backends = "default=1";
        private String searchNodes = "";
        private Clock clock = Clock.systemUTC();
        private UnaryOperator<CatalogStore> storeWrapper = store -> store;
        private BiFunction<String, Backend, Backend> backendWrapper = (name, backend) -> backend;
        private boolean runsJobs = true;
        private boolean embeds = true;

        private Builder(Path folder) {
            this.folder = folder;
        }

        public Builder backends(String counts) {
            backends = counts;
            return this;
        }

        public Builder searchNodes(String counts) {
            searchNodes = counts;
            return this;
        }

        /** As {@code tagus frontend}: with no embedded nodes. */
        public Builder frontendAlone() {
            embeds = false;
            return this;
        }

        public Builder set(String name, String value) {
            settings.put(name, value);
            return this;
        }

        public Builder clock(Clock replacement) {
            clock = replacement;
            return this;
        }

        public Builder wrapStore(UnaryOperator<CatalogStore> wrapper) {
            storeWrapper = wrapper;
            return this;
        }

        /** The wrapper gets each backend with its folder's name, such as {@code data-default-1}. */
        public Builder wrapBackends(BiFunction<String, Backend, Backend> wrapper) {
            backendWrapper = wrapper;
            return this;
        }

        /** Periodic work runs only through {@code core().jobs().runNow(name)}. */
        public Builder manualJobs() {
            runsJobs = false;
            return this;
        }

        public TestServer start() {
            HotCacheMode.forced().ifPresent(mode -> mode.applyTo(this));
            return new TestServer(
                    new ServerOptions(
                            folder,
                            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                            NodeCounts.parse(backends),
                            NodeCounts.parse(searchNodes),
                            Map.copyOf(settings),
                            embeds,
                            0),
                    new Surroundings(clock, new Random(), storeWrapper, backendWrapper, runsJobs));
        }
    }

    private final ServerOptions options;
    private final Surroundings surroundings;
    private Frontend frontend;
    private SqlClient root;

    private TestServer(ServerOptions options, Surroundings surroundings) {
        this.options = options;
        this.surroundings = surroundings;
        this.frontend = Frontend.start(options, surroundings);
        this.root = client("root", "");
    }

    public static Builder builder(Path folder) {
        return new Builder(folder);
    }

    public Frontend frontend() {
        return frontend;
    }

    public Core core() {
        return frontend.core();
    }

    public int port() {
        return frontend.address().getPort();
    }

    @Override
    public Connection connection() {
        return root.connection();
    }

    /** A connection with no default database, on which LOAD DATA LOCAL is allowed. */
    public SqlClient client(String user, String password) {
        try {
            return new SqlClient(connect(user, password, "allowLoadLocalInfile=true"));
        } catch (SQLException e) {
            throw new SqlClient.Failure("connect as " + user, e);
        }
    }

    /** @param options Connector/J's, as in a URL: {@code a=1&b=2} */
    public Connection connect(String user, String password, String options) throws SQLException {
        return DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + port() + "/?" + options, user, password);
    }

    /** Stops and starts on the same folder, with a new port. Root's connection keeps its default database. */
    public void restart() {
        String database = value("SELECT DATABASE()");
        close();
        frontend = Frontend.start(options, surroundings);
        root = client("root", "");
        if (database != null) {
            execute("USE `" + database + "`");
        }
    }

    /** Runs some work on several threads at once, each with its number and a connection as root, and waits for all. */
    public void concurrently(int clients, ObjIntConsumer<SqlClient> work) {
        IntStream.range(0, clients)
                .mapToObj(number -> CompletableFuture.runAsync(
                        () -> {
                            try (SqlClient client = client("root", "")) {
                                work.accept(client, number);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Override
    public void close() {
        try {
            root.close();
        } finally {
            frontend.close();
        }
    }
}
