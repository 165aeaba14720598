package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.allocator.model.Bucket;
import io.tagus.fe.cluster.allocator.model.ClusterState;
import io.tagus.fe.cluster.allocator.model.Colocation;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Failure;
import io.tagus.fe.cluster.allocator.model.Layout;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Nodes and tablets that carry out the allocator's moves, slowly and not always, while things happen to them. */
final class SimulatedCluster {
    static final long GIB = 1L << 30;
    static final List<String> GROUPS = List.of("a", "b", "c");
    private static final long STEP_MILLIS = 30_000;
    private static final long DISK_BYTES = 400 * GIB;

    private final Random random;
    /** Whether tablets differ in size, share hosts or are colocated. If not, counts should end up level. */
    private final boolean varied;

    private final Map<Long, Node> nodes = new TreeMap<>();
    private final Map<Long, Long> deadSince = new HashMap<>();
    private final Map<Long, Long> foreignBytes = new HashMap<>();
    private final Map<Long, TabletState> tablets = new TreeMap<>();
    private final Map<Long, Colocation> colocations = new TreeMap<>();
    private final List<Move> running = new ArrayList<>();
    private final Map<Long, Map<Long, Failure>> failures = new HashMap<>();
    private final Set<Long> urgent = new HashSet<>();
    private long now;
    private long lastId;

    SimulatedCluster(Random random, boolean varied) {
        this.random = random;
        this.varied = varied;
        for (int i = 4 + random.nextInt(8); i > 0; i--) {
            join();
        }
        for (int i = 1 + random.nextInt(3); i > 0; i--) {
            createTable();
        }
    }

    Layout layout() {
        Map<Long, Long> used = new HashMap<>(foreignBytes);
        Map<Long, Integer> counts = new HashMap<>();
        for (TabletState tablet : tablets.values()) {
            for (Copy copy : tablet.copies()) {
                counts.merge(copy.nodeId(), 1, Integer::sum);
                if (tablet.pool() == Pool.LOCAL && copy.state() != Copy.State.CLONING) {
                    used.merge(copy.nodeId(), tablet.bytes(), Long::sum);
                }
            }
        }
        List<NodeState> states = new ArrayList<>();
        for (Node node : nodes.values()) {
            Long since = deadSince.get(node.id());
            states.add(new NodeState(
                    node,
                    since == null ? null : "killed",
                    since == null ? 0 : now - since,
                    DISK_BYTES,
                    Math.max(0, DISK_BYTES - used.getOrDefault(node.id(), 0L)),
                    counts.getOrDefault(node.id(), 0)));
        }
        return new Layout(
                new ClusterState(states),
                List.copyOf(tablets.values()),
                List.copyOf(colocations.values()),
                new Activity(List.copyOf(running), failures, urgent));
    }

    void start(Plan plan) {
        colocations.replaceAll((id, group) -> group.remapped(plan.buckets()));
        for (Move move : plan.moves()) {
            TabletState tablet = tablets.get(move.tabletId());
            if (move.action() == Move.Action.DROP) {
                tablets.put(tablet.id(), tablet.without(move.backendId()));
                continue;
            }
            if (tablet.copyOn(move.backendId()) == null) {
                tablets.put(tablet.id(), tablet.with(new Copy(move.backendId(), Copy.State.CLONING, false, 0)));
            }
            running.add(move);
        }
    }

    /** Ends some of the running copies, of which a share fails. */
    void advance(double failing) {
        now += STEP_MILLIS;
        failures.values()
                .forEach(
                        targets -> targets.replaceAll((id, last) -> new Failure(last.attempts(), false, last.error())));
        running.removeIf(move -> {
            if (random.nextInt(4) == 0) {
                return false;
            }
            finish(move, random.nextDouble() < failing);
            return true;
        });
    }

    /** Lets every delay run out, and forgets the failures, as an operator's ADMIN REPAIR does. */
    void calm() {
        now += 100 * STEP_MILLIS;
        failures.clear();
    }

    boolean isIdle() {
        return running.isEmpty();
    }

    void happen() {
        long nodeId = pick(nodes.keySet());
        TabletState tablet = tablets.get(pick(tablets.keySet()));
        switch (random.nextInt(14)) {
            case 0, 1 -> join();
            case 2 -> deadSince.putIfAbsent(nodeId, now);
            case 3 -> deadSince.remove(deadSince.isEmpty() ? nodeId : pick(new TreeSet<>(deadSince.keySet())));
            case 4 -> nodes.computeIfPresent(nodeId, (id, node) -> node(id, node.host(), pick(GROUPS), node.roles()));
            case 5 -> nodes.computeIfPresent(nodeId, (id, node) -> node.withDecommissioning(!node.decommissioning()));
            case 6 -> foreignBytes.put(nodeId, varied ? DISK_BYTES * (80 + random.nextInt(21)) / 100 : 0);
            case 7 -> foreignBytes.remove(nodeId);
            case 8 ->
                tablets.values().stream()
                        .filter(other -> other.tableId() == tablet.tableId())
                        .toList()
                        .forEach(this::write);
            case 9 -> spoil(tablet);
            case 10 -> reallocate(tablet, allocation());
            case 11 -> createTable();
            case 12 -> urgent.add(tablet.id());
            default -> drop(nodeId);
        }
    }

    private void finish(Move move, boolean fails) {
        TabletState tablet = tablets.get(move.tabletId());
        Copy copy = tablet.copyOn(move.backendId());
        boolean hasSource = !tablet.needsSource() || tablet.copies().stream().anyMatch(this::isGood);
        if (copy == null) {
            return;
        }
        Map<Long, Failure> failed = failures.computeIfAbsent(tablet.id(), id -> new HashMap<>());
        if (fails || !hasSource || deadSince.containsKey(move.backendId())) {
            failed.merge(
                    move.backendId(),
                    new Failure(1, true, "cut"),
                    (a, b) -> new Failure(a.attempts() + 1, true, "cut"));
            return;
        }
        failed.remove(move.backendId());
        tablet = tablet.with(new Copy(copy.nodeId(), Copy.State.COMPLETE, copy.unwanted(), 0));
        // Like the catalog, this checks again, since the cluster may have changed during the copy.
        if (move.replaces() != null && Invariants.isFilled(layout(), tablet.without(move.replaces()))) {
            tablet = tablet.without(move.replaces());
        }
        tablets.put(tablet.id(), tablet);
    }

    private void join() {
        long id = ++lastId;
        Set<Node.Role> roles =
                switch (random.nextInt(8)) {
                    case 0, 1 -> Set.of(Node.Role.SEARCH);
                    case 2 -> Set.of(Node.Role.DATA, Node.Role.SEARCH);
                    default -> Set.of(Node.Role.DATA);
                };
        String host = (varied ? random.nextInt(10) : id) + ".invalid";
        nodes.put(id, node(id, host, pick(random.nextBoolean() ? GROUPS : List.of("a")), roles));
    }

    private static Node node(long id, String host, String group, Set<Node.Role> roles) {
        return new Node(id, host, (int) id, group, roles, false, false, null);
    }

    private void drop(long nodeId) {
        if (nodes.size() > 1 && deadSince.remove(nodeId) != null) {
            nodes.remove(nodeId);
            tablets.replaceAll((id, tablet) -> tablet.without(nodeId));
        }
    }

    /** A local table starts on whichever nodes are first, and a mounted one on none. */
    private void createTable() {
        long tableId = ++lastId;
        Pool pool = random.nextInt(4) == 0 ? Pool.REMOTE : Pool.LOCAL;
        Allocation allocation = allocation();
        List<Long> first = pool == Pool.REMOTE
                ? List.of()
                : nodes.values().stream()
                        .filter(pool::includes)
                        .limit(allocation.total())
                        .map(Node::id)
                        .toList();
        int buckets = 1 + random.nextInt(10);
        boolean colocated = varied && pool == Pool.LOCAL && random.nextInt(3) == 0;
        if (colocated) {
            colocations.put(tableId, new Colocation(tableId, allocation, Collections.nCopies(buckets, first)));
        }
        for (int i = 0; i < buckets * (colocated ? 2 : 1); i++) {
            long bytes = varied ? (long) (GIB * Math.pow(8, random.nextGaussian()) % (30 * GIB)) : 1 << 20;
            long id = ++lastId;
            tablets.put(
                    id,
                    new TabletState(
                            id,
                            tableId,
                            pool,
                            allocation,
                            bytes,
                            first.stream().map(Copy::complete).toList(),
                            colocated ? new Bucket(tableId, i % buckets) : null));
        }
    }

    private Allocation allocation() {
        TreeMap<String, Integer> shares = new TreeMap<>(Map.of("a", 1 + random.nextInt(3)));
        if (random.nextBoolean()) {
            shares.put(pick(GROUPS), 1);
        }
        return new Allocation(shares);
    }

    private void reallocate(TabletState member, Allocation next) {
        colocations.computeIfPresent(member.tableId(), (id, group) -> new Colocation(id, next, group.buckets()));
        tablets.replaceAll((id, tablet) -> tablet.tableId() != member.tableId()
                ? tablet
                : new TabletState(
                        id, tablet.tableId(), tablet.pool(), next, tablet.bytes(), tablet.copies(), tablet.bucket()));
    }

    /** A write needs a majority, and leaves the dead nodes' replicas behind. */
    private void write(TabletState tablet) {
        long voters = tablet.copies().stream()
                .filter(copy -> copy.state() != Copy.State.CLONING)
                .count();
        if (tablet.pool() == Pool.LOCAL
                && tablet.copies().stream().filter(this::isGood).count() > voters / 2) {
            for (Copy copy : tablet.copies()) {
                if (copy.state() == Copy.State.COMPLETE && !isGood(copy)) {
                    change(tablet.id(), new Copy(copy.nodeId(), Copy.State.LAGGING, copy.unwanted(), 0));
                }
            }
        }
    }

    private void spoil(TabletState tablet) {
        if (tablet.copies().stream().filter(this::isGood).count() > 1) {
            Copy copy = pick(tablet.copies());
            change(
                    tablet.id(),
                    random.nextBoolean()
                            ? new Copy(copy.nodeId(), Copy.State.BAD, false, 0)
                            : new Copy(copy.nodeId(), copy.state(), true, 0));
        }
    }

    private void change(long tabletId, Copy copy) {
        tablets.put(tabletId, tablets.get(tabletId).with(copy));
    }

    private boolean isGood(Copy copy) {
        return copy.state() == Copy.State.COMPLETE && !deadSince.containsKey(copy.nodeId());
    }

    private <T> T pick(Collection<T> items) {
        return List.copyOf(items).get(random.nextInt(items.size()));
    }
}
