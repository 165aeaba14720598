package io.tagus.fe.planner.fragment;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.api.file.Field;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.node.BackendSettings;
import io.tagus.be.node.FrontendRunner;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.planner.QueryPlan;
import io.tagus.fe.planner.TestCatalog;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FragmenterTest {
    private final FrontendRunner calculator = new FrontendRunner(new Settings(BackendSettings.ALL, Map.of()));
    private final TestCatalog catalog = new TestCatalog();
    private final Node near = catalog.node("a");
    private final Node far = catalog.node("b");
    private final Partition spread = partition("spread", List.of(near, near, far));
    private final Partition whole = partition("whole", List.of(near, near));

    @AfterEach
    void stop() {
        calculator.close();
    }

    @Test
    void makesOneFragmentWhenOneBackendHasEverything() {
        Fragment root =
                plan("SELECT a.city FROM whole a JOIN whole b ON a.n = b.m").fragment();

        assertThat(root.inputs().values()).hasSize(2).hasOnlyElementsOfType(Input.Scan.class);
        assertThat(only(root, Input.Scan.class).tablets()).hasSameSizeAs(whole.tabletIds());
    }

    @Test
    void pullsOnlyTheNeededRowsAndColumnsFromOtherBackends() {
        QueryPlan plan = plan("SELECT s.city FROM spread s JOIN whole w ON s.n = w.n WHERE s.m > 777 AND w.m > 888");

        assertThat(plan.root()).isEqualTo(near);
        assertThat(only(plan.fragment(), Input.Scan.class).tablets()).hasSize(2);
        Input.Source source =
                only(plan.fragment(), Input.Exchange.class).sources().get(0);
        assertThat(source.backend().port()).isEqualTo(far.port());
        assertThat(source.fragment().sql()).contains("777").doesNotContain("888");
        assertThat(only(source.fragment(), Input.Scan.class).fields())
                .map(field -> ((Field.Stored) field).id())
                .containsExactly(1, 2, 4);
    }

    @Test
    void sendsNoFilterThatReadsTheOuterQuery() {
        QueryPlan plan =
                plan("SELECT n FROM whole w WHERE EXISTS (SELECT * FROM spread s WHERE s.n = w.n + 555 AND s.m = 777)");

        Fragment feed =
                only(plan.fragment(), Input.Exchange.class).sources().get(0).fragment();
        assertThat(feed.sql()).contains("777").doesNotContain("555");
        assertThat(feed.columns())
                .as("only the column that the outer query is compared with")
                .hasSize(1);
        assertThat(plan.explain(false))
                .map(String::strip)
                .contains("FILTER EXISTS (subquery 1 with ?1 = n)", "SUBQUERY 1", "filter: m = 777");
    }

    @Test
    void explainsEachFragmentWithItsBackend() {
        List<Long> ids = spread.tabletIds();

        assertThat(plan("SELECT city, SUM(n) AS total FROM spread WHERE m > 7 GROUP BY city ORDER BY 2 DESC LIMIT 3")
                        .explain(false))
                .containsExactly(
                        "FRAGMENT 0 on backend %s (127.0.0.1:%s), group a".formatted(near.id(), near.port()),
                        "  RESULT city, total",
                        "  SORT SUM(SUM(n)) DESC LIMIT 3",
                        "    AGGREGATE (MERGE) SUM(SUM(n)) GROUP BY city",
                        "      EXCHANGE from here, fragment 1",
                        "        AGGREGATE (PARTIAL) SUM(n) GROUP BY city",
                        "          FILTER m > 7",
                        "            SCAN d.spread",
                        "              partitions=1/1 (spread)",
                        "              tablets=3/3 (%s, %s, %s)".formatted(ids.toArray()),
                        "              columns: n, m, city",
                        "              filter: m > 7",
                        "",
                        "FRAGMENT 1 on backend %s (127.0.0.1:%s), group b".formatted(far.id(), far.port()),
                        "  SEND to fragment 0",
                        "  AGGREGATE (PARTIAL) SUM(n) GROUP BY city",
                        "    FILTER m > 7",
                        "      SCAN d.spread",
                        "        partitions=1/1 (spread)",
                        "        tablets=1/3 (%s)".formatted(ids.get(2)),
                        "        columns: n, m, city",
                        "        filter: m > 7");
    }

    private Partition partition(String name, List<Node> holders) {
        Table table = catalog.table(name, Table.Partitioning.NONE);
        return catalog.partition(table, name, new Bounds.Rest(), holders.size(), i -> List.of(holders.get(i)));
    }

    private QueryPlan plan(String sql) {
        return catalog.plan(sql, calculator);
    }

    private static <T extends Input> T only(Fragment fragment, Class<T> kind) {
        return fragment.inputs().values().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .findFirst()
                .orElseThrow();
    }
}
