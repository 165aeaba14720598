package io.tagus.fe.planner.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinsTest extends RuleTest {
    private static final String JOIN = "SELECT a.m FROM a JOIN c ON a.n = c.n";

    @ParameterizedTest
    @ValueSource(strings = {"INNER", "LEFT", "RIGHT", "FULL"})
    void joinsBucketByBucket(String type) {
        assertThat(sent("SELECT a.m FROM a " + type + " JOIN b ON a.n = b.n"))
                .contains(type + " JOIN (COLOCATE) ON n = n");
    }

    @Test
    void needsEveryHashColumnInItsPlace() {
        table("c", inLine, 1, 2);

        assertThat(sent("SELECT 1 FROM c JOIN c d ON d.m = c.m AND c.n = d.n"))
                .anyMatch(line -> line.contains("COLOCATE"));
        assertNotPushed("JOIN", "SELECT 1 FROM c JOIN c d ON c.n = d.n");
        assertNotPushed("JOIN", "SELECT 1 FROM c JOIN c d ON c.n = d.m AND c.m = d.n");
        assertNotPushed("JOIN", "SELECT 1 FROM a JOIN b ON a.n = b.n OR a.m = b.m");
    }

    @Test
    void needsTypesThatHashAlike() {
        table("wide", inLine, 5);
        table("priced", inLine, 6);

        assertThat(sent("SELECT 1 FROM a JOIN wide w ON a.n = w.big")).contains("INNER JOIN (COLOCATE) ON n = big");
        assertNotPushed("JOIN", "SELECT 1 FROM a JOIN priced p ON a.n = p.price");
    }

    @Test
    void needsTheSameNumberOfBuckets() {
        table("c", List.of(List.of(x), List.of(y)), 1);

        assertNotPushed("JOIN", JOIN);
    }

    @Test
    void fallsBackWhileOnePartitionHasABucketElsewhere() {
        partition(table("c", inLine, 1), "moving", List.of(List.of(x), List.of(y), List.of(x)));

        assertNotPushed("JOIN", JOIN);
    }

    @Test
    void choosesTheReplicasThatKeepBucketsTogether() {
        table("c", List.of(List.of(x, y), List.of(x, y), List.of(x, z)), 1);
        String sql = JOIN + " WHERE c.m > 0";

        assertThat(sent(sql)).contains("INNER JOIN (COLOCATE) ON n = n");
        assertThat(List.of(x, y, z))
                .allMatch(node -> plan(sql).tabletsOn(node.id()).size() == 2);
    }

    @Test
    void doesNotLookForThePaddedNullsOfAnOuterJoinInOneBucket() {
        String outer = "SELECT 1 FROM a LEFT JOIN b ON a.n = b.n JOIN a c ON ";

        assertThat(sent(outer + "b.n = c.n")).anyMatch(line -> line.startsWith("INNER JOIN (COLOCATE)"));
        assertNotPushed("INNER JOIN", outer + "b.n <=> c.n");
    }

    @Test
    void joinsBesideASmallerTableThatEveryBackendHas() {
        table("small", List.of(List.of(x, y, z)));

        assertThat(sent("SELECT 1 FROM a LEFT JOIN small s ON a.m = s.m")).contains("LEFT JOIN (REPLICATED) ON m = m");
        assertThat(sent("SELECT 1 FROM small s JOIN a ON a.m = s.m")).contains("INNER JOIN (REPLICATED) ON m = m");
        assertNotPushed("JOIN", "SELECT 1 FROM small s LEFT JOIN a ON a.m = s.m");
        assertNotPushed("JOIN", "SELECT 1 FROM a FULL JOIN small s ON a.m = s.m");
        assertNotPushed("JOIN", "SELECT 1 FROM a, small");
        assertNotPushed("JOIN", "SELECT 1 FROM a JOIN (SELECT m FROM small LIMIT 1) s ON a.m = s.m");
    }

    @Test
    void readsNoTableWholeThatIsLargerOrThatABackendLacks() {
        table("large", Collections.nCopies(4, List.of(x, y, z)));
        table("partly", List.of(List.of(x, y)));

        assertNotPushed("JOIN", "SELECT 1 FROM a JOIN large l ON a.m = l.m");
        assertNotPushed("JOIN", "SELECT 1 FROM a JOIN partly p ON a.m = p.m");
    }
}
