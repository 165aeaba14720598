package io.tagus.fe.server.wiring;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a server is started with.
 *
 * @param address where clients connect; port 0 takes any free one
 * @param backends the embedded data nodes; null for those that the data folder has, or the defaults in a new one
 * @param searchNodes the same, for embedded search nodes
 * @param embeds false for a frontend whose backends are all separate
 * @param httpPort the HTTP port, at the same address; 0 takes any free one
 */
public record ServerOptions(
        Path dataFolder,
        InetSocketAddress address,
        @Nullable NodeCounts backends,
        @Nullable NodeCounts searchNodes,
        Map<String, String> settings,
        boolean embeds,
        int httpPort) {
    /** A frontend with embedded backends. */
    public ServerOptions(
            Path dataFolder,
            InetSocketAddress address,
            @Nullable NodeCounts backends,
            @Nullable NodeCounts searchNodes,
            Map<String, String> settings) {
        this(dataFolder, address, backends, searchNodes, settings, true, 0);
    }

    public static ServerOptions frontendAlone(
            Path dataFolder, InetSocketAddress address, Map<String, String> settings) {
        return new ServerOptions(dataFolder, address, null, null, settings, false, 0);
    }

    public ServerOptions withHttpPort(int port) {
        return new ServerOptions(dataFolder, address, backends, searchNodes, settings, embeds, port);
    }

    public ServerOptions listeningOn(InetSocketAddress mysql, int http) {
        return new ServerOptions(dataFolder, mysql, backends, searchNodes, settings, embeds, http);
    }
}
