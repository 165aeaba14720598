package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What the nodes of one pool hold, kept up to date as a round plans its moves. */
final class Loads {
    private final Round round;
    private final Pool pool;
    private final Map<Long, NodeLoad> nodes = new HashMap<>();
    private final Map<String, GroupLoad> groups = new TreeMap<>();

    Loads(Round round, Pool pool, Weight weight, double byteTolerance) {
        this.round = round;
        this.pool = pool;
        Map<String, List<NodeLoad>> members = new TreeMap<>();
        for (NodeState node : round.nodes()) {
            NodeLoad load = new NodeLoad(node);
            nodes.put(node.id(), load);
            if (node.inService() && pool.includes(node.node())) {
                members.computeIfAbsent(node.group(), group -> new ArrayList<>())
                        .add(load);
            }
        }
        Map<String, LongSummaryStatistics> wanted = new HashMap<>();
        for (TabletState tablet : round.tablets(pool)) {
            tablet.copies().forEach(copy -> of(copy.nodeId()).add(tablet));
            tablet.allocation().replicas().forEach((group, replicas) -> {
                LongSummaryStatistics sizes = wanted.computeIfAbsent(group, name -> new LongSummaryStatistics());
                for (int i = 0; i < replicas; i++) {
                    sizes.accept(tablet.bytes());
                }
            });
            Move running = round.running(tablet.id());
            if (running != null) {
                start(tablet, running);
            }
        }
        members.forEach((name, loads) -> {
            LongSummaryStatistics sizes = wanted.getOrDefault(name, new LongSummaryStatistics());
            groups.put(name, new GroupLoad(loads, weight, byteTolerance, sizes.getCount(), sizes.getSum()));
        });
    }

    Pool pool() {
        return pool;
    }

    NodeLoad of(long nodeId) {
        return Objects.requireNonNull(nodes.get(nodeId), "A node that holds a replica is in the cluster");
    }

    Collection<GroupLoad> groups() {
        return groups.values();
    }

    /** Null if the group has no node in service. */
    @Nullable
    GroupLoad group(String name) {
        return groups.get(name);
    }

    /** Adds a move to the plan. */
    void plan(TabletState tablet, Move move) {
        round.add(move);
        start(tablet, move);
    }

    /** Counts a copy as if it were made, whether it can start now or not. */
    void expect(TabletState tablet, long targetId, @Nullable Long replaces) {
        if (tablet.copyOn(targetId) == null) {
            change(tablet, targetId, NodeLoad::add);
        }
        grow(targetId, tablet.bytesToCopyTo(targetId));
        if (replaces != null) {
            forget(tablet, replaces);
        }
    }

    private void start(TabletState tablet, Move move) {
        switch (move.action()) {
            case COPY -> {
                round.traffic().startCopy(move.sourceId(), move.backendId());
                expect(tablet, move.backendId(), move.replaces());
            }
            case DROP -> forget(tablet, move.backendId());
        }
    }

    private void forget(TabletState tablet, long nodeId) {
        change(tablet, nodeId, NodeLoad::remove);
        grow(nodeId, -tablet.bytes());
    }

    private void grow(long nodeId, long bytes) {
        if (pool == Pool.LOCAL) {
            round.traffic().grow(nodeId, bytes);
        }
    }

    private void change(TabletState tablet, long nodeId, BiConsumer<NodeLoad, TabletState> change) {
        // The node of a running move may have been dropped since.
        NodeLoad load = nodes.get(nodeId);
        if (load == null) {
            return;
        }
        change.accept(load, tablet);
        GroupLoad group = groups.get(load.node().group());
        if (group != null) {
            group.changed(load, tablet.tableId());
        }
    }
}
