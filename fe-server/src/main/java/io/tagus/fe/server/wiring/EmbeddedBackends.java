package io.tagus.fe.server.wiring;

import io.tagus.be.api.Backend;
import io.tagus.be.api.BackendDirectory;
import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.node.BackendNode;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The backends inside this process, by address. Calls to them skip the network, and no other address is called. */
final class EmbeddedBackends implements BackendDirectory {
    private record Running(String name, Backend backend) {}

    private final Sequencer sequencer;
    private final Map<BackendAddress, Running> running = new ConcurrentHashMap<>();

    EmbeddedBackends(Sequencer sequencer) {
        this.sequencer = sequencer;
    }

    /** Starts every embedded node of the catalog. */
    void start(DataFolder folder, Settings settings, Surroundings outside, Jobs jobs) {
        for (Node node : sequencer.current().nodes()) {
            String name = node.embeddedName();
            if (name != null) {
                BackendAddress address = Cluster.address(node);
                Backend backend = jobs.closeOnStop(new BackendNode(
                        folder.backend(name), address, roles(node), this, settings, outside.clock(), outside.random()));
                running.put(address, new Running(name, outside.backends().apply(name, backend)));
            }
        }
    }

    @Override
    public Backend at(BackendAddress address) {
        Running found = running.get(address);
        if (found == null) {
            throw ErrorCode.BACKEND_FAILED.error(
                    "No embedded backend has the address %s, and backends in other processes are not supported. "
                            + "Add embedded ones with --backends.",
                    address);
        }
        return found.backend;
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
