package io.tagus.fe.planner.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.node.BackendSettings;
import io.tagus.be.node.FrontendRunner;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.TestCatalog;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;

/** Plans over three backends. Tables a and b are hashed by n, and have bucket i on the same backend. */
abstract class RuleTest {
    private final FrontendRunner calculator = new FrontendRunner(new Settings(BackendSettings.ALL, Map.of()));

    final TestCatalog catalog = new TestCatalog();
    final Node x = catalog.node("g");
    final Node y = catalog.node("g");
    final Node z = catalog.node("g");
    final List<List<Node>> inLine = List.of(List.of(x), List.of(y), List.of(z));

    RuleTest() {
        table("a", inLine, 1);
        table("b", inLine, 1);
    }

    @AfterEach
    void stop() {
        calculator.close();
    }

    /** @param holders the backends of each bucket */
    final Table table(String name, List<List<Node>> holders, Integer... hashFieldIds) {
        Table table = catalog.table(name, Table.Partitioning.NONE, hashFieldIds);
        partition(table, name, holders);
        return table;
    }

    final void partition(Table table, String name, List<List<Node>> holders) {
        catalog.partition(table, name, new Bounds.Rest(), holders.size(), holders::get);
    }

    final QueryPlan plan(String sql) {
        return catalog.plan(sql, calculator);
    }

    /** The distinct lines of the fragments that the root pulls from. */
    final List<String> sent(String sql) {
        return plan(sql).explain(false).stream()
                .dropWhile(line -> !line.startsWith("FRAGMENT 1"))
                .map(String::strip)
                .distinct()
                .toList();
    }

    final void assertNotPushed(String operator, String sql) {
        assertThat(sent(sql)).as(sql).isNotEmpty().noneMatch(line -> line.contains(operator));
    }
}
