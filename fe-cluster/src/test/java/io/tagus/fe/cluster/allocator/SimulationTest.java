package io.tagus.fe.cluster.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.cluster.allocator.model.Health;
import io.tagus.fe.cluster.allocator.model.Layout;
import io.tagus.fe.cluster.allocator.model.Plan;
import io.tagus.fe.cluster.allocator.model.Pool;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Drives the allocator through random histories. {@code -Dhistories=N} runs more, and {@code -Dseed=N} one. */
class SimulationTest {
    private static final int HISTORIES = Integer.getInteger("histories", 1200);
    private static final int STEPS = 30;
    private static final int MOST_STEPS_TO_REST = 300;
    private static final Policy POLICY = Policy.STANDARD;

    private final Allocator allocator = new Allocator(POLICY);
    private final Set<Health> causes = EnumSet.noneOf(Health.class);
    private final Map<Pool, Integer> levelGroups = new EnumMap<>(Pool.class);

    @Test
    void keepsItsInvariantsConvergesAndThenStops() {
        Integer only = Integer.getInteger("seed");
        for (int seed : only == null ? IntStream.range(0, HISTORIES).toArray() : new int[] {only}) {
            try {
                run(new Random(seed), seed % 2 == 0);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + ": " + e.getMessage(), e);
            }
        }
        if (only == null) {
            assertThat(causes)
                    .as("the kinds of move that the histories led to")
                    .isEqualTo(EnumSet.complementOf(EnumSet.of(Health.UNRECOVERABLE)));
            assertThat(levelGroups.get(Pool.LOCAL)).isGreaterThan(100);
            assertThat(levelGroups.get(Pool.REMOTE)).isGreaterThan(30);
        }
    }

    private void run(Random random, boolean varied) {
        SimulatedCluster cluster = new SimulatedCluster(random, varied);
        double failing = random.nextDouble() * 0.6;
        for (int step = 0; step < STEPS; step++) {
            if (random.nextBoolean()) {
                cluster.happen();
            }
            step(cluster, failing);
        }
        while (!cluster.isIdle()) {
            cluster.advance(0);
        }
        assertThat(allocator.forecast(cluster.layout(), () -> {}).rest())
                .satisfies(rest ->
                        assertThat(allocator.round(rest).changesNothing()).isTrue());

        cluster.calm();
        for (int step = 0; step(cluster, 0); step++) {
            assertThat(step).as("steps before the cluster is at rest").isLessThan(MOST_STEPS_TO_REST);
        }
        Invariants.checkAtRest(cluster.layout());
        if (!varied) {
            for (Pool pool : Pool.values()) {
                levelGroups.merge(pool, Invariants.checkLevel(cluster.layout(), pool), Integer::sum);
            }
        }
        cluster.calm();
        assertThat(step(cluster, 0)).as("it moves again after resting").isFalse();
    }

    /** Returns whether anything was planned or is running. */
    private boolean step(SimulatedCluster cluster, double failing) {
        Layout layout = cluster.layout();
        Plan plan = allocator.round(layout);
        Invariants.checkPlan(layout, plan, POLICY);
        plan.moves().forEach(move -> causes.add(move.cause()));
        cluster.start(plan);
        boolean busy = !plan.changesNothing() || !cluster.isIdle();
        cluster.advance(failing);
        return busy;
    }
}
