package io.tagus.fe.engine.system;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LikePatternTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            a%c, abcbc, true
            a%c, abcb, false
            %%, '', true
            '', a, false
            _b, 😀b, true
            _, '', false
            a\\_b, a_b, true
            a\\_b, axb, false
            a\\%, a%, true
            a\\, a\\, true
            a.*, abc, false
            """)
    void matchesAsLikeDoes(String pattern, String text, boolean matches) {
        assertThat(new LikePattern(pattern, true).matches(text)).isEqualTo(matches);
    }

    @Test
    void ignoresCaseOnlyIfAsked() {
        assertThat(new LikePattern("Ab%", false).matches("aBc")).isTrue();
        assertThat(new LikePattern("Ab%", true).matches("aBc")).isFalse();
    }

    @Test
    void endsOnManyWildcards() {
        assertThat(new LikePattern("%a".repeat(100) + "b", true).matches("a".repeat(200)))
                .isFalse();
    }
}
