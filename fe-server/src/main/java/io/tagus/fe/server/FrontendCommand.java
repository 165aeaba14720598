package io.tagus.fe.server;

import io.netty.util.NetUtil;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.server.http.HttpServer;
import io.tagus.fe.server.wiring.Frontend;
import io.tagus.fe.server.wiring.ServerOptions;
import io.tagus.fe.server.wiring.Surroundings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.logging.log4j.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code tagus frontend}. */
@Command(
        name = "frontend",
        description = "Run a frontend alone in the foreground. It needs the setting cluster_token, and its backends "
                + "are added with ALTER SYSTEM ADD BACKEND.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
class FrontendCommand extends ServerCommand {
    private static final int DEFAULT_HTTP_PORT = 8030;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            defaultValue = "${sys:tagus.home:-.}/data",
            description = "Where the data and the log are kept. Default: data, beside bin.")
    Path dataFolder;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            defaultValue = "9030",
            description = "The MySQL port; 0 takes a free one. Default: ${DEFAULT-VALUE}.")
    int port;

    @Option(
            names = "--http-port",
            paramLabel = "PORT",
            description = "The port for Stream Load, the console and metrics; 0 takes a free one. Default: "
                    + DEFAULT_HTTP_PORT + ", or a free one with --port 0.")
    @Nullable
    Integer httpPort;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            defaultValue = "127.0.0.1",
            description = "The address to listen on. Beyond loopback, root must have a password. "
                    + "Default: ${DEFAULT-VALUE}.")
    InetAddress bind;

    ServerOptions options(Path folder, InetSocketAddress address, Map<String, String> settings) {
        return ServerOptions.frontendAlone(folder, address, settings);
    }

    @Override
    final Path dataFolder() {
        return dataFolder;
    }

    @Override
    final List<Integer> ports() {
        return List.of(port, httpPort());
    }

    private int httpPort() {
        return Objects.requireNonNullElse(httpPort, port == 0 ? 0 : DEFAULT_HTTP_PORT);
    }

    @Override
    final Started start(Path folder) {
        ServerOptions options = options(folder, new InetSocketAddress(bind, port), settings("be.conf", "fe.conf"));
        Frontend frontend = Frontend.start(options.withHttpPort(httpPort()), Surroundings.real());
        LogManager.getLogger(FrontendCommand.class).info("Listening on {}", frontend.address());
        return new Started(new RestartingFrontend(frontend, options)::close, announcement(frontend, folder));
    }

    private static List<String> announcement(Frontend frontend, Path dataFolder) {
        Cluster cluster = frontend.core().cluster();
        List<Node> nodes = frontend.core().sequencer().current().nodes();
        List<String> lines = new ArrayList<>(List.of(
                "Tagus is ready.",
                "  Data and log:  " + dataFolder,
                "  Backends:      " + countByGroup(nodes, Node.Role.DATA),
                "  Search nodes:  " + countByGroup(nodes, Node.Role.SEARCH)));
        nodes.stream()
                .filter(node -> !cluster.isAlive(node.id()))
                .forEach(node -> lines.add("  Not alive:     %s: %s"
                        .formatted(
                                node.isEmbedded() ? node.embeddedName() : Cluster.address(node),
                                cluster.health(node.id()).error())));
        InetAddress address = frontend.address().getAddress();
        String host = NetUtil.toAddressString(address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address);
        String http = (frontend.core().settings().get(HttpServer.REQUIRE_HTTPS) ? "https://" : "http://")
                + NetUtil.toSocketAddressString(host, frontend.httpPort());
        lines.add("  Console:       " + http + "/");
        lines.add("  Stream Load:   " + http);
        lines.add(
                "  Connect with:  mysql -h" + host + " -P" + frontend.address().getPort() + " -uroot");
        return lines;
    }

    private static String countByGroup(List<Node> nodes, Node.Role role) {
        Map<String, Long> counts = nodes.stream()
                .filter(node -> node.roles().contains(role))
                .collect(Collectors.groupingBy(Node::group, LinkedHashMap::new, Collectors.counting()));
        return counts.isEmpty()
                ? "none"
                : counts.entrySet().stream()
                        .map(count -> count.getKey() + "=" + count.getValue())
                        .collect(Collectors.joining(","));
    }
}
