package io.tagus.fe.cluster;

import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.be.api.BackendDirectory;
import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.Node;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The catalog's nodes as they are right now: which are alive, and how to call them. */
public final class Cluster {
    /**
     * What the heartbeats of one node have shown.
     *
     * @param status its last answer, or null if it never gave one
     * @param failures heartbeats missed since that answer
     */
    public record Health(@Nullable BackendStatus status, long answeredAtMillis, int failures, String error) {
        static final Health UNKNOWN = new Health(null, 0, 0, "no heartbeat yet");

        public boolean isAlive() {
            return status != null && failures == 0;
        }
    }

    private final Sequencer sequencer;
    private final BackendDirectory directory;
    private final Clock clock;
    private final Map<Long, Health> health = new ConcurrentHashMap<>();

    public Cluster(Sequencer sequencer, BackendDirectory directory, Clock clock) {
        this.sequencer = sequencer;
        this.directory = directory;
        this.clock = clock;
    }

    public static BackendAddress address(Node node) {
        return new BackendAddress(node.host(), node.port());
    }

    public Backend backend(Node node) {
        return directory.at(address(node));
    }

    public Authority authority() {
        Sequencer.Leadership leadership = sequencer.leadership();
        return new Authority(leadership.clusterId(), leadership.epoch());
    }

    public Health health(long nodeId) {
        return health.getOrDefault(nodeId, Health.UNKNOWN);
    }

    public boolean isAlive(long nodeId) {
        return health(nodeId).isAlive();
    }

    /** Sends one heartbeat to every node. */
    public synchronized void heartbeat() {
        List<Node> nodes = sequencer.current().nodes();
        health.keySet().retainAll(nodes.stream().map(Node::id).toList());
        nodes.forEach(node -> health.put(node.id(), probe(node)));
    }

    private Health probe(Node node) {
        try {
            return new Health(backend(node).heartbeat(authority()), clock.millis(), 0, "");
        } catch (TagusException e) {
            Health last = health(node.id());
            return new Health(last.status(), last.answeredAtMillis(), last.failures() + 1, e.getMessage());
        }
    }
}
