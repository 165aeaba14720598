package io.tagus.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SpellingTest {
    private static final List<String> NAMES = List.of("id", "name", "orders", "borders");

    @Test
    void suggestsTheNearestName() {
        assertThat(Spelling.hint("ordrs", NAMES)).isEqualTo(". Did you mean 'orders'?");
        assertThat(Spelling.hint("nmae", NAMES)).contains("'name'");
        assertThat(Spelling.hint("ORDERS", NAMES)).contains("'orders'");
    }

    @Test
    void suggestsNothingFarOff() {
        assertThat(Spelling.hint("ix", NAMES)).isEmpty();
        assertThat(Spelling.hint("nose", NAMES)).isEmpty();
        assertThat(Spelling.hint("name", NAMES)).isEmpty();
    }
}
