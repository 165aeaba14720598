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
 */
public record ServerOptions(
        Path dataFolder,
        InetSocketAddress address,
        @Nullable NodeCounts backends,
        @Nullable NodeCounts searchNodes,
        Map<String, String> settings) {}
