package io.tagus.fe.planner.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalSubqueriesTest extends RuleTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "LEFT SEMI JOIN b ON a.n = b.n",
                "LEFT ANTI JOIN b ON a.n = b.n AND a.m < b.m",
                "WHERE n IN (SELECT n FROM b GROUP BY n HAVING COUNT(*) > 1)",
                "WHERE m > (SELECT AVG(m) FROM b WHERE b.n = a.n)"
            })
    void runsASubqueryThatStaysInTheRowsBucket(String rest) {
        assertThat(sent("SELECT m FROM a " + rest)).anyMatch(line -> line.startsWith("FILTER (COLOCATE)"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n NOT IN (SELECT n FROM b)",
                "n IN (SELECT m FROM b)",
                "EXISTS (SELECT 1 FROM b WHERE b.n > a.n)",
                "EXISTS (SELECT 1 FROM (SELECT n FROM b LIMIT 5) q WHERE q.n = a.n)",
                "m > (SELECT AVG(m) FROM b)"
            })
    void leavesToTheRootOneThatMayNeedOtherBuckets(String condition) {
        assertNotPushed("SUBQUERY", "SELECT m FROM a WHERE " + condition);
    }

    @Test
    void runsNotInOverColumnsWithoutNulls() {
        table("c", inLine, 5);

        assertThat(sent("SELECT m FROM c WHERE big NOT IN (SELECT big FROM c WHERE m = 1)"))
                .anyMatch(line -> line.startsWith("FILTER (COLOCATE)"));
    }

    @Test
    void runsAnySubqueryOverATableThatEveryBackendHas() {
        table("small", List.of(List.of(x, y, z)));

        assertThat(sent("SELECT m FROM a WHERE m NOT IN (SELECT m FROM small)"))
                .anyMatch(line -> line.startsWith("FILTER (REPLICATED)"));
    }
}
