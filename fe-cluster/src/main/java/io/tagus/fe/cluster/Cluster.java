package io.tagus.fe.cluster;

import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.be.api.BackendDirectory;
import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.data.AdmitNode;
import io.tagus.fe.catalog.data.Incarnations;
import io.tagus.fe.catalog.model.Node;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The catalog's nodes as they are right now: which are alive, and how to call them. A node is alive if it answered its
 * last heartbeat, and its files have been compared with the catalog since it started.
 */
public final class Cluster implements AutoCloseable {
    public static final Setting<Long> HEARTBEAT_INTERVAL = Setting.number(
                    "heartbeat_interval_second", 1, 1, 3600, "How often each backend is asked whether it is alive.")
            .asMutable();
    public static final Setting<Long> HEARTBEAT_TIMEOUT = Setting.number(
            "heartbeat_timeout_second",
            5,
            1,
            3600,
            "How long a separate backend may take to answer a heartbeat before it counts as dead.");
    public static final List<Setting<?>> SETTINGS = List.of(HEARTBEAT_INTERVAL, HEARTBEAT_TIMEOUT);

    private static final Logger LOG = LogManager.getLogger(Cluster.class);
    private static final Duration GREETING_WAIT = Duration.ofSeconds(2);
    private static final Duration LISTING_TIMEOUT = Duration.ofMinutes(1);

    /**
     * What the heartbeats of one node have shown.
     *
     * @param status its last answer, or null if it never gave one
     * @param failures heartbeats missed since that answer
     * @param deadSinceMillis when this run of the frontend first found it dead; 0 while it is alive
     */
    public record Health(
            @Nullable BackendStatus status, long answeredAtMillis, int failures, String error, long deadSinceMillis) {
        public boolean isAlive() {
            return status != null && failures == 0;
        }

        public BackendStatus.Hot hot() {
            return status == null ? BackendStatus.Hot.NONE : status.hot();
        }

        public BackendStatus.Lookups lookups() {
            return status == null ? BackendStatus.Lookups.NONE : status.lookups();
        }

        /** Its file cache, as it last reported it. */
        public BackendStatus.Cache cache() {
            return status == null ? BackendStatus.Cache.NONE : status.cache();
        }
    }

    private final Sequencer sequencer;
    private final BackendDirectory directory;
    private final Settings settings;
    private final Clock clock;
    private final Calls calls = new Calls(this::health);
    private final Map<Long, Health> health = new ConcurrentHashMap<>();

    /** Each node's latest heartbeat. It gets no other until that one has ended. */
    private final Map<Long, CompletableFuture<?>> probes = new ConcurrentHashMap<>();

    /** By node, the last run for whose answer {@link #greetAdmitted} has waited. */
    private final Map<Long, String> greetedRuns = new ConcurrentHashMap<>();

    public Cluster(Sequencer sequencer, BackendDirectory directory, Settings settings, Clock clock) {
        this.sequencer = sequencer;
        this.directory = directory;
        this.settings = settings;
        this.clock = clock;
    }

    public static BackendAddress address(Node node) {
        return new BackendAddress(node.host(), node.port());
    }

    /** A backend whose calls fail with BACKEND_FAILED as soon as it is found dead. */
    public Backend backend(Node node) {
        return backend(node, List.of());
    }

    /** The same, for calls in which it waits for peers: they also fail as soon as one of those is found dead. */
    public Backend backend(Node node, Collection<Node> peers) {
        Backend backend = directory.at(address(node));
        boolean allEmbedded = Stream.concat(Stream.of(node), peers.stream()).allMatch(Node::isEmbedded);
        return allEmbedded ? backend : WatchedBackend.of(backend, node, peers, calls);
    }

    /** Fails with BACKEND_FAILED if a node has died, even if no heartbeat has found that yet. */
    public void checkAnswers(Node node) {
        backend(node).verify(List.of());
    }

    public Authority authority() {
        Sequencer.Leadership leadership = sequencer.leadership();
        return new Authority(leadership.clusterId(), leadership.epoch());
    }

    public Health health(long nodeId) {
        Health known = health.get(nodeId);
        return known != null ? known : new Health(null, 0, 0, "It has answered no heartbeat.", clock.millis());
    }

    public boolean isAlive(long nodeId) {
        return health(nodeId).isAlive();
    }

    /** Whether a node is alive in the run whose files that catalog value describes. A later run may have lost them. */
    public boolean isAliveAsIn(CatalogState state, long nodeId) {
        Health seen = health(nodeId);
        return seen.isAlive()
                && isAdmitted(
                        state, nodeId, Objects.requireNonNull(seen.status()).run());
    }

    /** For how long a node has not been alive; 0 if it is. */
    public long deadMillis(long nodeId) {
        Health seen = health(nodeId);
        return seen.isAlive() ? 0 : Math.max(0, clock.millis() - seen.deadSinceMillis());
    }

    /** Sends every node a heartbeat, all at once. It waits only for the embedded ones, which cannot be cut off. */
    public void heartbeat() {
        List<Node> nodes = sequencer.current().nodes();
        probe(nodes).forEach((node, probe) -> {
            if (node.isEmbedded()) {
                probe.join();
            }
        });
        forgetDropped();
    }

    /** Gives nodes a moment to answer a heartbeat, so that those that are up can be used by the next statement. */
    public void greet(List<Node> nodes) {
        await(probe(nodes).values(), GREETING_WAIT);
    }

    /** For a follower: greets the nodes that the leader has just admitted, and may already have written to. */
    public synchronized void greetAdmitted() {
        CatalogState state = sequencer.current();
        Map<Long, String> fresh = new HashMap<>();
        for (Node node : state.nodes()) {
            Incarnations.of(state, node.id())
                    .filter(known -> !known.runId().equals(greetedRuns.get(node.id())))
                    .ifPresent(known -> fresh.put(node.id(), known.runId()));
        }
        if (!fresh.isEmpty()) {
            List<Node> unheard = state.nodes().stream()
                    .filter(node -> fresh.containsKey(node.id()) && !isAlive(node.id()))
                    .toList();
            await(probeAfresh(unheard).values(), GREETING_WAIT);
            greetedRuns.putAll(fresh);
        }
    }

    /**
     * For a new leader: gives the separate nodes its epoch. One that has not taken it in time counts as dead until it
     * has, because it would still obey the old leader's orders to delete.
     */
    public void announceLeader(Duration patience) {
        Map<Node, CompletableFuture<?>> sent = probeAfresh(sequencer.current().nodes().stream()
                .filter(node -> !node.isEmbedded())
                .toList());
        await(sent.values(), Collections.min(List.of(patience, GREETING_WAIT)));
        sent.forEach((node, probe) -> {
            if (!probe.isDone() && isAlive(node.id())) {
                markDead(node, "It has not yet answered the new leader.");
            }
        });
    }

    private static void await(Collection<CompletableFuture<?>> probes, Duration patience) {
        CompletableFuture.allOf(probes.toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Fails the calls that wait for separate backends, now and from now on, so that none holds up a stop. */
    @Override
    public void close() {
        calls.close();
    }

    private Map<Node, CompletableFuture<?>> probe(List<Node> nodes) {
        return nodes.stream()
                .collect(Collectors.toMap(
                        Function.identity(),
                        node -> probes.compute(
                                node.id(),
                                (id, last) -> last == null || last.isDone() ? calls.start(() -> probe(node)) : last)));
    }

    /** Heartbeats that begin after this call, each behind the one that is under way. */
    private Map<Node, CompletableFuture<?>> probeAfresh(List<Node> nodes) {
        Map<Node, CompletableFuture<?>> sent = new HashMap<>();
        for (Node node : nodes) {
            sent.put(
                    node,
                    probes.compute(
                            node.id(),
                            (id, last) -> calls.start(() -> {
                                Optional.ofNullable(last).ifPresent(CompletableFuture::join);
                                probe(node);
                            })));
        }
        return sent;
    }

    private void probe(Node node) {
        try {
            Duration timeout = Duration.ofSeconds(settings.get(HEARTBEAT_TIMEOUT));
            boolean leads = sequencer.leads();
            BackendStatus status =
                    ask(node, timeout, backend -> leads ? backend.heartbeat(authority()) : backend.status());
            if (leads != sequencer.leads()) {
                // An answer to a follower does not show that the node has taken the new epoch.
                return;
            }
            if (!isAdmitted(sequencer.current(), node.id(), status.run())) {
                if (!leads) {
                    throw ErrorCode.BACKEND_FAILED.error(
                            "It has started, and the leading frontend has not yet checked its files.");
                }
                admit(node, status.run());
            }
            Health last = health.put(node.id(), new Health(status, clock.millis(), 0, "", 0));
            if (last == null || !last.isAlive()) {
                LOG.info("Backend {} ({}) is alive", node.id(), address(node));
            }
        } catch (TagusException e) {
            markDead(node, e.getMessage());
        } catch (RuntimeException e) {
            LOG.error("The heartbeat of backend {} failed", node.id(), e);
            markDead(node, "Its heartbeat failed. The frontend's log has the details.");
        }
    }

    private static boolean isAdmitted(CatalogState state, long nodeId, BackendStatus.Run run) {
        return Incarnations.of(state, nodeId)
                .filter(known -> known.runId().equals(run.id()))
                .isPresent();
    }

    /** The node takes no file between the listing and the commit, because it is not alive. */
    private void admit(Node node, BackendStatus.Run run) {
        AdmitNode.checkFolder(sequencer.current(), node.id(), run.folderId());
        if (isAlive(node.id())) {
            markDead(node, "It has restarted, and its files are being checked.");
        }
        Set<String> files = Set.copyOf(ask(node, LISTING_TIMEOUT, Backend::listFiles));
        Set<Node.Role> roles =
                run.roles().stream().map(role -> Node.Role.valueOf(role.name())).collect(Collectors.toSet());
        sequencer.commit(new AdmitNode(node.id(), run.folderId(), run.id(), roles, files));
    }

    private <T> T ask(Node node, Duration timeout, Function<Backend, T> question) {
        Backend backend = directory.at(address(node));
        if (node.isEmbedded()) {
            return question.apply(backend);
        }
        return calls.within(
                timeout,
                () -> question.apply(backend),
                () -> ErrorCode.BACKEND_FAILED.error("It did not answer within %s s.", timeout.toSeconds()));
    }

    private void markDead(Node node, String reason) {
        if (calls.isClosed()) {
            return;
        }
        Health last = health(node.id());
        long since = last.isAlive() ? clock.millis() : last.deadSinceMillis();
        health.put(node.id(), new Health(last.status(), last.answeredAtMillis(), last.failures() + 1, reason, since));
        calls.failThoseNeeding(node.id());
        if (!reason.equals(last.error())) {
            LOG.warn("Backend {} ({}) is not alive: {}", node.id(), address(node), reason);
        }
    }

    private void forgetDropped() {
        for (long id : List.copyOf(probes.keySet())) {
            if (sequencer.current().find(Node.class, id).isEmpty()) {
                probes.remove(id);
                health.remove(id);
                greetedRuns.remove(id);
                calls.failThoseNeeding(id);
            }
        }
    }
}
