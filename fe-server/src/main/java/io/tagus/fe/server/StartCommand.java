package io.tagus.fe.server;

import io.netty.util.NetUtil;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.server.wiring.Frontend;
import io.tagus.fe.server.wiring.NodeCounts;
import io.tagus.fe.server.wiring.ServerOptions;
import io.tagus.fe.server.wiring.Surroundings;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.logging.log4j.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code tagus start}. */
@Command(
        name = "start",
        sortOptions = false,
        sortSynopsis = false,
        description = "Run a frontend and embedded backends in the foreground, until SIGTERM or Ctrl-C.",
        footer = "%nTAGUS_JAVA_OPTS holds options for the JVM, such as -Xmx2g.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class StartCommand implements Callable<Integer> {
    private static final int LARGEST_PORT = 65_535;

    @Spec
    CommandSpec spec;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            defaultValue = "${sys:tagus.home:-.}/data",
            description = "Where the catalog, the tables and the log are kept. Default: data, beside bin.")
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
            defaultValue = "8030",
            description = "Reserved. This release has no HTTP interface, and nothing listens there.")
    int httpPort;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            defaultValue = "127.0.0.1",
            description = "The address to listen on. Beyond loopback, root must have a password. "
                    + "Default: ${DEFAULT-VALUE}.")
    InetAddress bind;

    @Option(
            names = "--backends",
            paramLabel = "GROUP=N,...",
            description = "Embedded backends in each resource group. Those of earlier starts are kept. "
                    + "Default for a new data folder: " + NodeCounts.DEFAULT_BACKENDS + ".")
    @Nullable
    NodeCounts backends;

    @Option(
            names = "--search-nodes",
            paramLabel = "GROUP=N,...",
            description = "The same for search nodes, which hold no tables. Default for a new data folder: "
                    + NodeCounts.DEFAULT_SEARCH_NODES + ".")
    @Nullable
    NodeCounts searchNodes;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A setting, overriding conf/fe.conf and conf/be.conf. May be repeated.")
    Map<String, String> overrides = new LinkedHashMap<>();

    @Override
    public Integer call() throws InterruptedException {
        ServerOptions options = options();
        Path logFolder = options.dataFolder().resolve("log");
        // conf/log4j2.xml reads this, so no class with a logger may be loaded before.
        System.setProperty("tagus.log.dir", logFolder.toString());
        StopSignals signals = StopSignals.install();
        try (Frontend frontend = Frontend.start(options, Surroundings.real())) {
            LogManager.getLogger(StartCommand.class).info("Listening on {}", frontend.address());
            announce(frontend, options.dataFolder(), spec.commandLine().getOut());
            signals.await();
        }
        LogManager.getLogger(StartCommand.class).info("Stopped");
        spec.commandLine().getOut().println("Tagus has stopped.");
        return ExitCode.OK;
    }

    private ServerOptions options() {
        for (int number : List.of(port, httpPort)) {
            if (number < 0 || number > LARGEST_PORT) {
                throw new ParameterException(
                        spec.commandLine(), "A port is from 0 to " + LARGEST_PORT + ", not " + number);
            }
        }
        Map<String, String> settings = new LinkedHashMap<>();
        String home = System.getProperty("tagus.home");
        if (home != null) {
            settings.putAll(ConfigFiles.read(Path.of(home, "conf")));
        }
        settings.putAll(overrides);
        return new ServerOptions(
                dataFolder.toAbsolutePath().normalize(),
                new InetSocketAddress(bind, port),
                backends,
                searchNodes,
                settings);
    }

    private static void announce(Frontend frontend, Path dataFolder, PrintWriter out) {
        Cluster cluster = frontend.core().cluster();
        List<Node> nodes = frontend.core().sequencer().current().nodes().stream()
                .filter(node -> node.embeddedName() != null)
                .toList();
        out.println("Tagus is ready.");
        out.println("  Data and log:  " + dataFolder);
        out.println("  Backends:      " + countByGroup(nodes, Node.Role.DATA));
        out.println("  Search nodes:  " + countByGroup(nodes, Node.Role.SEARCH));
        nodes.stream()
                .filter(node -> !cluster.isAlive(node.id()))
                .forEach(node -> out.println("  Not alive:     " + node.embeddedName() + ": "
                        + cluster.health(node.id()).error()));
        InetAddress address = frontend.address().getAddress();
        String host = NetUtil.toAddressString(address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address);
        out.println(
                "  Connect with:  mysql -h" + host + " -P" + frontend.address().getPort() + " -uroot");
        out.flush();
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
