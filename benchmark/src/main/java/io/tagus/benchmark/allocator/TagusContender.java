package io.tagus.benchmark.allocator;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.allocator.Allocator;
import io.tagus.fe.cluster.allocator.Policy;
import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.allocator.model.ClusterState;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Layout;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Tagus's allocator, with all its deciders. */
final class TagusContender implements Contender {
    private static final long TABLET_BYTES = 1L << 30;
    private static final long DISK_BYTES = 1L << 44;
    private static final Allocation ALLOCATION = Allocation.of(Node.DEFAULT_GROUP, Shape.COPIES);

    private final Allocator allocator = new Allocator(Policy.STANDARD.unhurried());

    @Override
    public Outcome settle(Shape shape) {
        Layout layout = layout(shape);
        long nanos = 0;
        long copies = 0;
        while (true) {
            long start = System.nanoTime();
            Plan plan = allocator.round(layout);
            nanos += System.nanoTime() - start;
            if (plan.changesNothing()) {
                return new Outcome(nanos, copies, shape(layout), true);
            }
            copies += plan.moves().stream()
                    .filter(move -> move.action() == Move.Action.COPY)
                    .count();
            layout = layout.after(plan);
        }
    }

    private static Layout layout(Shape shape) {
        List<NodeState> nodes = IntStream.range(0, shape.nodes())
                .mapToObj(id -> new Node(
                        id, id + ".invalid", 1, Node.DEFAULT_GROUP, Set.of(Node.Role.DATA), false, false, null))
                .map(node -> new NodeState(node, null, 0, DISK_BYTES, DISK_BYTES / 2, 0))
                .toList();
        List<TabletState> tablets = new ArrayList<>();
        for (List<Integer> held : shape.holders()) {
            int id = tablets.size();
            List<Copy> copies = held.stream().map(Copy::complete).toList();
            // Only an empty tablet can be given its first replica.
            long bytes = held.isEmpty() ? 0 : TABLET_BYTES;
            tablets.add(new TabletState(id, id / Shape.TABLETS_PER_TABLE, Pool.LOCAL, ALLOCATION, bytes, copies, null));
        }
        return new Layout(new ClusterState(nodes), tablets, List.of(), Activity.NONE);
    }

    private static Shape shape(Layout layout) {
        return new Shape(
                layout.cluster().nodes().size(),
                layout.tablets().stream()
                        .map(tablet -> tablet.copies().stream()
                                .map(copy -> (int) copy.nodeId())
                                .toList())
                        .toList());
    }
}
