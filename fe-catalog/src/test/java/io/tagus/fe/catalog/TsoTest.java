package io.tagus.fe.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TsoTest {
    @Test
    void theCutoffTakesInItsWholeMillisecond() {
        long cutoff = Tso.cutoff(Tso.ofMillis(10_000) + 7, 6);
        assertThat(Tso.millis(cutoff)).isEqualTo(4000);
        assertThat(Tso.millis(cutoff + 1)).isEqualTo(4001);
    }

    @Test
    void theLongestTtlDoesNotOverflow() {
        assertThat(Tso.cutoff(Tso.ofMillis(1_900_000_000_000L), Long.MAX_VALUE)).isZero();
    }
}
