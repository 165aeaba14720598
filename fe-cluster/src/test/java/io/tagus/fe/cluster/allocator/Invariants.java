package io.tagus.fe.cluster.allocator;

import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Failure;
import io.tagus.fe.cluster.allocator.model.Layout;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** What must hold of every plan, and of a cluster at rest. It shares no logic with the allocator. */
final class Invariants {
    private Invariants() {}

    static void checkPlan(Layout layout, Plan plan, Policy policy) {
        Layout remapped = layout.after(new Plan(plan.buckets(), List.of(), List.of()));
        List<Move> all = Stream.concat(layout.activity().running().stream(), plan.moves().stream())
                .toList();
        require(all.stream().map(Move::tabletId).distinct().count() == all.size(), "one move for a tablet", plan);
        List<Move> copies =
                all.stream().filter(move -> move.action() == Move.Action.COPY).toList();
        for (NodeState node : layout.cluster().nodes()) {
            long in = copies.stream()
                    .filter(move -> move.backendId() == node.id())
                    .count();
            long out = copies.stream()
                    .filter(move -> Objects.equals(move.sourceId(), node.id()))
                    .count();
            require(Math.max(in, out) <= policy.copiesPerNode(), "the throttle holds", plan);
        }
        plan.buckets()
                .values()
                .forEach(nodes -> require(Set.copyOf(nodes).size() == nodes.size(), "a bucket's nodes differ", plan));
        for (Move move : plan.moves()) {
            TabletState tablet = layout.tablets().stream()
                    .filter(each -> each.id() == move.tabletId())
                    .findFirst()
                    .orElseThrow();
            if (move.action() == Move.Action.COPY) {
                checkCopy(remapped, tablet, move, policy);
            } else {
                checkDrop(layout, tablet, move);
            }
        }
    }

    /** Every tablet is whole, unless it has no source or a group lacks the nodes. */
    static void checkAtRest(Layout layout) {
        for (TabletState tablet : layout.tablets()) {
            boolean hasSource =
                    !tablet.needsSource() || tablet.copies().stream().anyMatch(copy -> isGood(layout, copy));
            long bytes = layout.tablets().stream()
                    .filter(other -> other == tablet
                            || (tablet.bucket() != null && tablet.bucket().equals(other.bucket())))
                    .mapToLong(TabletState::bytes)
                    .sum();
            boolean hasRoom = tablet.allocation().replicas().entrySet().stream()
                    .allMatch(share -> usable(layout, tablet.pool(), share.getKey())
                                    .filter(node -> node.diskFreeBytes() > bytes + node.diskTotalBytes() / 10)
                                    .filter(node -> !isMarked(layout, tablet, node))
                                    .count()
                            >= share.getValue());
            if (hasSource && hasRoom) {
                require(isFilled(layout, tablet), "it is repaired", tablet);
                require(tablet.copies().size() == tablet.allocation().total(), "nothing is left over", tablet);
                require(
                        tablet.copies().stream()
                                .allMatch(copy -> node(layout, copy.nodeId()).inService()
                                        && !copy.unwanted()
                                        && isMapped(layout, tablet, copy.nodeId())),
                        "each replica may stay",
                        tablet);
            }
        }
    }

    /** For tablets of one size: where all are whole, the nodes with one role differ by at most one replica. */
    static int checkLevel(Layout layout, Pool pool) {
        List<TabletState> tablets = layout.tablets().stream()
                .filter(tablet -> tablet.pool() == pool)
                .toList();
        if (!tablets.stream()
                .allMatch(tablet -> isFilled(layout, tablet)
                        && tablet.copies().size() == tablet.allocation().total()
                        && tablet.copies().stream()
                                .allMatch(copy -> node(layout, copy.nodeId()).inService() && !copy.unwanted()))) {
            return 0;
        }
        int checked = 0;
        for (String group : SimulatedCluster.GROUPS) {
            LongSummaryStatistics counts = usable(layout, pool, group)
                    .filter(node -> pool == Pool.LOCAL || node.node().roles().size() == 1)
                    .mapToLong(node -> tablets.stream()
                            .filter(tablet -> tablet.copyOn(node.id()) != null)
                            .count())
                    .summaryStatistics();
            if (counts.getCount() > 1 && counts.getSum() > 0) {
                require(counts.getMax() - counts.getMin() <= 1, pool + " is level in " + group, counts);
                checked++;
            }
        }
        return checked;
    }

    static boolean isFilled(Layout layout, TabletState tablet) {
        return tablet.allocation().replicas().entrySet().stream()
                .allMatch(share -> tablet.copies().stream()
                                .filter(copy -> isGood(layout, copy)
                                        && node(layout, copy.nodeId()).group().equals(share.getKey()))
                                .count()
                        >= share.getValue());
    }

    private static void checkCopy(Layout layout, TabletState tablet, Move move, Policy policy) {
        NodeState target = node(layout, move.backendId());
        Copy there = tablet.copyOn(target.id());
        require(target.isAlive() && tablet.pool().includes(target.node()), "the target is alive and of the pool", move);
        require(there == null || there.state() != Copy.State.COMPLETE, "the target needs a copy", move);
        Failure failure = layout.activity().failuresOf(tablet.id()).get(target.id());
        require(
                failure == null || (!failure.backingOff() && failure.attempts() < policy.mostAttempts()),
                "retries are bounded",
                move);
        if (tablet.needsSource()) {
            require(isGood(layout, tablet.copyOn(move.sourceId())), "the source is good", move);
        }
        if (there == null) {
            require(
                    target.inService() && tablet.allocation().replicas().containsKey(target.group()),
                    "the group is right",
                    move);
            require(isMapped(layout, tablet, target.id()), "the bucket map is obeyed", move);
            require(tablet.pool() == Pool.REMOTE || target.diskFreeBytes() >= tablet.bytes(), "the copy fits", move);
        }
        if (move.replaces() != null) {
            TabletState after = tablet.with(Copy.complete(target.id())).without(move.replaces());
            require(isFilled(layout, after), "what is replaced is not needed", move);
        }
        if (move.isBalance()) {
            require(node(layout, move.replaces()).group().equals(target.group()), "balance stays in its group", move);
        }
    }

    private static void checkDrop(Layout layout, TabletState tablet, Move move) {
        TabletState after = tablet.without(move.backendId());
        if (isGood(layout, tablet.copyOn(move.backendId()))) {
            require(isFilled(layout, after), "a good replica is replaced first", move);
        }
        require(
                !tablet.needsSource() || after.copies().stream().anyMatch(copy -> isGood(layout, copy)),
                "a good replica is left",
                move);
    }

    private static Stream<NodeState> usable(Layout layout, Pool pool, String group) {
        return layout.cluster().nodes().stream()
                .filter(node -> node.inService() && node.group().equals(group) && pool.includes(node.node()));
    }

    private static boolean isMarked(Layout layout, TabletState tablet, NodeState node) {
        return layout.tablets().stream()
                .filter(other -> other == tablet
                        || (tablet.bucket() != null && tablet.bucket().equals(other.bucket())))
                .map(other -> other.copyOn(node.id()))
                .anyMatch(copy -> copy != null && copy.unwanted());
    }

    private static boolean isMapped(Layout layout, TabletState tablet, long nodeId) {
        return tablet.bucket() == null
                || layout.colocations().stream()
                        .anyMatch(group -> group.id() == tablet.bucket().colocationId()
                                && group.buckets().get(tablet.bucket().index()).contains(nodeId));
    }

    private static boolean isGood(Layout layout, Copy copy) {
        return copy.state() == Copy.State.COMPLETE
                && node(layout, copy.nodeId()).isAlive();
    }

    private static NodeState node(Layout layout, long id) {
        return layout.cluster().nodes().stream()
                .filter(node -> node.id() == id)
                .findFirst()
                .orElseThrow();
    }

    private static void require(boolean holds, String rule, Object subject) {
        if (!holds) {
            throw new AssertionError("Expected that " + rule + ": " + subject);
        }
    }
}
