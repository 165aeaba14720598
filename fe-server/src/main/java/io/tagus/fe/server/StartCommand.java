package io.tagus.fe.server;

import io.tagus.fe.server.wiring.NodeCounts;
import io.tagus.fe.server.wiring.ServerOptions;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code tagus start}. */
@Command(
        name = "start",
        description = "Run a frontend and embedded backends in the foreground, until SIGTERM or Ctrl-C.")
final class StartCommand extends FrontendCommand {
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

    @Override
    ServerOptions options(Path folder, InetSocketAddress address, Map<String, String> settings) {
        return new ServerOptions(folder, address, backends, searchNodes, settings);
    }
}
