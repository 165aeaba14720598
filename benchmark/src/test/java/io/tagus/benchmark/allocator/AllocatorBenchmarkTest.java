package io.tagus.benchmark.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AllocatorBenchmarkTest {
    @Test
    void countsTheFewestCopiesForASpread() {
        Shape grown = Shape.even(1000, 9).withAnotherNode();

        assertThat(grown.fewestCopies(0)).isEqualTo(100);
        assertThat(grown.fewestCopies(11)).isEqualTo(91);
        assertThat(Shape.even(1000, 10).withoutLastNode().fewestCopies(50)).isEqualTo(100);
    }

    @ParameterizedTest
    @EnumSource
    void bothAllocatorsSettleAndTagusWastesNoCopies(AllocatorBenchmark.Change change) {
        List<AllocatorBenchmark.Score> scores = Stream.of(new TagusContender(), new OpenSearchContender())
                .map(contender ->
                        new AllocatorBenchmark(1).measure(change.of(nodes -> Shape.even(1000, nodes), 20), contender))
                .toList();

        assertThat(scores).hasSize(2).allMatch(score -> score.copies() >= score.fewest());
        assertThat(scores.get(0).spread()).isLessThanOrEqualTo(1);
        if (change == AllocatorBenchmark.Change.ADD_NODE) {
            assertThat(scores.get(0).copies()).isEqualTo(50);
        }
    }
}
