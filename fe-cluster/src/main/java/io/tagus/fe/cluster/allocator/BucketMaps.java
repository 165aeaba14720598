package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.allocator.decider.Decision;
import io.tagus.fe.cluster.allocator.decider.NodeDecision;
import io.tagus.fe.cluster.allocator.decider.Replica;
import io.tagus.fe.cluster.allocator.decider.Traffic;
import io.tagus.fe.cluster.allocator.decider.Verdict;
import io.tagus.fe.cluster.allocator.model.Bucket;
import io.tagus.fe.cluster.allocator.model.Colocation;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each colocation group's bucket map on nodes that can hold it, and even. The tablets then follow the map, as
 * the colocation decider allows them nowhere else.
 */
final class BucketMaps {
    /** A bucket's tablets, and the nodes that it is mapped to so far. */
    private record Unit(Bucket bucket, List<TabletState> tablets, List<NodeState> nodes) {
        long bytesMissingOn(NodeState node) {
            return tablets.stream()
                    .filter(tablet -> tablet.copyOn(node.id()) == null)
                    .mapToLong(TabletState::bytes)
                    .sum();
        }

        List<Node> peers(NodeState except) {
            return nodes.stream()
                    .filter(node -> node.id() != except.id())
                    .map(NodeState::node)
                    .toList();
        }
    }

    private final Round round;
    private final Pool pool;
    /** The room that mapped buckets will take. It is apart from the round's, which counts their tablets' copies. */
    private final Traffic reserved = new Traffic();
    /** How many buckets of the group in hand each node has. */
    private final Map<Long, Integer> counts = new HashMap<>();

    BucketMaps(Round round, Pool pool) {
        this.pool = pool;
        this.round = round;
    }

    void plan() {
        if (round.colocations().isEmpty()) {
            return;
        }
        Map<Bucket, List<TabletState>> members = new HashMap<>();
        for (TabletState tablet : round.tablets(pool)) {
            if (tablet.bucket() != null) {
                members.computeIfAbsent(tablet.bucket(), bucket -> new ArrayList<>())
                        .add(tablet);
            }
        }
        List<List<Unit>> groups =
                round.colocations().stream().map(group -> units(group, members)).toList();
        for (int i = 0; i < groups.size(); i++) {
            plan(round.colocations().get(i), groups.get(i));
        }
    }

    private List<Unit> units(Colocation group, Map<Bucket, List<TabletState>> members) {
        List<Unit> units = new ArrayList<>();
        for (List<Long> nodeIds : group.buckets()) {
            Bucket bucket = new Bucket(group.id(), units.size());
            List<NodeState> nodes =
                    nodeIds.stream().filter(round::hasNode).map(round::node).toList();
            Unit unit = new Unit(bucket, members.getOrDefault(bucket, List.of()), new ArrayList<>(nodes));
            nodes.forEach(node -> reserved.grow(node.id(), unit.bytesMissingOn(node)));
            units.add(unit);
        }
        return units;
    }

    private void plan(Colocation group, List<Unit> units) {
        counts.clear();
        units.forEach(unit -> unit.nodes().forEach(node -> counts.merge(node.id(), 1, Integer::sum)));
        boolean stable = true;
        for (Unit unit : units) {
            List<Diagnosis> tablets = unit.tablets().stream()
                    .map(tablet -> new Diagnosis(round, tablet))
                    .toList();
            if (tablets.isEmpty()
                    || tablets.stream().anyMatch(found -> found.health() != Health.HEALTHY)
                    || !isMappedWhole(unit, group)) {
                stable &= tablets.isEmpty();
                mend(unit, group.allocation(), tablets);
            }
        }
        if (stable) {
            units.forEach(this::relieve);
            if (round.policy().balance().buckets() && round.mayBalance()) {
                group.allocation().replicas().keySet().forEach(name -> balance(units, name));
            }
        }
        for (Unit unit : units) {
            List<Long> nodeIds = unit.nodes().stream().map(NodeState::id).toList();
            if (!nodeIds.equals(group.buckets().get(unit.bucket().index()))) {
                round.remap(unit.bucket(), nodeIds);
            }
        }
    }

    private static boolean isMappedWhole(Unit unit, Colocation group) {
        return unit.nodes().size() == group.allocation().total();
    }

    /** Fills each group's share with nodes that work, and lets the others go as they are replaced. */
    private void mend(Unit unit, Allocation allocation, List<Diagnosis> tablets) {
        boolean hurried = tablets.stream()
                .anyMatch(found -> found.health() != Health.UNRECOVERABLE
                        && (!found.hasMajority()
                                || round.activity()
                                        .urgent()
                                        .contains(found.tablet().id())));
        List<NodeState> kept = new ArrayList<>();
        allocation
                .replicas()
                .forEach((name, share) -> unit.nodes().stream()
                        .filter(node -> node.group().equals(name) && mayKeep(unit, node, hurried))
                        .sorted(Comparator.comparing((NodeState node) -> !node.isAlive())
                                .thenComparing(this::count))
                        .limit(share)
                        .forEach(kept::add));
        allocation.replicas().forEach((name, share) -> {
            for (long has = kept.stream()
                            .filter(node -> node.group().equals(name))
                            .count();
                    has < share;
                    has++) {
                NodeState next = choose(unit, name, kept);
                if (next == null) {
                    return;
                }
                kept.add(next);
                add(unit, next);
            }
        });
        List<NodeState> others = unit.nodes().stream()
                .filter(node -> !kept.contains(node))
                .sorted(Comparator.comparing(NodeState::isAlive))
                .toList();
        others.stream()
                .limit(Math.max(0, unit.nodes().size() - allocation.total()))
                .forEach(node -> remove(unit, node));
    }

    private boolean mayKeep(Unit unit, NodeState node, boolean hurried) {
        Replica replica = new Replica(node.group(), pool, List.of());
        if (round.deciders().canRemain(replica, node, reserved).verdict() == Verdict.NO || isMarked(unit, node)) {
            return false;
        }
        if (!node.isAlive()) {
            return !hurried && node.deadMillis() < round.policy().colocateDelayMillis();
        }
        return !refusesATablet(unit, node);
    }

    private static boolean isMarked(Unit unit, NodeState node) {
        return unit.tablets().stream()
                .map(tablet -> tablet.copyOn(node.id()))
                .anyMatch(copy -> copy != null && copy.unwanted());
    }

    /** Whether some tablet of the bucket that needs a copy to the node cannot have it. */
    private boolean refusesATablet(Unit unit, NodeState node) {
        for (TabletState tablet : unit.tablets()) {
            Copy there = tablet.copyOn(node.id());
            if (there == null || there.state() != Copy.State.COMPLETE) {
                long bytes = tablet.bytesToCopyTo(node.id());
                Replica replica = new Replica(
                        node.group(),
                        pool,
                        List.of(),
                        bytes,
                        null,
                        null,
                        round.activity().failuresOf(tablet.id()));
                if (round.deciders().canPlace(replica, node, new Traffic()).verdict() == Verdict.NO) {
                    return true;
                }
            }
        }
        return false;
    }

    private @Nullable NodeState choose(Unit unit, String group, List<NodeState> kept) {
        Choice choice = new Choice(false);
        List<Node> peers = kept.stream().map(NodeState::node).toList();
        for (NodeState node : candidates(unit, group)) {
            if (choice.offer(round.deciders().canPlace(replica(unit, node, peers), node, reserved))) {
                break;
            }
        }
        NodeDecision best = choice.best();
        return best == null ? null : round.node(best.node().id());
    }

    /** The nodes that could join a bucket: those with the fewest buckets first, then those that have its data. */
    private List<NodeState> candidates(Unit unit, String group) {
        return round.nodes().stream()
                .filter(node -> node.group().equals(group) && !unit.nodes().contains(node))
                .filter(node -> !isMarked(unit, node) && !refusesATablet(unit, node))
                .sorted(Comparator.comparing(this::count)
                        .thenComparing(unit::bytesMissingOn)
                        .thenComparing(NodeState::replicas))
                .toList();
    }

    /** Moves a bucket off a full disk or a shared host. */
    private void relieve(Unit unit) {
        long bytes = unit.tablets().stream().mapToLong(TabletState::bytes).sum();
        for (NodeState from : List.copyOf(unit.nodes())) {
            Replica staying = new Replica(from.group(), pool, unit.peers(from), bytes, null, null, Map.of());
            Decision objection =
                    round.deciders().canRemain(staying, from, reserved).worst();
            if (objection.verdict() == Verdict.AVOID) {
                candidates(unit, from.group()).stream()
                        .filter(to -> mayMove(unit, from, to))
                        .filter(to -> round.deciders()
                                .canPlace(replica(unit, to, unit.peers(from)), to, reserved)
                                .isAcceptedBy(objection.decider()))
                        .findFirst()
                        .ifPresent(to -> move(unit, from, to));
            }
        }
    }

    private void balance(List<Unit> units, String group) {
        List<NodeState> nodes = new ArrayList<>(round.nodes().stream()
                .filter(node -> node.group().equals(group) && node.inService() && pool.includes(node.node()))
                .toList());
        do {
            nodes.sort(Comparator.comparing(this::count).thenComparing(NodeState::replicas));
        } while (moveOne(units, nodes));
    }

    private boolean moveOne(List<Unit> units, List<NodeState> lightestFirst) {
        for (int heavy = lightestFirst.size() - 1; heavy > 0; heavy--) {
            NodeState from = lightestFirst.get(heavy);
            for (int light = 0; count(lightestFirst.get(light)) + 1 < count(from); light++) {
                NodeState to = lightestFirst.get(light);
                for (Unit unit : units) {
                    if (unit.nodes().contains(from) && mayMove(unit, from, to) && !refusesATablet(unit, to)) {
                        move(unit, from, to);
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private boolean mayMove(Unit unit, NodeState from, NodeState to) {
        return round.deciders()
                        .canRebalance(replica(unit, to, unit.peers(from)), from, to, reserved)
                        .verdict()
                == Verdict.YES;
    }

    private Replica replica(Unit unit, NodeState target, List<Node> peers) {
        return new Replica(target.group(), pool, peers, unit.bytesMissingOn(target), null, null, Map.of());
    }

    private void move(Unit unit, NodeState from, NodeState to) {
        remove(unit, from);
        add(unit, to);
    }

    private void add(Unit unit, NodeState node) {
        unit.nodes().add(node);
        counts.merge(node.id(), 1, Integer::sum);
        reserved.grow(node.id(), unit.bytesMissingOn(node));
    }

    private void remove(Unit unit, NodeState node) {
        unit.nodes().remove(node);
        counts.merge(node.id(), -1, Integer::sum);
        reserved.grow(
                node.id(),
                -unit.tablets().stream().mapToLong(TabletState::bytes).sum());
    }

    private int count(NodeState node) {
        return counts.getOrDefault(node.id(), 0);
    }
}
