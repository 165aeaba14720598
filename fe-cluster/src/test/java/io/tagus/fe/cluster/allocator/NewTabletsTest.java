package io.tagus.fe.cluster.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.property.AllocationProperty;
import io.tagus.fe.cluster.allocator.decider.Decider;
import io.tagus.fe.cluster.allocator.decider.Deciders;
import io.tagus.fe.cluster.allocator.decider.Decision;
import io.tagus.fe.cluster.allocator.decider.NodeDecision;
import io.tagus.fe.cluster.allocator.decider.Replica;
import io.tagus.fe.cluster.allocator.decider.Traffic;
import io.tagus.fe.cluster.allocator.decider.Verdict;
import io.tagus.fe.cluster.allocator.model.ClusterState;
import io.tagus.fe.cluster.allocator.model.NodeState;
import io.tagus.fe.cluster.allocator.model.Pool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NewTabletsTest {
    private static final long GIB = 1L << 30;
    private static final Allocator ALLOCATOR = new Allocator(Policy.STANDARD);

    @Test
    void fillsEachGroupEvenly() {
        ClusterState state =
                cluster(node(1, "a"), node(2, "a"), node(3, "a"), node(4, "b"), node(5, "b"), node(6, "c"));

        List<List<Long>> tablets = place(state, "tag.location.a: 2, tag.location.b: 1", 12);

        assertThat(counts(tablets)).isEqualTo(Map.of(1L, 8, 2L, 8, 3L, 8, 4L, 6, 5L, 6));
        assertThat(tablets).allSatisfy(nodes -> assertThat(nodes).hasSize(3).doesNotHaveDuplicates());
    }

    @Test
    void favoursTheEmptierNodeWithoutGivingItTheWholeTable() {
        ClusterState state = cluster(holding(node(1, "a"), 20), node(2, "a"));

        // 0.45 * 20 = 9 replicas level the weights, and the other 10 alternate.
        assertThat(counts(place(state, "tag.location.a: 1", 19))).isEqualTo(Map.of(1L, 5, 2L, 14));
    }

    @Test
    void spreadsATableOverNodesThatAreOtherwiseEqual() {
        ClusterState state = cluster(holding(node(1, "a"), 10), holding(node(2, "a"), 10));

        Placement placement = ALLOCATOR.place(state, Pool.LOCAL, Map.of(1L, 10), List.of(Allocation.of("a", 1)));

        assertThat(((Placement.Placed) placement).backendIds()).containsExactly(List.of(2L));
    }

    @Test
    void keepsEachPoolToItsNodes() {
        ClusterState state = cluster(
                node(1, "a", "127.0.0.1", Node.Role.SEARCH),
                node(2, "a"),
                node(3, "a", "127.0.0.1", Node.Role.DATA, Node.Role.SEARCH));

        Placement remote = ALLOCATOR.place(state, Pool.REMOTE, Map.of(), List.of(Allocation.of("a", 2)));

        assertThat(place(state, "tag.location.a: 2", 1)).containsExactly(List.of(2L, 3L));
        assertThat(((Placement.Placed) remote).backendIds()).containsExactly(List.of(1L, 3L));
    }

    @Test
    void prefersDistinctHostsButSharesOneRatherThanFail() {
        ClusterState state = cluster(on(1, "a", "x.invalid"), on(2, "a", "x.invalid"), on(3, "a", "y.invalid"));

        assertThat(place(state, "tag.location.a: 2", 6))
                .allSatisfy(nodes -> assertThat(nodes).contains(3L));
        Placement.Placed shared =
                (Placement.Placed) ALLOCATOR.place(state, Pool.LOCAL, Map.of(), List.of(Allocation.of("a", 3)));
        assertThat(shared.tablets().get(0).get(2).decisions())
                .contains(new Decision(Verdict.AVOID, "host", "backend 1 has a replica on the same host"));
    }

    @Test
    void letsTheTightestGroupChooseItsHostFirst() {
        ClusterState state = cluster(on(1, "a", "x.invalid"), on(2, "a", "y.invalid"), on(3, "b", "x.invalid"));

        assertThat(counts(place(state, "tag.location.a: 1, tag.location.b: 1", 4)))
                .isEqualTo(Map.of(2L, 4, 3L, 4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "127.8.0.3", "localhost", "::1"})
    void countsLoopbackBackendsAsDistinctHosts(String host) {
        Replica second = new Replica("a", Pool.LOCAL, List.of(on(1, "a", host).node()));

        assertThat(Policy.STANDARD
                        .deciders()
                        .canPlace(second, on(2, "a", host), new Traffic())
                        .decisions())
                .extracting(Decision::verdict)
                .containsOnly(Verdict.YES);
    }

    @Test
    void usesAFillingDiskOnlyWhenItMust() {
        ClusterState state = cluster(withDisk(node(1, "a"), 100 * GIB, 3 * GIB), holding(node(2, "a"), 500));

        assertThat(counts(place(state, "tag.location.a: 1", 5))).isEqualTo(Map.of(2L, 5));
        assertThat(counts(place(state, "tag.location.a: 2", 5))).isEqualTo(Map.of(1L, 5, 2L, 5));
    }

    @Test
    void takesAFillingDiskBeforeASharedHost() {
        ClusterState state = cluster(
                on(1, "a", "x.invalid"),
                on(2, "a", "x.invalid"),
                withDisk(on(3, "a", "y.invalid"), 100 * GIB, 9 * GIB));

        assertThat(place(state, "tag.location.a: 2", 1)).containsExactly(List.of(1L, 3L));
    }

    @Test
    void givesEveryNodesOwnReasonWhenAGroupIsShort() {
        ClusterState state = cluster(
                node(1, "a"),
                new NodeState(node(2, "a").node(), "timed out", 0, 0, 0, 0),
                node(3, "a", "127.0.0.1", Node.Role.SEARCH),
                withDisk(node(4, "a"), 10 * GIB, GIB / 10),
                node(5, "b"));

        Placement.Refused refused =
                (Placement.Refused) ALLOCATOR.place(state, Pool.LOCAL, Map.of(), List.of(Allocation.of("a", 2)));

        assertThat(refused.group()).isEqualTo("a");
        assertThat(refused.found()).isEqualTo(1);
        assertThat(refused.nodes())
                .map(node -> node.worst())
                .map(decision -> decision.decider() + ": " + decision.reason())
                .containsExactly(
                        "same_tablet: it already takes one replica of the tablet",
                        "liveness: it is not alive (timed out)",
                        "pool: it is a search node, which holds no local tablets (Routing pools are incompatible)",
                        "disk: its disk is 99% full, over the limit of 95%",
                        "tag: it is in group 'b'");
    }

    @Test
    void asksAboutOneNodeForEachReplicaHoweverLargeTheGroup() {
        List<NodeState> asked = new ArrayList<>();
        Decider counting = new Decider() {
            @Override
            public Decision canPlace(Replica replica, NodeState target, Traffic traffic) {
                asked.add(target);
                return Policy.STANDARD
                        .deciders()
                        .canPlace(replica, target, traffic)
                        .worst();
            }

            @Override
            public Decision canRemain(Replica replica, NodeState holder, Traffic traffic) {
                throw new AssertionError("A new tablet has no replica that could remain");
            }
        };
        ClusterState state = new ClusterState(
                LongStream.rangeClosed(1, 1000).mapToObj(id -> node(id, "a")).toList());

        Placement placement = new NewTablets(state, Pool.LOCAL, new Deciders(List.of(counting)), Map.of())
                .place(Collections.nCopies(20_000, Allocation.of("a", 3)));

        assertThat(asked).hasSize(60_000);
        assertThat(counts(((Placement.Placed) placement).backendIds()).values()).containsOnly(60);
    }

    @Test
    void placesExactlyWhenEachGroupHasEnoughUsableNodes() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            List<NodeState> nodes = new ArrayList<>();
            for (int id = random.nextInt(12); id > 0; id--) {
                Node.Role role = random.nextInt(5) == 0 ? Node.Role.SEARCH : Node.Role.DATA;
                Node node = node(id, random.nextBoolean() ? "a" : "b", random.nextInt(4) + ".invalid", role)
                        .node();
                nodes.add(0, new NodeState(node, random.nextInt(5) == 0 ? "down" : null, 0, 0, 0, random.nextInt(30)));
            }
            Allocation wanted = new Allocation(new TreeMap<>(Map.of("a", 1 + random.nextInt(3), "b", 1)));
            List<Node> usable = nodes.stream()
                    .filter(node -> node.isAlive() && Pool.LOCAL.includes(node.node()))
                    .map(NodeState::node)
                    .toList();
            boolean fits = wanted.replicas().entrySet().stream()
                    .allMatch(group -> byGroup(usable).getOrDefault(group.getKey(), 0) >= group.getValue());

            Placement placement =
                    ALLOCATOR.place(new ClusterState(nodes), Pool.LOCAL, Map.of(), Collections.nCopies(9, wanted));

            assertThat(placement instanceof Placement.Placed)
                    .as("seed %s", seed)
                    .isEqualTo(fits);
            if (placement instanceof Placement.Placed placed) {
                for (List<NodeDecision> tablet : placed.tablets()) {
                    List<Node> chosen = tablet.stream().map(NodeDecision::node).toList();
                    assertThat(chosen)
                            .as("seed %s", seed)
                            .doesNotHaveDuplicates()
                            .isSubsetOf(usable);
                    assertThat(byGroup(chosen)).as("seed %s", seed).isEqualTo(wanted.replicas());
                }
            } else {
                assertThat(((Placement.Refused) placement).nodes())
                        .as("seed %s", seed)
                        .allMatch(node -> node.verdict() == Verdict.NO);
            }
        }
    }

    private static List<List<Long>> place(ClusterState state, String allocation, int tablets) {
        List<Allocation> wanted = Collections.nCopies(tablets, AllocationProperty.parse(allocation));
        return ((Placement.Placed) ALLOCATOR.place(state, Pool.LOCAL, Map.of(), wanted)).backendIds();
    }

    private static Map<Long, Integer> counts(List<List<Long>> tablets) {
        return tablets.stream().flatMap(List::stream).collect(Collectors.toMap(id -> id, id -> 1, Integer::sum));
    }

    private static Map<String, Integer> byGroup(List<Node> nodes) {
        return nodes.stream().collect(Collectors.toMap(Node::group, node -> 1, Integer::sum));
    }

    private static ClusterState cluster(NodeState... nodes) {
        return new ClusterState(List.of(nodes));
    }

    private static NodeState node(long id, String group) {
        return on(id, group, "127.0.0.1");
    }

    private static NodeState on(long id, String group, String host) {
        return node(id, group, host, Node.Role.DATA);
    }

    private static NodeState node(long id, String group, String host, Node.Role... roles) {
        return new NodeState(new Node(id, host, (int) id, group, Set.of(roles), false, false, null), null, 0, 0, 0, 0);
    }

    private static NodeState holding(NodeState state, int replicas) {
        return new NodeState(state.node(), null, 0, state.diskTotalBytes(), state.diskFreeBytes(), replicas);
    }

    private static NodeState withDisk(NodeState state, long total, long free) {
        return new NodeState(state.node(), null, 0, total, free, state.replicas());
    }
}
