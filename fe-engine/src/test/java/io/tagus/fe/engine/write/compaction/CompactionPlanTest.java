package io.tagus.fe.engine.write.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.model.Contents;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CompactionPlanTest {
    private static final long NO_CHANGELOG = Long.MAX_VALUE;
    private int files;

    private Contents.File file(long rows) {
        return new Contents.File("f" + ++files, rows * 10, 0, rows);
    }

    private Contents.Segment segment(long rows, long tso) {
        return new Contents.Segment(file(rows), new Contents.Commit(tso, 0), 1);
    }

    private List<Contents.Segment> segments(long... rows) {
        return LongStream.of(rows).mapToObj(count -> segment(count, 50)).toList();
    }

    private static Contents of(List<Contents.Segment> segments) {
        return new Contents(segments, List.of(), List.of());
    }

    @Test
    void leavesAFewFilesAlone() {
        assertThat(CompactionPlan.of(of(segments(1, 1, 1)), 4, NO_CHANGELOG)).isEmpty();
    }

    @Test
    void mergesSmallSegmentsWithoutRewritingALargeOne() {
        CompactionPlan plan = CompactionPlan.of(of(segments(1_000_000, 5, 1, 9, 2)), 4, NO_CHANGELOG)
                .orElseThrow();
        assertThat(plan.replaced().files()).map(Contents.File::rows).containsExactly(5L, 1L, 9L, 2L);
        assertThat(plan.reclaimedThrough()).isZero();
    }

    @Test
    void doesNotCompactItsOwnResultAgain() {
        Contents contents = new Contents(
                List.of(segment(1_000_000, 50), new Contents.Segment(file(5), null, 1)),
                List.of(new Contents.Deletes(file(5), null, List.of())),
                List.of());
        assertThat(CompactionPlan.of(contents, 2, NO_CHANGELOG)).isEmpty();
    }

    @Test
    void rewritesEverythingWhenManyRowsAreDead() {
        Contents.Deletes dead = new Contents.Deletes(file(400_000), null, List.of());
        Contents contents = new Contents(segments(1_000_000), List.of(dead), List.of());
        assertThat(CompactionPlan.of(contents, 8, NO_CHANGELOG).orElseThrow().replaced())
                .isEqualTo(contents);
    }

    @Test
    void dropsExpiredChangeFilesAndSaysHowFar() {
        Contents.Changes old = new Contents.Changes(file(9), 10, 20, 1);
        Contents.Changes recent = new Contents.Changes(file(9), 25, 40, 1);
        CompactionPlan plan = CompactionPlan.of(new Contents(segments(1), List.of(), List.of(old, recent)), 8, 30)
                .orElseThrow();
        assertThat(plan.replaced()).isEqualTo(Contents.EMPTY);
        assertThat(plan.expired()).containsExactly(old);
        assertThat(plan.reclaimedThrough()).isEqualTo(20);
    }

    @Test
    void reclaimsOnlyThroughTheLastExpiredCommit() {
        Contents contents = of(List.of(segment(1, 10), segment(1, 20), segment(1, 40)));
        assertThat(CompactionPlan.of(contents, 3, 30).orElseThrow().reclaimedThrough())
                .isEqualTo(20);
    }

    @Test
    void steadyLoadsKeepFewFilesAndRewriteEachRowFewTimes() {
        List<Contents.Segment> segments = new ArrayList<>();
        long rewritten = 0;
        for (int load = 0; load < 5000; load++) {
            segments.add(segment(1000, load));
            Optional<CompactionPlan> plan = CompactionPlan.of(of(segments), 8, NO_CHANGELOG);
            if (plan.isPresent()) {
                long rows = plan.get().replaced().liveRows();
                segments.removeAll(List.copyOf(plan.get().replaced().segments()));
                segments.add(segment(rows, load));
                rewritten += rows;
            }
            assertThat(segments).hasSizeLessThan(20);
        }
        assertThat(rewritten / 5_000_000).isLessThan(12);
    }
}
