package io.tagus.fe.cluster.allocator;

import static io.tagus.fe.cluster.allocator.Scene.GIB;
import static io.tagus.fe.cluster.allocator.Scene.on;
import static io.tagus.fe.cluster.allocator.Scene.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.allocator.model.Copy;
import io.tagus.fe.cluster.allocator.model.Layout;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.TabletState;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class BalanceTest {
    private static final Set<Node.Role> SEARCH = Set.of(Node.Role.SEARCH);
    private static final Set<Node.Role> BOTH = Set.of(Node.Role.DATA, Node.Role.SEARCH);

    @Test
    void givesANewNodeItsShareOfEveryTableAndMovesNothingElse() {
        Scene scene = new Scene().nodes("a", 1, 2, 3).nodes("b", 4);
        for (long table = 1; table <= 2; table++) {
            scene.tablets(6, table, Pool.LOCAL, table * GIB, "a:1", on(1))
                    .tablets(6, table, Pool.LOCAL, table * GIB, "a:1", on(2));
        }

        Forecast forecast = scene.forecast();

        assertThat(forecast.moves()).hasSize(8).allMatch(move -> move.backendId() == 3 && move.isBalance());
        assertThat(sum(forecast.rest(), tablet -> tablet.tableId() == 1 ? 1 : 0))
                .isEqualTo(Map.of(1L, 4L, 2L, 4L, 3L, 4L));
    }

    @Test
    void spreadsATableOverNodesWithEqualCounts() {
        Scene scene = new Scene()
                .nodes("a", 1, 2)
                .tablets(4, 1, Pool.LOCAL, 1, "a:1", on(1))
                .tablets(4, 2, Pool.LOCAL, 1, "a:1", on(2));

        assertThat(sum(scene.forecast().rest(), TabletState::tableId)).isEqualTo(Map.of(1L, 6L, 2L, 6L));
    }

    @Test
    void evensBytesOnlyWhenTheyMatter() {
        assertThat(twoSizes(1000, 1).forecast().moves()).isEmpty();

        Collection<Long> bytes =
                sum(twoSizes(10 * GIB, 1).forecast().rest(), TabletState::bytes).values();
        assertThat(bytes).allMatch(held -> held / GIB == 20);
        assertThat(twoSizes(10 * GIB, 1)
                        .set("tablet_rebalancer_type", "partition")
                        .moves())
                .isEmpty();
    }

    @Test
    void keepsToTheThrottleAndCanBeTurnedOff() {
        Scene scene = new Scene().nodes("a", 1, 2).tablets(20, 1, Pool.LOCAL, 1, "a:1", on(1));

        assertThat(scene.moves()).hasSize(2);
        assertThat(scene.set("disable_balance", "true").moves()).isEmpty();
    }

    @Test
    void aForecastFillsTheDisksThatItCopiesTo() {
        Forecast forecast = new Scene()
                .nodes("a", 1, 2)
                .decommissioning(1)
                .disk(2, 50)
                .tablets(8, 1, Pool.LOCAL, 10 * GIB, "a:1", on(1))
                .forecast();

        assertThat(forecast.moves()).hasSize(4);
        assertThat(forecast.stuck())
                .hasSize(4)
                .allMatch(tablet -> tablet.reason().contains("its disk"));
    }

    @Test
    void aForecastCanBeGivenUpInsideARound() {
        Layout layout = new Scene()
                .nodes("a", 1, 2)
                .tablets(20, 1, Pool.LOCAL, 1, "a:1", on(1))
                .layout();
        AtomicInteger checks = new AtomicInteger();
        Runnable cancelAtTheFifth = () -> {
            if (checks.incrementAndGet() == 5) {
                throw new CancellationException();
            }
        };

        assertThatThrownBy(() -> new Allocator(Policy.STANDARD).forecast(layout, cancelAtTheFifth))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void sendsNothingToAFillingDisk() {
        Scene scene = new Scene().nodes("a", 1, 2).disk(2, 86).tablets(20, 1, Pool.LOCAL, 1, "a:1", on(1));

        assertThat(scene.moves()).isEmpty();
    }

    @Test
    void movesColocatedBucketsWhole() {
        Layout rest = new Scene()
                .nodes("a", 1, 2, 3)
                .colocated("a:2", Collections.nCopies(3, List.of(1L, 2L)))
                .forecast()
                .rest();

        assertThat(sum(rest, tablet -> 1)).isEqualTo(Map.of(1L, 4L, 2L, 4L, 3L, 4L));
        Invariants.checkAtRest(rest);
        assertThat(rest.tablets())
                .allSatisfy(tablet -> assertThat(tablet.copies())
                        .extracting(Copy::nodeId)
                        .containsExactlyInAnyOrderElementsOf(rest.colocations()
                                .get(0)
                                .buckets()
                                .get(tablet.bucket().index())));
    }

    @Test
    void assignsRemoteTabletsToSearchNodesAndLeavesLocalOnesAlone() {
        Scene scene = new Scene()
                .nodes("a", 1)
                .tablets(4, 1, Pool.LOCAL, 1, "a:1", on(1))
                .tablets(4, 2, Pool.REMOTE, GIB, "a:1");
        assertThat(scene.round().waiting())
                .hasSize(4)
                .allMatch(tablet -> tablet.reason().contains("Group 'a' has no search node"));

        Layout rest = scene.nodes("a", SEARCH, 2, 3, 4).forecast().rest();

        assertThat(sum(rest, tablet -> 1)).isEqualTo(Map.of(1L, 4L, 2L, 2L, 3L, 1L, 4L, 1L));
    }

    @Test
    void movesColdRemoteReplicasFirst() {
        Copy warm = new Copy(1, Copy.State.COMPLETE, false, GIB);
        Scene scene = new Scene()
                .nodes("a", SEARCH, 1, 2)
                .tablets(2, 1, Pool.REMOTE, GIB, "a:1", warm)
                .tablets(2, 1, Pool.REMOTE, GIB, "a:1", on(1));

        assertThat(scene.forecast().moves()).extracting(Move::tabletId).containsExactly(3L, 4L);
    }

    @Test
    void evensRemoteBytes() {
        Scene scene = new Scene()
                .nodes("a", SEARCH, 1, 2)
                .tablets(2, 1, Pool.REMOTE, 1000, "a:1", on(1))
                .tablets(2, 1, Pool.REMOTE, 10, "a:1", on(2));

        assertThat(sum(scene.forecast().rest(), TabletState::bytes)).isEqualTo(Map.of(1L, 1010L, 2L, 1010L));
    }

    @Test
    void givesANodeWithLocalReplicasFewerRemoteOnes() {
        Scene scene = new Scene().nodes("a", BOTH, 1).nodes("a", SEARCH, 2);
        scene.tablets(50, 1, Pool.LOCAL, 1, "a:1", on(1)).tablets(12, 2, Pool.REMOTE, GIB, "a:1");

        assertThat(sum(scene.forecast().rest(), tablet -> tablet.pool() == Pool.REMOTE ? 1 : 0))
                .isEqualTo(Map.of(1L, 3L, 2L, 9L));
    }

    @Test
    void givesTheOnlyRemoteTabletToTheNodeWithoutLocalOnes() {
        Scene scene = new Scene().nodes("a", BOTH, 1).nodes("a", SEARCH, 2);
        scene.tablets(5, 1, Pool.LOCAL, 1, "a:1", on(1)).tablets(1, 2, Pool.REMOTE, GIB, "a:1");

        assertThat(scene.round().moves()).extracting(Move::backendId).containsExactly(2L);
    }

    @Test
    void coolsNoCacheJustToSpreadATable() {
        Scene scene = new Scene()
                .nodes("a", SEARCH, 1, 2)
                .tablets(4, 1, Pool.REMOTE, GIB, "a:1", on(1))
                .tablets(3, 2, Pool.REMOTE, GIB, "a:1", on(2));

        assertThat(scene.forecast().moves()).isEmpty();
    }

    @Test
    void assignsRemoteTabletsOfMixedSizesSoThatNoneNeedMove() {
        Scene scene = new Scene()
                .nodes("a", SEARCH, 1, 2)
                .tablets(1, 1, Pool.REMOTE, GIB, "a:1")
                .tablets(1, 1, Pool.REMOTE, 2 * GIB, "a:1")
                .tablets(1, 1, Pool.REMOTE, 3 * GIB, "a:1");

        Layout assigned = new Allocator(Policy.STANDARD).assignRemote(scene.layout());

        assertThat(sum(assigned, TabletState::bytes)).isEqualTo(Map.of(1L, 3 * GIB, 2L, 3 * GIB));
    }

    private static Scene twoSizes(long large, long small) {
        return new Scene()
                .nodes("a", 1, 2)
                .tablets(4, 1, Pool.LOCAL, large, "a:1", on(1))
                .tablets(4, 1, Pool.LOCAL, small, "a:1", on(2));
    }
}
