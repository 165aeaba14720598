package io.tagus.fe.cluster.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Tablet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Drives the real plan over a model of a cluster. */
class RepairPlanTest {
    private static final Allocator ALLOCATOR =
            new Allocator(Deciders.standard(new DiskLimits(85, 95, 10)), Weight.STANDARD);
    private static final List<String> GROUPS = List.of("a", "b", "c");

    private final Map<Long, NodeState> nodes = new TreeMap<>();
    private final Map<Long, TabletState> tablets = new TreeMap<>();

    private void node(long id, String group, boolean alive, boolean full) {
        Node node = new Node(id, "127.0.0.1", (int) id, group, Set.of(Node.Role.DATA), false, false, null);
        nodes.put(id, new NodeState(node, alive ? null : "down", 100, full ? 0 : 100, 0));
    }

    private void tablet(long id, Allocation allocation, List<Tablet.Replica> replicas) {
        tablets.put(id, new TabletState(1, new Tablet(id, 1, 2, replicas, Contents.EMPTY), allocation, Set.of()));
    }

    private static List<Tablet.Replica> complete(long... nodeIds) {
        return LongStream.of(nodeIds).mapToObj(id -> new Tablet.Replica(id, 2)).toList();
    }

    private List<Move> plan() {
        return RepairPlan.of(ALLOCATOR, new ClusterState(List.copyOf(nodes.values())), List.copyOf(tablets.values()));
    }

    private long good(TabletState tablet, String group) {
        return tablet.tablet().completeBackendIds().stream()
                .map(nodes::get)
                .filter(node -> node.isAlive() && node.node().group().equals(group))
                .count();
    }

    private boolean isFilled(TabletState tablet) {
        return tablet.allocation().replicas().entrySet().stream()
                .allMatch(wanted -> good(tablet, wanted.getKey()) >= wanted.getValue());
    }

    /** Makes a move, and checks that it is safe. A copy that fails leaves an unfinished replica. */
    private void make(Move move, boolean fails, String context) {
        TabletState before = tablets.get(move.tabletId());
        List<Tablet.Replica> replicas = new ArrayList<>(before.tablet().replicas());
        boolean existed = replicas.removeIf(replica -> replica.backendId() == move.backendId());
        if (move.action() == Move.Action.DROP) {
            tablet(move.tabletId(), before.allocation(), replicas);
            assertThat(existed && isFilled(tablets.get(move.tabletId())))
                    .as(context)
                    .isTrue();
            return;
        }
        NodeState target = nodes.get(move.backendId());
        assertThat(target.isAlive()).as(context).isTrue();
        if (!existed) {
            assertThat(before.allocation().replicas())
                    .as(context)
                    .containsKey(target.node().group());
            assertThat(target.diskFreeBytes()).as(context).isPositive();
        }
        if (!(fails && existed)) {
            replicas.add(new Tablet.Replica(move.backendId(), fails ? Tablet.Replica.CLONING : 2));
            tablet(move.tabletId(), before.allocation(), replicas);
        }
    }

    private void settle(String context) {
        for (int round = 0; !plan().isEmpty(); round++) {
            assertThat(round).as(context).isLessThan(30);
            plan().forEach(move -> make(move, false, context));
        }
    }

    @Test
    void movedReplicasSpreadOverTheNewGroup() {
        node(1, "a", true, false);
        node(2, "b", true, false);
        node(3, "b", true, false);
        LongStream.range(0, 6).forEach(id -> tablet(id, Allocation.of("b", 1), complete(1)));

        assertThat(plan()).extracting(Move::cause).containsOnly(Move.Cause.REPLICA_MISSING_FOR_TAG);
        settle("");

        assertThat(tablets.values().stream()
                        .collect(Collectors.groupingBy(t -> t.tablet().backendIds(), Collectors.counting())))
                .isEqualTo(Map.of(List.of(2L), 3L, List.of(3L), 3L));
    }

    @Test
    void aMisplacedReplicaStaysWhileItsGroupHasNoRoom() {
        node(1, "a", true, false);
        node(2, "b", true, true);
        tablet(1, Allocation.of("b", 1), complete(1));
        assertThat(plan()).isEmpty();
    }

    @Test
    void aLaggingReplicaComesFirstAndIsReplacedIfItCannotCatchUp() {
        LongStream.rangeClosed(1, 3).forEach(id -> node(id, "a", true, false));
        tablet(1, Allocation.of("a", 2), complete(1));
        tablet(2, Allocation.of("a", 2), List.of(new Tablet.Replica(1, 2), new Tablet.Replica(2, 1)));
        assertThat(plan().get(0)).isEqualTo(new Move(Move.Action.COPY, 2, 2, Move.Cause.VERSION_INCOMPLETE));

        tablets.put(2L, new TabletState(1, tablets.get(2L).tablet(), Allocation.of("a", 2), Set.of(2L)));
        assertThat(plan()).contains(new Move(Move.Action.COPY, 2, 3, Move.Cause.REPLICA_MISSING));
    }

    @Test
    void randomHistoriesAreSafeAtEachStepAndThenSettle() {
        for (int seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed);
            String context = "seed " + seed;
            nodes.clear();
            tablets.clear();
            LongStream.range(0, 3).forEach(id -> node(id, "a", true, false));
            LongStream.range(0, 5).forEach(id -> tablet(id, Allocation.of("a", 2), complete(id % 3, (id + 1) % 3)));
            for (int step = 0; step < 12; step++) {
                disturb(random);
                plan().forEach(move -> make(move, random.nextInt(4) == 0, context));
            }
            settle(context);

            List.copyOf(nodes.values())
                    .forEach(n -> node(n.node().id(), n.node().group(), true, false));
            LongStream.range(100, 106).forEach(id -> node(id, GROUPS.get((int) (id % 3)), true, false));
            settle(context);
            assertThat(tablets.values())
                    .as(context)
                    .allMatch(tablet -> isFilled(tablet)
                            && tablet.tablet().replicas().size()
                                    == tablet.allocation().total());
        }
    }

    /** A backend joins, dies, returns, is retagged or fills up; or an allocation changes; or a write misses a replica. */
    private void disturb(Random random) {
        String group = GROUPS.get(random.nextInt(3));
        TabletState some = tablets.get((long) random.nextInt(tablets.size()));
        List<Tablet.Replica> replicas = new ArrayList<>(some.tablet().replicas());
        int kind = random.nextInt(4);
        if (kind == 0) {
            Map<String, Integer> wanted = new TreeMap<>(Map.of(group, 1 + random.nextInt(2)));
            wanted.putIfAbsent(GROUPS.get(random.nextInt(3)), 1);
            tablet(some.tablet().id(), new Allocation(new TreeMap<>(wanted)), replicas);
        } else if (kind == 1 && some.tablet().completeBackendIds().size() > 1) {
            replicas.set(0, new Tablet.Replica(replicas.get(0).backendId(), 1));
            tablet(some.tablet().id(), some.allocation(), replicas);
        } else {
            node(random.nextInt(8), group, random.nextInt(4) != 0, random.nextInt(6) == 0);
        }
    }
}
