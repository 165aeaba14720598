package io.tagus.fe.planner.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TopNTest extends RuleTest {
    @Test
    void sendsTheSkippedRowsToo() {
        assertThat(sent("SELECT m + 1 FROM a ORDER BY 1 DESC LIMIT 3 OFFSET 4")).contains("SORT m + 1 DESC LIMIT 7");
        assertThat(sent("SELECT m FROM a LIMIT 3")).contains("LIMIT 3");
    }

    @Test
    void passesIntoUnionAll() {
        assertThat(sent("SELECT m FROM a UNION ALL SELECT n FROM b ORDER BY 1 LIMIT 3"))
                .containsSubsequence("SORT m LIMIT 3", "UNION ALL");
        assertThat(sent("SELECT m FROM a UNION ALL SELECT MAX(n) FROM b ORDER BY 1 LIMIT 3"))
                .contains("SORT m LIMIT 3");
    }

    @Test
    void stopsAtWhatNeedsTheOtherRows() {
        assertNotPushed("LIMIT", "SELECT m FROM a UNION SELECT n FROM b LIMIT 3");
        assertNotPushed("LIMIT", "SELECT m, COUNT(*) OVER () FROM a ORDER BY m LIMIT 3");
        assertNotPushed("LIMIT", "SELECT m FROM a GROUP BY m ORDER BY COUNT(*) LIMIT 3");
        assertNotPushed("SORT", "SELECT m FROM a ORDER BY m");
    }
}
