package io.tagus.fe.server.watch;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.tagus.be.api.BackendStatus;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.Snapshot;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.cluster.repair.MoveBoard;
import io.tagus.fe.engine.session.Sessions;
import java.util.List;

/** The server's figures of this moment, for Prometheus. A backend's are those of its last heartbeat. */
public record Metrics(Sequencer sequencer, Cluster cluster, MoveBoard moves, Sessions sessions, Tallies tallies) {
    /** How many backends there are, and how many of them are alive. */
    public record Health(long alive, long total) {}

    /** @throws io.tagus.common.TagusException if the catalog cannot be read */
    public Health health() {
        try (Snapshot now = sequencer.snapshot()) {
            List<Node> nodes = now.state().nodes();
            return new Health(
                    nodes.stream().filter(node -> cluster.isAlive(node.id())).count(), nodes.size());
        }
    }

    /** The registry lasts for one scrape, so that the figures of a dropped backend go with it. */
    public String scrape(User user) {
        CatalogState state = sequencer.current();
        Access access = new Access(state, user);
        access.checkCanSeeNodes();
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            List.<MeterBinder>of(
                            new JvmMemoryMetrics(),
                            new JvmThreadMetrics(),
                            new FileDescriptorMetrics(),
                            new UptimeMetrics())
                    .forEach(binder -> binder.bindTo(registry));
            tallies.bindTo(registry);
            Figures frontend = new Figures(registry, Tags.empty());
            frontend.gauge("leader", sequencer.leads() ? 1 : 0);
            frontend.gauge(
                    "connections",
                    sessions.all().stream()
                            .filter(session -> session.client().isPresent())
                            .count());
            frontend.gauge(
                    "statements.running",
                    sessions.all().stream()
                            .filter(session -> session.running().isPresent())
                            .count());
            frontend.with("state", "pending").gauge("moves", moves.pending().size());
            frontend.with("state", "running").gauge("moves", moves.running().size());
            state.nodes()
                    .forEach(node -> backend(
                            frontend.with("backend", Long.toString(node.id())).with("group", node.group()),
                            state,
                            node));
            return registry.scrape();
        } finally {
            registry.close();
        }
    }

    private void backend(Figures backend, CatalogState state, Node node) {
        Cluster.Health health = cluster.health(node.id());
        backend.gauge("backend.up", health.isAlive() ? 1 : 0);
        backend.gauge("backend.replicas", state.replicaCount(node.id()));
        BackendStatus status = health.status();
        if (status == null) {
            return;
        }
        backend.gauge("backend.disk.size.bytes", status.diskTotalBytes());
        backend.gauge("backend.disk.free.bytes", status.diskFreeBytes());
        backend.gauge("backend.tasks", status.runningTasks());
        backend.gauge("backend.damaged.files", status.damagedFiles().size());
        backend.counter("backend.fragments", status.counters().fragments());
        backend.counter("backend.files.written", status.counters().filesWritten());
        BackendStatus.Cache block = status.cache();
        cache(
                backend.with("cache", "block"),
                block.totalBytes(),
                block.usedBytes(),
                block.hitCount(),
                block.missCount());
        BackendStatus.Hot hot = status.hot();
        cache(backend.with("cache", "hot"), hot.totalBytes(), hot.usedBytes(), hot.hitCount(), hot.missCount());
        BackendStatus.Lookups lookups = status.lookups();
        cache(
                backend.with("cache", "lookup"),
                lookups.totalBytes(),
                lookups.usedBytes(),
                lookups.hitCount(),
                lookups.missCount());
    }

    private static void cache(Figures cache, long size, long used, long hits, long misses) {
        cache.gauge("cache.size.bytes", size);
        cache.gauge("cache.used.bytes", used);
        cache.counter("cache.hits", hits);
        cache.counter("cache.misses", misses);
    }

    private record Figures(MeterRegistry registry, Tags tags) {
        Figures with(String tag, String value) {
            return new Figures(registry, tags.and(tag, value));
        }

        void gauge(String name, long value) {
            Gauge.builder("tagus." + name, () -> value).tags(tags).register(registry);
        }

        void counter(String name, long value) {
            registry.counter("tagus." + name, tags).increment((double) value);
        }
    }
}
