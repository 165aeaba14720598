package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.decider.Replica;
import io.tagus.fe.cluster.allocator.decider.Verdict;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Priority;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Moves healthy replicas inside one group, each time by a step that makes the group more even. */
final class Leveller {
    /** Less than this is not worth a copy. Two more of a table on one of two nodes that are otherwise level give 0.1. */
    private static final double LEAST_GAIN = 0.05;

    /** A heavy node that none of so many light ones can help is left as it is. */
    private static final int MOST_TARGETS_TRIED = 16;

    private record Candidate(TabletState tablet, long cachedBytes, int lead, double gain) {}

    /**
     * A cold replica before a warm one; then one of the table that the target has the least share of, so that a new
     * node does not become the hot spot of the largest table.
     */
    private static final Comparator<Candidate> BEST_FIRST = Comparator.comparingLong(Candidate::cachedBytes)
            .thenComparingInt(candidate -> -candidate.lead())
            .thenComparingDouble(candidate -> -candidate.gain());

    private final Round round;
    private final Loads loads;
    private final GroupLoad group;
    /** Set when the best move has to wait. Taking a worse one instead would cost moves later. */
    private boolean throttled;

    Leveller(Round round, Loads loads, GroupLoad group) {
        this.round = round;
        this.loads = loads;
        this.group = group;
    }

    /** Takes replicas from the nodes that have more than their share of a table. Returns whether any moved. */
    boolean spreadTables() {
        Map<Long, Integer> shares = new HashMap<>();
        boolean moved = false;
        for (NodeLoad from : group.nodes()) {
            for (long table : from.tablesWithSeveral()) {
                int share = shares.computeIfAbsent(table, this::share);
                while (mayMove() && from.tabletsOf(table).size() > share && spread(from, table)) {
                    moved = true;
                }
            }
        }
        return moved;
    }

    /** Moves replicas from the heaviest nodes to the lightest. Returns whether any moved. */
    boolean evenNodes() {
        List<NodeLoad> order = new ArrayList<>(group.nodes());
        Set<NodeLoad> stuck = new HashSet<>();
        boolean moved = false;
        while (mayMove() && stuck.size() < order.size()) {
            order.sort(Comparator.comparingDouble(group::weigh));
            boolean relieved = false;
            for (int i = order.size() - 1; i >= 0 && !relieved && mayMove(); i--) {
                NodeLoad from = order.get(i);
                if (!stuck.contains(from)) {
                    relieved = relieve(from, order);
                    if (!relieved) {
                        stuck.add(from);
                    }
                }
            }
            moved |= relieved;
        }
        return moved;
    }

    /** A table's replicas for each node, rounded up. */
    private int share(long table) {
        int total = group.nodes().stream()
                .mapToInt(node -> node.tabletsOf(table).size())
                .sum();
        return -Math.floorDiv(-total, group.nodes().size());
    }

    private boolean mayMove() {
        return !throttled && round.mayBalance();
    }

    private boolean spread(NodeLoad from, long table) {
        List<TabletState> tablets = from.tabletsOf(table);
        if (tablets.get(0).bucket() != null) {
            return false;
        }
        int tried = 0;
        for (NodeLoad to : group.cheapestFirst(tablets.get(0))) {
            if (move(from, to, tablets, "it has more than its share of the table")) {
                return true;
            }
            if (throttled || ++tried == MOST_TARGETS_TRIED) {
                break;
            }
        }
        return false;
    }

    private boolean relieve(NodeLoad from, List<NodeLoad> lightestFirst) {
        int tried = 0;
        for (NodeLoad to : lightestFirst) {
            if (throttled || tried == MOST_TARGETS_TRIED) {
                break;
            }
            if (group.isHeavier(from, to) && takesReplicas(to)) {
                if (move(from, to, from.tablets(), "it is more loaded")) {
                    return true;
                }
                tried++;
            }
        }
        return false;
    }

    /** Whether a node would take even an empty replica. Full disks are light nodes, and must not use up the tries. */
    private boolean takesReplicas(NodeLoad node) {
        Replica empty = new Replica(node.node().group(), loads.pool(), List.of());
        return round.deciders().canPlace(empty, node.node(), round.traffic()).reluctance() == 0;
    }

    private boolean move(NodeLoad from, NodeLoad to, List<TabletState> tablets, String why) {
        Candidate best = null;
        Verdict verdict = Verdict.NO;
        int next = 0;
        while (next < tablets.size()) {
            long table = tablets.get(next).tableId();
            List<TabletState> held = from.tabletsOf(table);
            int onFrom = held.size();
            int onTo = to.tabletsOf(table).size();
            next += onFrom;
            for (TabletState tablet : held) {
                double gain = group.gain(tablet.bytes(), from, onFrom, to, onTo);
                Copy copy = tablet.copyOn(from.node().id());
                if (gain <= LEAST_GAIN || copy == null || tablet.bucket() != null) {
                    continue;
                }
                Candidate candidate = new Candidate(tablet, copy.cachedBytes(), onFrom - onTo, gain);
                if ((best == null || BEST_FIRST.compare(candidate, best) < 0) && round.isSettled(tablet)) {
                    Verdict answer = ask(tablet, from.node(), to.node());
                    if (answer != Verdict.NO) {
                        best = candidate;
                        verdict = answer;
                    }
                }
            }
        }
        throttled = verdict == Verdict.THROTTLE;
        if (best == null || throttled) {
            return false;
        }
        TabletState tablet = best.tablet();
        long fromId = from.node().id();
        loads.plan(
                tablet,
                new Move(
                        Move.Action.COPY,
                        tablet.id(),
                        to.node().id(),
                        round.source(tablet, to.node().group()),
                        fromId,
                        Health.HEALTHY,
                        Priority.LOW,
                        "backend " + fromId + " gives it up: " + why));
        return true;
    }

    private Verdict ask(TabletState tablet, NodeState from, NodeState to) {
        if (from.id() == to.id()) {
            return Verdict.NO;
        }
        Replica replica = round.replica(
                tablet, to.group(), round.peers(tablet, from.id()), tablet.bytes(), round.source(tablet, to.group()));
        return round.deciders().canRebalance(replica, from, to, round.traffic()).verdict();
    }
}
