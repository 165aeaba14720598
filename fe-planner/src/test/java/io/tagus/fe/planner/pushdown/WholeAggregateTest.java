package io.tagus.fe.planner.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class WholeAggregateTest extends RuleTest {
    @Test
    void finishesGroupsOfTheHashColumnsWhereTheyAre() {
        assertThat(sent("SELECT n, MEDIAN(m) FROM a GROUP BY n HAVING COUNT(*) > 2 ORDER BY 2 LIMIT 3"))
                .contains("AGGREGATE (COLOCATE) MEDIAN(CAST(m AS double)), COUNT(*) GROUP BY n", "FILTER COUNT(*) > 2")
                .anyMatch(line -> line.endsWith("LIMIT 3"));
    }

    @Test
    void needsThemInEveryGroupingSetAndNotPadded() {
        assertNotPushed("AGGREGATE (COLOCATE)", "SELECT n, COUNT(*) FROM a GROUP BY ROLLUP (n)");
        assertNotPushed("AGGREGATE (COLOCATE)", "SELECT b.n, COUNT(*) FROM a LEFT JOIN b ON a.n = b.n GROUP BY b.n");
    }

    @Test
    void needsABucketsPartitionsOnOneBackend() {
        partition(table("c", inLine, 1), "other", List.of(List.of(y), List.of(z), List.of(x)));

        assertThat(sent("SELECT n, COUNT(*) FROM c GROUP BY n")).contains("AGGREGATE (PARTIAL) COUNT(*) GROUP BY n");
    }
}
