package io.tagus.fe.server.wiring;

import io.tagus.be.api.Backend;
import io.tagus.be.api.BackendDirectory;
import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.flight.ClusterToken;
import io.tagus.be.api.flight.RemoteBackends;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.node.BackendNode;
import io.tagus.be.node.flight.BackendServer;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The backends inside this process, by address. Calls to them skip the network. Only with a cluster token is any other address called, and do they listen for separate peers. */
final class EmbeddedBackends implements BackendDirectory {
    private record Running(String name, Backend backend) {}

    private final Sequencer sequencer;
    private final Map<BackendAddress, Running> running = new ConcurrentHashMap<>();

    private final @Nullable ClusterToken token;
    private final BackendDirectory others;

    EmbeddedBackends(Sequencer sequencer, Settings settings, Jobs jobs) {
        this.sequencer = sequencer;
        this.token = TokenSetting.find(settings).orElse(null);
        Duration patience = Duration.ofSeconds(settings.get(Cluster.HEARTBEAT_TIMEOUT));
        this.others = token == null ? EmbeddedBackends::refuse : jobs.closeOnStop(new RemoteBackends(token, patience));
    }

    /** Starts every embedded node of the catalog. */
    void start(DataFolder folder, Settings settings, Surroundings outside, Jobs jobs) {
        for (Node node : sequencer.current().nodes()) {
            String name = node.embeddedName();
            if (name != null) {
                BackendAddress address = Cluster.address(node);
                Backend backend = jobs.closeOnStop(new BackendNode(
                        folder.backend(name), address, roles(node), this, settings, outside.clock(), outside.random()));
                Backend wrapped = outside.backends().apply(name, backend);
                running.put(address, new Running(name, wrapped));
                if (token != null) {
                    jobs.closeOnStop(listen(name, wrapped, address, token));
                }
            }
        }
    }

    @Override
    public Backend at(BackendAddress address) {
        Running found = running.get(address);
        return found == null ? others.at(address) : found.backend;
    }

    private static Backend refuse(BackendAddress address) {
        throw ErrorCode.BACKEND_FAILED.error(
                "No embedded backend has the address %s, and this frontend calls no other process. "
                        + "Restart it with the backend's cluster_token.",
                address);
    }

    private static BackendServer listen(String name, Backend backend, BackendAddress address, ClusterToken token) {
        try {
            return BackendServer.start(backend, address.host(), address.port(), token);
        } catch (TagusException e) {
            throw ErrorCode.UNAVAILABLE.causedBy(
                    e,
                    "The embedded backend %s cannot listen for its peers on %s, which is its address for good. "
                            + "Stop what uses that port.",
                    name,
                    address);
        }
    }

    /** Ties a backend that was dropped and added again to its folder, so that the next start runs it too. */
    void reclaim() {
        if (!readded(sequencer.current()).isEmpty()) {
            sequencer.commit(draft -> readded(draft.state()).forEach(draft::put));
        }
    }

    private List<Node> readded(CatalogState state) {
        return running.entrySet().stream()
                .flatMap(entry -> state
                        .find(
                                Node.class,
                                Node.nameKey(
                                        entry.getKey().host(), entry.getKey().port()))
                        .filter(node -> node.embeddedName() == null)
                        .map(node -> embedded(node, entry.getValue().name))
                        .stream())
                .toList();
    }

    private static Set<BackendStatus.Role> roles(Node node) {
        return node.roles().stream()
                .map(role -> BackendStatus.Role.valueOf(role.name()))
                .collect(Collectors.toSet());
    }

    private static Node embedded(Node node, String name) {
        return new Node(
                node.id(),
                node.host(),
                node.port(),
                node.group(),
                node.roles(),
                node.queryDisabled(),
                node.loadDisabled(),
                name,
                node.decommissioning());
    }
}
