package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.allocator.decider.Deciders;
import io.tagus.fe.cluster.allocator.decider.Replica;
import io.tagus.fe.cluster.allocator.decider.Traffic;
import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.allocator.model.Bucket;
import io.tagus.fe.cluster.allocator.model.Colocation;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Layout;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.TabletState;
import io.tagus.fe.cluster.allocator.model.Waiting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One allocation round: the layout, and what the balancers have planned so far. */
final class Round {
    private final Layout layout;
    private final Policy policy;
    private final Deciders deciders;
    private final Runnable beforeEachMove;
    private final Map<Long, NodeState> nodes = new HashMap<>();
    private final Map<Long, Colocation> colocations = new HashMap<>();
    private final Map<Pool, List<TabletState>> pools = new EnumMap<>(Pool.class);
    private final Map<Long, Move> running = new HashMap<>();
    private final Traffic traffic = new Traffic();

    private final Map<Bucket, List<Long>> remapped = new LinkedHashMap<>();
    private final List<Move> moves = new ArrayList<>();
    private final List<Waiting> waiting = new ArrayList<>();
    private final Set<Long> unsettled = new HashSet<>();
    private int balancing;

    Round(Layout layout, Policy policy) {
        this(layout, policy, () -> {});
    }

    Round(Layout layout, Policy policy, Runnable beforeEachMove) {
        this.beforeEachMove = beforeEachMove;
        this.layout = layout;
        this.policy = policy;
        this.deciders = policy.deciders();
        layout.cluster().nodes().forEach(node -> nodes.put(node.id(), node));
        layout.colocations().forEach(group -> colocations.put(group.id(), group));
        layout.tablets()
                .forEach(tablet -> pools.computeIfAbsent(tablet.pool(), pool -> new ArrayList<>())
                        .add(tablet));
        pools.values().forEach(tablets -> tablets.sort(Comparator.comparingLong(TabletState::tableId)));
        for (Move move : layout.activity().running()) {
            running.put(move.tabletId(), move);
            unsettled.add(move.tabletId());
            balancing += move.isBalance() ? 1 : 0;
        }
    }

    Policy policy() {
        return policy;
    }

    Deciders deciders() {
        return deciders;
    }

    Traffic traffic() {
        return traffic;
    }

    Activity activity() {
        return layout.activity();
    }

    List<NodeState> nodes() {
        return layout.cluster().nodes();
    }

    List<Colocation> colocations() {
        return layout.colocations();
    }

    List<TabletState> tablets(Pool pool) {
        return pools.getOrDefault(pool, List.of());
    }

    boolean hasNode(long id) {
        return nodes.containsKey(id);
    }

    NodeState node(long id) {
        return Objects.requireNonNull(nodes.get(id), "A node that holds a replica is in the cluster");
    }

    @Nullable
    Move running(long tabletId) {
        return running.get(tabletId);
    }

    /** Whether a tablet is healthy and has no move, as far as the round has found. */
    boolean isSettled(TabletState tablet) {
        return !unsettled.contains(tablet.id());
    }

    boolean mayBalance() {
        return balancing < policy.balance().mostMoves();
    }

    /** The question for the deciders about a tablet's replica in a group, beside the given other replicas. */
    Replica replica(TabletState tablet, String group, List<Node> peers, long bytes, @Nullable Long sourceId) {
        return new Replica(
                group,
                tablet.pool(),
                peers,
                bytes,
                bucketNodes(tablet),
                sourceId,
                activity().failuresOf(tablet.id()));
    }

    /** The nodes of a tablet's replicas, but for one. */
    List<Node> peers(TabletState tablet, long exceptId) {
        List<Node> peers = new ArrayList<>(tablet.copies().size());
        for (Copy copy : tablet.copies()) {
            if (copy.nodeId() != exceptId) {
                peers.add(node(copy.nodeId()).node());
            }
        }
        return peers;
    }

    /** The least busy live, complete replica. One in the target's group is preferred, to spare the others' backends. */
    @Nullable
    Long source(TabletState tablet, String group) {
        if (!tablet.needsSource()) {
            return null;
        }
        Comparator<NodeState> order = Comparator.comparing(
                        (NodeState node) -> traffic.outgoing(node.id()) >= policy.copiesPerNode())
                .thenComparing(node -> !node.group().equals(group))
                .thenComparing(node -> traffic.outgoing(node.id()));
        return tablet.copies().stream()
                .filter(copy -> copy.state() == Copy.State.COMPLETE)
                .map(copy -> node(copy.nodeId()))
                .filter(NodeState::isAlive)
                .min(order)
                .map(NodeState::id)
                .orElse(null);
    }

    void remap(Bucket bucket, List<Long> nodeIds) {
        remapped.put(bucket, List.copyOf(nodeIds));
    }

    void add(Move move) {
        beforeEachMove.run();
        moves.add(move);
        unsettled.add(move.tabletId());
        balancing += move.isBalance() ? 1 : 0;
    }

    void add(Waiting tablet) {
        waiting.add(tablet);
        unsettled.add(tablet.tabletId());
    }

    Plan plan() {
        return new Plan(
                Collections.unmodifiableMap(remapped),
                moves.stream().sorted(Comparator.comparing(Move::priority)).toList(),
                waiting.stream().sorted(Comparator.comparing(Waiting::priority)).toList());
    }

    private @Nullable List<Long> bucketNodes(TabletState tablet) {
        Bucket bucket = tablet.bucket();
        if (bucket == null) {
            return null;
        }
        Colocation group = Objects.requireNonNull(colocations.get(bucket.colocationId()));
        return remapped.getOrDefault(bucket, group.buckets().get(bucket.index()));
    }
}
