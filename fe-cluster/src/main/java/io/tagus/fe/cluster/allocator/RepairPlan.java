package io.tagus.fe.cluster.allocator;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The next step for each tablet that does not match its allocation. A tablet first gets all the replicas that it should
 * have, and only then loses any; where a group has no room, misplaced replicas stay.
 */
public final class RepairPlan {
    private record Share(long tableId, long nodeId) {}

    private final Allocator allocator;
    private final ClusterState state;
    private final Map<Long, NodeState> nodes = new HashMap<>();
    /** Replica counts as they will be after the moves planned so far. */
    private final Map<Long, Integer> overall = new HashMap<>();

    private final Map<Share, Integer> byTable = new HashMap<>();

    private RepairPlan(Allocator allocator, ClusterState state, List<TabletState> tablets) {
        this.allocator = allocator;
        this.state = state;
        state.nodes().forEach(node -> nodes.put(node.node().id(), node));
        tablets.forEach(tablet -> tablet.tablet().backendIds().forEach(id -> count(tablet, id, 1)));
    }

    /** At most one move for each tablet, the most urgent first. */
    public static List<Move> of(Allocator allocator, ClusterState state, List<TabletState> tablets) {
        RepairPlan plan = new RepairPlan(allocator, state, tablets);
        List<Move> moves = new ArrayList<>();
        tablets.forEach(tablet -> plan.next(tablet).ifPresent(moves::add));
        moves.sort(Comparator.comparing(Move::cause));
        return moves;
    }

    private Optional<Move> next(TabletState tablet) {
        List<Long> good = tablet.tablet().completeBackendIds().stream()
                .filter(id -> node(id).isAlive())
                .toList();
        if (good.isEmpty()) {
            return Optional.empty();
        }
        List<String> shortGroups = tablet.allocation().replicas().keySet().stream()
                .filter(group -> surplus(tablet, good, group) < 0)
                .toList();
        if (shortGroups.isEmpty()) {
            return redundant(tablet, good).map(id -> drop(tablet, id));
        }
        List<Tablet.Replica> behind = tablet.tablet().replicas().stream()
                .filter(replica -> !good.contains(replica.backendId())
                        && node(replica.backendId()).isAlive())
                .filter(replica -> !tablet.failedTargets().contains(replica.backendId()))
                .toList();
        // A misplaced replica that has to stay counts toward the quorum, so in the end it is caught up too.
        return catchUp(
                        tablet,
                        behind.stream()
                                .filter(r -> shortGroups.contains(group(r.backendId())) && !isLeaving(r.backendId()))
                                .toList())
                .or(() -> add(tablet, good, shortGroups))
                .or(() -> catchUp(
                        tablet, behind.stream().filter(r -> !r.isCloning()).toList()));
    }

    private static Optional<Move> catchUp(TabletState tablet, List<Tablet.Replica> behind) {
        return behind.stream()
                .findFirst()
                .map(replica -> new Move(
                        Move.Action.COPY, tablet.tablet().id(), replica.backendId(), Move.Cause.VERSION_INCOMPLETE));
    }

    private Optional<Move> add(TabletState tablet, List<Long> good, List<String> shortGroups) {
        List<Node> peers =
                tablet.tablet().backendIds().stream().map(id -> node(id).node()).toList();
        for (String group : shortGroups) {
            List<NodeState> candidates = state.group(group).stream()
                    .filter(node -> !tablet.failedTargets().contains(node.node().id()))
                    .sorted(Comparator.comparingLong(
                            node -> weight(tablet, node.node().id())))
                    .toList();
            NodeDecision best = allocator.best(new Replica(group, Pool.LOCAL, peers), candidates, state);
            if (best != null) {
                count(tablet, best.node().id(), 1);

                return Optional.of(new Move(
                        Move.Action.COPY, tablet.tablet().id(), best.node().id(), cause(tablet, good)));
            }
        }
        return Optional.empty();
    }

    private Move.Cause cause(TabletState tablet, List<Long> good) {
        if (good.size() < tablet.allocation().total()) {
            return Move.Cause.REPLICA_MISSING;
        }
        return good.stream().anyMatch(this::isLeaving)
                ? Move.Cause.REPLICA_RELOCATING
                : Move.Cause.REPLICA_MISSING_FOR_TAG;
    }

    /** One that is dead, behind or leaving; else the one on the most loaded backend among the groups with too many. */
    private Optional<Long> redundant(TabletState tablet, List<Long> good) {
        return tablet.tablet().backendIds().stream()
                .filter(id -> !good.contains(id) || isLeaving(id))
                .findFirst()
                .or(() -> good.stream()
                        .filter(id -> surplus(tablet, good, group(id)) > 0)
                        .max(Comparator.comparingLong(id -> weight(tablet, id))));
    }

    private Move drop(TabletState tablet, long nodeId) {
        count(tablet, nodeId, -1);
        return new Move(Move.Action.DROP, tablet.tablet().id(), nodeId, Move.Cause.REDUNDANT);
    }

    private long surplus(TabletState tablet, List<Long> good, String group) {
        return good.stream()
                        .filter(id -> group(id).equals(group) && !isLeaving(id))
                        .count()
                - tablet.allocation().replicas().getOrDefault(group, 0);
    }

    private long weight(TabletState tablet, long nodeId) {
        return allocator
                .weight()
                .of(overall.getOrDefault(nodeId, 0), byTable.getOrDefault(new Share(tablet.tableId(), nodeId), 0));
    }

    private void count(TabletState tablet, long nodeId, int change) {
        overall.merge(nodeId, change, Integer::sum);
        byTable.merge(new Share(tablet.tableId(), nodeId), change, Integer::sum);
    }

    private boolean isLeaving(long nodeId) {
        return node(nodeId).node().decommissioning();
    }

    private String group(long nodeId) {
        return node(nodeId).node().group();
    }

    private NodeState node(long id) {
        return Objects.requireNonNull(nodes.get(id), "A backend that holds a replica is in the catalog");
    }
}
