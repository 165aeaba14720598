package io.tagus.fe.planner.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class InnerJoinsTest extends RuleTest {
    @Test
    void findsTwoColocatedTablesAnywhereInTheFromList() {
        table("c", inLine);

        assertThat(sent("SELECT a.city FROM a, c, b WHERE a.m = c.m AND b.n = a.n AND b.m > 1"))
                .contains("INNER JOIN (COLOCATE) ON n = n", "FILTER m > 1")
                .noneMatch(line -> line.contains("m = m"));
    }

    @Test
    void leavesChanceToTheRoot() {
        String sql = "SELECT 1 FROM a, b WHERE a.n = b.n AND RAND() < 0.5";

        assertThat(sent(sql)).contains("INNER JOIN (COLOCATE) ON n = n");
        assertNotPushed("RAND", sql);
        assertThat(plan(sql).explain(false)).anyMatch(line -> line.contains("RAND"));
    }
}
