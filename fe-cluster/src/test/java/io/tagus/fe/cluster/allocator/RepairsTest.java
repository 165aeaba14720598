package io.tagus.fe.cluster.allocator;

import static io.tagus.fe.cluster.allocator.Scene.GIB;
import static io.tagus.fe.cluster.allocator.Scene.on;
import static io.tagus.fe.cluster.allocator.model.Copy.State.BAD;
import static io.tagus.fe.cluster.allocator.model.Copy.State.CLONING;
import static io.tagus.fe.cluster.allocator.model.Copy.State.LAGGING;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.cluster.allocator.model.Activity;
import io.tagus.fe.cluster.allocator.model.Bucket;
import io.tagus.fe.cluster.allocator.model.Failure;
import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.allocator.model.Layout;
import io.tagus.fe.cluster.allocator.model.Move;
import io.tagus.fe.cluster.allocator.model.Pool;
import io.tagus.fe.cluster.allocator.model.Priority;
import io.tagus.fe.cluster.allocator.model.Waiting;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RepairsTest {
    private final Scene scene = new Scene().nodes("a", 1, 2, 3, 4).nodes("b", 5);

    @Test
    void catchesALaggingReplicaUpWhereItIs() {
        assertThat(scene.tablet("a:3", on(1), on(2), on(3, LAGGING)).moves())
                .containsExactly("COPY 1 to 3, VERSION_INCOMPLETE VERY_HIGH");
    }

    @Test
    void waitsForADeadNodeUntilTheDelayHasPassed() {
        scene.tablet("a:3", on(1), on(2), on(3)).dead(3, 119);
        assertThat(scene.moves()).isEmpty();
        assertThat(scene.round().waiting().get(0).reason()).contains("Backend 3 is not alive");

        assertThat(scene.dead(3, 120).moves()).containsExactly("COPY 1 to 4 for 3, REPLICA_MISSING NORMAL");
    }

    @Test
    void repairsFirstAGroupThatHasNoReplicaLeft() {
        scene.tablet("a:3", on(1), on(2), on(3)).tablet("a:2,b:1", on(1), on(2), on(5));

        assertThat(scene.nodes("b", 6).dead(3, 60).dead(5, 60).moves())
                .containsExactly("COPY 2 to 6 for 5, REPLICA_MISSING HIGH");
    }

    @Test
    void doesNotWaitWithoutAMajorityOrWhenAnOperatorAsks() {
        scene.tablet("a:2", on(1), on(3)).tablet("a:3", on(1), on(2), on(3)).dead(3, 0);
        assertThat(scene.moves()).containsExactly("COPY 1 to 4 for 3, REPLICA_MISSING VERY_HIGH");

        assertThat(scene.activity(new Activity(List.of(), Map.of(), Set.of(2L))).moves())
                .contains("COPY 2 to 4 for 3, REPLICA_MISSING VERY_HIGH");
    }

    @Test
    void leavesATabletWithNoGoodReplicaAlone() {
        scene.tablet("a:2", on(1), on(2, LAGGING), on(3, CLONING)).dead(1, 999);

        assertThat(scene.moves()).isEmpty();
        assertThat(scene.round().waiting()).extracting(Waiting::health).containsExactly(Health.UNRECOVERABLE);
    }

    @Test
    void mendsABadReplicaWhereItIs() {
        assertThat(scene.tablet("a:1,b:1", on(1), on(5, BAD)).moves())
                .containsExactly("COPY 1 to 5, FORCE_REDUNDANT VERY_HIGH");
    }

    @Test
    void keepsMisplacedReplicasUntilTheAllocationIsFilled() {
        scene.tablet("a:2", on(1), on(5)).tablet("b:2", on(2), on(3), on(5));

        assertThat(scene.moves()).containsExactly("COPY 1 to 4 for 5, REPLICA_MISSING_FOR_TAG NORMAL");
        assertThat(scene.round().waiting())
                .extracting(Waiting::reason)
                .containsExactly(
                        "No backend of group 'b' can take a replica [backend 5: it already has a replica of the tablet].");
    }

    @Test
    void keepsAMisplacedReplicaWholeWhileItHasNowhereToGo() {
        assertThat(scene.tablet("c:2", on(1), on(2, LAGGING)).moves())
                .containsExactly("COPY 1 to 2, VERSION_INCOMPLETE VERY_HIGH");
    }

    @Test
    void dropsInTheDocumentedOrder() {
        scene.nodes("a", 6).dead(2, 0).tablet("a:1", on(6), on(5), on(4, LAGGING), on(3, CLONING), on(2), on(1, BAD));

        assertThat(scene.forecast().moves()).extracting(Move::backendId).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void dropsAUselessCloneAndAReplacedVoterWhileAGroupIsShort() {
        scene.dead(1, 999).tablet("a:1,c:1", on(2), on(5, CLONING)).tablet("a:1,c:1", on(1), on(3), on(5));

        assertThat(scene.moves())
                .containsExactly(
                        "DROP 1 on 5, REPLICA_MISSING VERY_HIGH", "DROP 2 on 1, REPLICA_MISSING_FOR_TAG NORMAL");
    }

    @Test
    void givesTheSlotsToTheMostUrgentAndThrottlesTheRest() {
        Scene small = new Scene().nodes("a", 1, 2).nodes("b", 3).decommissioning(1);
        small.tablet("a:1,b:1", on(1), on(3)).tablet("a:1,b:1", on(3)).tablet("a:1,b:1", on(3));

        assertThat(small.moves())
                .containsExactly("COPY 2 to 2, REPLICA_MISSING VERY_HIGH", "COPY 3 to 2, REPLICA_MISSING VERY_HIGH");
        assertThat(small.round().waiting())
                .containsExactly(new Waiting(
                        1,
                        Health.REPLICA_RELOCATING,
                        Priority.LOW,
                        "It waits for backend 2: it is receiving as many copies as it may."));
    }

    @Test
    void retriesANodeThenPrefersAnotherThenGivesItUp() {
        scene.tablet("a:2", on(1), on(2, LAGGING)).tablet("a:1,b:1", on(1));

        assertThat(failed(new Failure(1, true, "cut")).moves()).isEmpty();
        assertThat(failed(new Failure(1, false, "cut")).round().moves())
                .extracting(Move::backendId)
                .containsExactly(2L, 5L);
        assertThat(failed(new Failure(2, false, "cut")).round().moves())
                .extracting(Move::backendId)
                .containsExactly(3L, 5L);
        assertThat(failed(new Failure(5, false, "cut")).round().waiting().get(0).reason())
                .contains("backend 5: 5 of 5 attempts to copy the tablet to it failed (cut); ADMIN REPAIR TABLE");
    }

    @Test
    void relievesAFullDiskByNoMoreThanItNeeds() {
        Scene full = new Scene().nodes("a", 1, 2, 3).disk(1, 92).disk(2, 84).disk(3, 10);
        full.tablets(2, 1, Pool.LOCAL, 2 * GIB, "a:1", on(1)).tablets(2, 1, Pool.LOCAL, 2 * GIB, "a:1", on(3));

        assertThat(full.moves()).containsExactly("COPY 1 to 3 for 1, REPLICA_RELOCATING LOW");
    }

    @Test
    void partsTwoReplicasOnOneHost() {
        scene.host(1, "x.invalid").host(2, "x.invalid").host(3, "x.invalid").tablet("a:2", on(1), on(2));

        assertThat(scene.moves()).containsExactly("COPY 1 to 4 for 1, REPLICA_RELOCATING LOW");
        assertThat(scene.set("allow_replica_on_same_host", "true").moves()).isEmpty();
    }

    @Test
    void movesABucketWholeOnceItsNodeHasBeenDeadLongEnough() {
        scene.colocated("a:3", List.of(List.of(1L, 2L, 3L))).dead(3, 1799);
        assertThat(scene.round().changesNothing()).isTrue();

        assertThat(scene.dead(3, 1800).round().buckets()).isEqualTo(Map.of(new Bucket(9, 0), List.of(1L, 2L, 4L)));
        assertThat(scene.moves())
                .containsExactly(
                        "COPY 1 to 4 for 3, COLOCATE_MISMATCH HIGH", "COPY 2 to 4 for 3, COLOCATE_MISMATCH HIGH");
    }

    @Test
    void explainsWhyAReplicaMayNotStayAndWhereItMayGo() {
        Layout layout = scene.decommissioning(1)
                .disk(2, 88)
                .dead(3, 0)
                .tablet("a:1", on(1))
                .layout();

        Explanation why =
                new Allocator(Policy.STANDARD).explain(layout, Set.of(1L)).get(0);

        assertThat(why.health()).isEqualTo(Health.REPLICA_RELOCATING);
        assertThat(why.nodes())
                .map(node -> node.worst().decider() + " " + node.verdict())
                .containsExactly("decommission NO", "disk AVOID", "liveness NO", "tag YES", "tag NO");
    }

    @Test
    void explainsThatAnUnfinishedCloneDoesNotFit() {
        Layout layout = scene.disk(2, 80)
                .tablets(1, 1, Pool.LOCAL, 30 * GIB, "a:2", on(1), on(2, CLONING))
                .layout();

        Explanation why =
                new Allocator(Policy.STANDARD).explain(layout, Set.of(1L)).get(0);

        assertThat(why.nodes().get(1).worst().reason()).contains("its disk would be 110% full");
    }

    private Scene failed(Failure failure) {
        return scene.activity(
                new Activity(List.of(), Map.of(1L, Map.of(2L, failure), 2L, Map.of(5L, failure)), Set.of()));
    }
}
