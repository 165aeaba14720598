package io.tagus.fe.cluster.allocator;

import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.property.AllocationProperty;
import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.allocator.model.Bucket;
import io.tagus.fe.cluster.allocator.model.ClusterState;
import io.tagus.fe.cluster.allocator.model.Colocation;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Layout;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.TabletState;
import io.tagus.fe.cluster.table.AllocatorSettings;
import io.tagus.fe.cluster.table.PlacementSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Builds a layout for a test. */
final class Scene {
    static final long GIB = 1L << 30;

    private final Map<Long, NodeState> nodes = new TreeMap<>();
    private final List<TabletState> tablets = new ArrayList<>();
    private final List<Colocation> colocations = new ArrayList<>();
    private Activity activity = Activity.NONE;
    private Policy policy = Policy.STANDARD;

    Scene nodes(String group, long... ids) {
        return nodes(group, Set.of(Node.Role.DATA), ids);
    }

    Scene nodes(String group, Set<Node.Role> roles, long... ids) {
        for (long id : ids) {
            nodes.put(
                    id,
                    new NodeState(
                            new Node(id, id + ".invalid", 1, group, roles, false, false, null), null, 0, 0, 0, 0));
        }
        return this;
    }

    Scene host(long id, String host) {
        Node old = nodes.get(id).node();
        nodes.put(
                id,
                new NodeState(
                        new Node(id, host, (int) id, old.group(), old.roles(), false, false, null), null, 0, 0, 0, 0));
        return this;
    }

    Scene dead(long id, long seconds) {
        nodes.put(id, new NodeState(nodes.get(id).node(), "timed out", seconds * 1000, 0, 0, 0));
        return this;
    }

    Scene decommissioning(long id) {
        nodes.put(id, new NodeState(nodes.get(id).node().withDecommissioning(true), null, 0, 0, 0, 0));
        return this;
    }

    /** The disk has 100 GiB. */
    Scene disk(long id, int usedPercent) {
        nodes.put(id, new NodeState(nodes.get(id).node(), null, 0, 100 * GIB, (100 - usedPercent) * GIB, 0));
        return this;
    }

    /** A small tablet of table 1. Tablets are numbered from 1. */
    Scene tablet(String allocation, Copy... copies) {
        return tablets(1, 1, Pool.LOCAL, 100, allocation, copies);
    }

    Scene tablets(int count, long tableId, Pool pool, long bytes, String allocation, Copy... copies) {
        for (int i = 0; i < count; i++) {
            tablets.add(new TabletState(
                    tablets.size() + 1, tableId, pool, allocation(allocation), bytes, List.of(copies), null));
        }
        return this;
    }

    /** Two tables, with a tablet each on the nodes of every bucket. */
    Scene colocated(String allocation, List<List<Long>> buckets) {
        colocations.add(new Colocation(9, allocation(allocation), buckets));
        for (long table = 8; table <= 9; table++) {
            for (int i = 0; i < buckets.size(); i++) {
                List<Copy> copies = buckets.get(i).stream().map(Copy::complete).toList();
                tablets.add(new TabletState(
                        tablets.size() + 1, table, Pool.LOCAL, allocation(allocation), 100, copies, new Bucket(9, i)));
            }
        }
        return this;
    }

    Scene activity(Activity next) {
        activity = next;
        return this;
    }

    Scene set(String setting, String value) {
        policy = AllocatorSettings.policy(new Settings(PlacementSettings.ALL, Map.of(setting, value)));
        return this;
    }

    Layout layout() {
        return new Layout(new ClusterState(List.copyOf(nodes.values())), tablets, colocations, activity);
    }

    Plan round() {
        return new Allocator(policy).round(layout());
    }

    Forecast forecast() {
        return new Allocator(policy).forecast(layout(), () -> {});
    }

    /** The next moves, such as {@code COPY 1 to 3 for 2, REPLICA_MISSING NORMAL}. */
    List<String> moves() {
        return round().moves().stream()
                .map(move -> "%s %s %s %s%s, %s %s"
                        .formatted(
                                move.action(),
                                move.tabletId(),
                                move.action() == Move.Action.COPY ? "to" : "on",
                                move.backendId(),
                                move.replaces() == null ? "" : " for " + move.replaces(),
                                move.cause(),
                                move.priority()))
                .toList();
    }

    static Copy on(long nodeId) {
        return Copy.complete(nodeId);
    }

    static Copy on(long nodeId, Copy.State state) {
        return new Copy(nodeId, state, false, 0);
    }

    static Map<Long, Long> sum(Layout layout, ToLongFunction<TabletState> measure) {
        Map<Long, Long> sums = new TreeMap<>();
        layout.tablets()
                .forEach(tablet -> tablet.copies()
                        .forEach(copy -> sums.merge(copy.nodeId(), measure.applyAsLong(tablet), Long::sum)));
        return sums;
    }

    /** From the short form {@code a:2,b:1}. */
    private static Allocation allocation(String text) {
        return AllocationProperty.parse("tag.location." + text.replace(",", ",tag.location."));
    }
}
