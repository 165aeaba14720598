package io.tagus.benchmark.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AnswerTest {
    @Test
    void exactNumbersMustBeEqualWhateverTheirScale() {
        assertThat(compare(new BigDecimal("1.50"), new BigDecimal("1.5"))).isEmpty();
        assertThat(compare(new BigDecimal("1.50"), new BigDecimal("1.501"))).isPresent();
    }

    @Test
    void aQuotientMustMatchToItsLastDigit() {
        assertThat(compare(new BigDecimal("0.6667"), 2.0 / 3)).isEmpty();
        assertThat(compare(new BigDecimal("0.6668"), 2.0 / 3)).isPresent();
        assertThat(compare("null", 2.0 / 3)).isPresent();
    }

    @Test
    void onlyRowsThatTieMayChangePlaces() {
        Answer expected = answer("a1", "a2", "b3");

        assertThat(answer("a2", "a1", "b3").differenceFrom(expected, List.of("k")))
                .isEmpty();
        assertThat(answer("b3", "a1", "a2").differenceFrom(expected, List.of("k")))
                .isPresent();
        assertThat(answer("a1", "a1", "b3").differenceFrom(expected, List.of("k")))
                .isPresent();
        assertThat(answer("a1", "a2").differenceFrom(expected, List.of("k"))).isPresent();
    }

    private static Optional<String> compare(Object actual, Object expected) {
        return new Answer(List.of("v"), List.of(List.of(actual)))
                .differenceFrom(new Answer(List.of("v"), List.of(List.of(expected))), List.of());
    }

    private static Answer answer(String... rows) {
        return new Answer(
                List.of("k", "v"),
                Arrays.stream(rows)
                        .map(row -> List.<Object>of(row.substring(0, 1), row.substring(1)))
                        .toList());
    }
}
