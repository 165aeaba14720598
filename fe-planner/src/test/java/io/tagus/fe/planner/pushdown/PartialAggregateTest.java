package io.tagus.fe.planner.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PartialAggregateTest extends RuleTest {
    @Test
    void sendsAnAverageAsASumAndACountAndEachOnlyOnce() {
        assertThat(sent("SELECT city, AVG(m), SUM(m), MAX(day) FROM a GROUP BY city"))
                .contains("AGGREGATE (PARTIAL) SUM(m), COUNT(m), MAX(day) GROUP BY city");
    }

    @Test
    void sendsEachDistinctValueOnce() {
        assertThat(sent("SELECT COUNT(DISTINCT m), COUNT(*) FROM a"))
                .contains("AGGREGATE (PARTIAL) COUNT(*) GROUP BY m");
    }

    @Test
    void countsDistinctHashColumnsWhereTheyAre() {
        assertThat(sent("SELECT COUNT(DISTINCT n) FROM a")).contains("AGGREGATE (PARTIAL) COUNT(DISTINCT n)");
        assertThat(sent("SELECT COUNT(DISTINCT n), COUNT(DISTINCT m) FROM a"))
                .contains("AGGREGATE (PARTIAL) GROUP BY n, m");
    }

    @Test
    void leavesTheGroupingSetsToTheRoot() {
        assertThat(sent("SELECT city, day, GROUPING(day), COUNT(*) FROM a GROUP BY CUBE (city, day)"))
                .contains("AGGREGATE (PARTIAL) COUNT(*) GROUP BY city, day");
    }

    @Test
    void leavesToTheRootWhatNeedsEveryRow() {
        assertNotPushed("AGGREGATE", "SELECT COUNT(*), MEDIAN(m) FROM a");
        assertNotPushed("AGGREGATE", "SELECT GROUP_CONCAT(city ORDER BY m) FROM a");
    }

    @Test
    void leavesAQueryOnOneBackendAsItIs() {
        table("c", List.of(List.of(x), List.of(x)), 1);

        assertThat(plan("SELECT AVG(m) FROM c").explain(false))
                .contains("  AGGREGATE AVG(m)")
                .noneMatch(line -> line.contains("PARTIAL"));
    }
}
