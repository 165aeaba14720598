package io.tagus.fe.server.wiring;

import io.netty.util.NetUtil;
import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.flight.ClusterToken;
import io.tagus.be.api.flight.RemoteBackends;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.node.BackendNode;
import io.tagus.be.node.BackendSettings;
import io.tagus.be.node.flight.BackendServer;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.cluster.Cluster;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A backend with no frontend beside it: its folder, its node, and the port on which both frontend and peers call. */
public final class SeparateBackend implements AutoCloseable {
    private final BackendAddress address;
    private final Jobs parts;

    private SeparateBackend(BackendAddress address, Jobs parts) {
        this.address = address;
        this.parts = parts;
    }

    /** Returns once it answers heartbeats. If it throws, all that it opened has been closed. */
    public static SeparateBackend start(
            Path dataFolder,
            InetSocketAddress bind,
            Set<BackendStatus.Role> roles,
            Map<String, String> values,
            Surroundings outside) {
        Settings settings = new Settings(knownSettings(), values);
        ClusterToken token = TokenSetting.require(settings, "be.conf");
        String host = NetUtil.toAddressString(bind.getAddress());
        Jobs parts = new Jobs();
        try {
            DataFolder folder = parts.closeOnStop(DataFolder.open(dataFolder));
            Duration patience = Duration.ofSeconds(settings.get(Cluster.HEARTBEAT_TIMEOUT));
            RemoteBackends peers = parts.closeOnStop(new RemoteBackends(token, patience));
            Doorway doorway = parts.closeOnStop(new Doorway());
            // The port comes first, because the node must know the address that its peers use.
            BackendServer server =
                    parts.closeOnStop(BackendServer.start(doorway.backend(), host, bind.getPort(), token));
            BackendAddress address = new BackendAddress(host, server.port());
            doorway.leadTo(new BackendNode(
                    folder.soleBackend(), address, roles, peers, settings, outside.clock(), outside.random()));
            return new SeparateBackend(address, parts);
        } catch (RuntimeException | Error e) {
            parts.close();
            throw e;
        }
    }

    public BackendAddress address() {
        return address;
    }

    @Override
    public void close() {
        parts.close();
    }

    static List<Setting<?>> knownSettings() {
        return Stream.<List<Setting<?>>>of(
                        BackendSettings.ALL, TokenSetting.SETTINGS, List.of(Cluster.HEARTBEAT_TIMEOUT))
                .flatMap(List::stream)
                .filter(setting -> !setting.equals(BackendSettings.FRONTEND_MEMORY_LIMIT_MB))
                .toList();
    }
}
