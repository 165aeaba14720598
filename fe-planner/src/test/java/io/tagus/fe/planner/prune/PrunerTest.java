package io.tagus.fe.planner.prune;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.write.BucketHash;
import io.tagus.be.node.BackendSettings;
import io.tagus.be.node.FrontendRunner;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Table.Partitioning;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.planner.TestCatalog;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PrunerTest {
    private static final int BUCKETS = 64;

    private final FrontendRunner calculator = new FrontendRunner(new Settings(BackendSettings.ALL, Map.of()));
    private final TestCatalog catalog = new TestCatalog();
    private final Node node = catalog.node("default");

    @BeforeAll
    void createTables() {
        for (String name : List.of("r", "q")) {
            Table ranged = catalog.table(name, new Partitioning(Partitioning.Kind.RANGE, List.of(1)));
            add(ranged, name + "0", new Bounds.Range(List.of(), List.of("10")));
            add(ranged, name + "1", new Bounds.Range(List.of("10"), List.of("20")));
            add(ranged, name + "3", new Bounds.Range(List.of("30"), null));
        }
        Table months = catalog.table("months", new Partitioning(Partitioning.Kind.RANGE, List.of(3)));
        add(months, "jan", new Bounds.Range(List.of("2024-01-01"), List.of("2024-02-01")));
        add(months, "feb", new Bounds.Range(List.of("2024-02-01"), List.of("2024-03-01")));
        add(months, "mar", new Bounds.Range(List.of("2024-03-01"), List.of("2024-04-01")));

        Table pairs = catalog.table("pairs", new Partitioning(Partitioning.Kind.RANGE, List.of(1, 2)));
        add(pairs, "a", new Bounds.Range(List.of(), List.of("1", "5")));
        add(pairs, "b", new Bounds.Range(List.of("1", "5"), List.of("2")));
        add(pairs, "c", new Bounds.Range(List.of("2"), List.of("4", "3")));

        Table cities = catalog.table("cities", new Partitioning(Partitioning.Kind.LIST, List.of(4, 1)));
        add(cities, "north", new Bounds.Listed(List.of(List.of("braga", "1"), List.of("porto", "2"))));
        add(cities, "south", new Bounds.Listed(List.of(List.of("faro", "1"), Arrays.asList(null, "3"))));
        add(cities, "other", new Bounds.Rest());

        hashed("by_n", 1);
        hashed("by_day", 3);
        hashed("by_big", 5);
        hashed("by_price", 6);
        hashed("by_at", 7);
        hashed("by_flag", 8);
        hashed("by_pair", 4, 1);
        hashed("at_random");
    }

    @AfterAll
    void stop() {
        calculator.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', emptyValue = "", textBlock = """
            r      | n = 10                                        | r1
            r      | 10 > n                                        | r0
            r      | n <= 10                                       | r0 r1
            r      | n > 19                                        | r3
            r      | n > 8.5                                       | r0 r1 r3
            r      | n > 9.5                                       | r1 r3
            r      | n = '15'                                      | r1
            r      | n = 25                                        | ""
            r      | n < 3000000000 AND n >= 20                    | r3
            r      | n IN (1, 35)                                  | r0 r3
            r      | n = 1 OR n > 100                              | r0 r3
            r      | n BETWEEN 12 AND 29                           | r1
            r      | n NOT BETWEEN 10 AND 19                       | r0 r3
            r      | NOT (n < 10 OR m = 1)                         | r1 r3
            r      | n > 15 AND n < 12                             | ""
            r      | n IS NULL                                     | r0
            r      | n <=> NULL                                    | r0
            r      | NOT n <=> 15 AND n >= 15 AND n <= 15          | ""
            r      | n = NULL                                      | ""
            r      | n NOT IN (1, NULL)                            | ""
            r      | (n = 1 AND m = 2) OR (n = 11 AND city = 'x')  | r0 r1
            r      | n = 5 + 6                                     | r1
            r      | 1 = 0                                         | ""
            months | day = '2024-02-10'                            | feb
            months | day > '2024-01-31'                            | feb mar
            months | day < '2024-02-01 00:00:01'                   | jan feb
            months | day >= CURDATE() - INTERVAL 7 DAY             | mar
            months | day IS NULL                                   | ""
            pairs  | n = 1                                         | a b
            pairs  | n = 1 AND m = 5                               | b
            pairs  | n = 1 AND m IS NULL                           | a
            pairs  | n = 2 AND m IS NULL                           | c
            pairs  | n = 4 AND m >= 3                              | ""
            pairs  | n IS NULL                                     | a
            pairs  | m = 2                                         | a c
            cities | city = 'faro'                                 | south other
            cities | city = 'porto' AND n = 1                      | other
            cities | city IS NULL                                  | south other
            cities | city < 'c' OR n = 2                           | north other
            cities | city NOT IN ('faro')                          | north other
            """)
    void keepsThePartitionsThatMayMatch(String table, String filter, String kept) {
        assertThat(partitions("SELECT * FROM " + table + " WHERE " + filter)).isEqualTo(kept);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n = 1 OR m = 1",
                "n <> 15",
                "n = m",
                "n + 10 = 15",
                "ABS(n) = 15",
                "CAST(n AS CHAR) < '2'",
                "CAST(n AS TINYINT) IS NULL",
                "COALESCE(n, 15) = 15",
                "(n = 15) IS NOT TRUE",
                "NOT (n >= 10 AND m = 1)",
                "n = FLOOR(RAND() * 40)",
                "n = (SELECT 15)"
            })
    void keepsAllWhenAnyMayMatch(String filter) {
        assertThat(partitions("SELECT * FROM r WHERE " + filter)).isEqualTo("r0 r1 r3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT * FROM r, q WHERE r.m = q.m AND r.n = 1 AND q.n = 11                  | r0 q1
            SELECT * FROM r JOIN q ON r.n = q.n WHERE r.n = 11                           | r1 q1
            SELECT * FROM r, q WHERE (r.n = 1 AND q.n = 11) OR (r.n = 2 AND q.n = 31)    | r0 q1 q3
            SELECT * FROM r LEFT JOIN q ON r.n = 1 AND q.n = 11                          | r0 r1 r3 q1
            SELECT * FROM r RIGHT JOIN q ON r.n = 1 AND q.n = 11                         | r0 q0 q1 q3
            SELECT * FROM r FULL JOIN q ON r.m = q.m AND r.n = 1                         | r0 r1 r3 q0 q1 q3
            SELECT * FROM r LEFT JOIN q ON r.m = q.m WHERE r.n = 1 AND q.n = 11          | r0 q1
            SELECT * FROM r LEFT JOIN q ON r.m = q.m WHERE q.n IS NULL                   | r0 r1 r3 q0 q1 q3
            SELECT * FROM (SELECT m AS n, n AS k FROM r) x WHERE k = 11 AND n = 1        | r1
            SELECT n FROM r GROUP BY n HAVING n = 11                                     | r1
            SELECT n FROM r GROUP BY ROLLUP (n) HAVING n IS NULL                         | r0 r1 r3
            SELECT * FROM (SELECT MAX(n) AS n FROM r) x WHERE n = 11                     | r0 r1 r3
            SELECT * FROM (SELECT n FROM r ORDER BY m LIMIT 3) x WHERE n = 11            | r0 r1 r3
            SELECT * FROM (SELECT n, RANK() OVER (ORDER BY m) k FROM r) x WHERE n = 11   | r0 r1 r3
            SELECT * FROM (SELECT n, SUM(m) OVER (PARTITION BY n) FROM r) x WHERE n = 11 | r1
            SELECT * FROM (SELECT n, SUM(m) OVER (PARTITION BY n) / SUM(m) OVER () FROM r) x WHERE n = 11 | r0 r1 r3
            SELECT * FROM (SELECT n FROM r UNION SELECT n FROM q) x WHERE n = 11         | r1 q1
            SELECT * FROM r WHERE n = 1 AND m IN (SELECT m FROM q WHERE n = 31)          | r0 q3
            SELECT (SELECT MAX(m) FROM q WHERE q.n = r.n AND q.n > 9) FROM r WHERE n = 1 | r0 q1 q3
            WITH x AS (SELECT * FROM r) SELECT * FROM x a, x b WHERE a.n = 1 AND b.n = 31 | r0 r3
            SELECT * FROM r PARTITION (r0, r1) WHERE n > 9                               | r1
            """)
    void carriesFiltersOnlyAsFarAsTheyHold(String sql, String kept) {
        assertThat(partitions(sql)).isEqualTo(kept);
    }

    @Test
    void readsOnlyTheBucketsThatTheKeysHashTo() {
        assertThat(buckets("by_n", "n = 7")).containsExactly(bucket(7L));
        assertThat(buckets("by_n", "n = '7' AND m > 3")).containsExactly(bucket(7L));
        assertThat(buckets("by_n", "n IN (7, 8) OR n IS NULL"))
                .containsOnly(bucket(7L), bucket(8L), bucket((Object) null));
        assertThat(buckets("by_n", "n = 7.5")).isEmpty();
        assertThat(buckets("by_pair", "n IN (1, 2) AND city = 'évora'"))
                .containsOnly(bucket("évora", 1L), bucket("évora", 2L));
    }

    @Test
    void hashesAKeyAsAValueOfItsColumnsType() {
        assertThat(buckets("by_price", "price = 5")).containsExactly(bucket(new BigDecimal("5.00")));
        assertThat(buckets("by_day", "day = '2024-02-10 00:00:00'")).containsExactly(bucket(LocalDate.of(2024, 2, 10)));
        assertThat(buckets("by_at", "at = DATE '2024-02-10'"))
                .containsExactly(bucket(LocalDateTime.of(2024, 2, 10, 0, 0)));
        assertThat(buckets("by_flag", "flag")).containsExactly(bucket(true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            by_n      | n > 7
            by_n      | n <> 7
            by_n      | n = 7 OR m = 7
            by_pair   | n = 7
            by_pair   | n = 7 AND city = 0
            by_big    | big = 9007199254740992e0
            at_random | n = 7
            """)
    void keepsAllBucketsWhenAnyMayMatch(String table, String filter) {
        assertThat(buckets(table, filter)).hasSize(BUCKETS);
    }

    private void add(Table table, String name, Bounds bounds) {
        catalog.partition(table, name, bounds, 1, bucket -> List.of(node));
    }

    private void hashed(String name, Integer... fieldIds) {
        Table table = catalog.table(name, Partitioning.NONE, fieldIds);
        catalog.partition(table, name, new Bounds.Rest(), BUCKETS, bucket -> List.of(node));
    }

    private String partitions(String sql) {
        return catalog.plan(sql, calculator).partitionIds().stream()
                .map(id -> catalog.state().get(Partition.class, id).name())
                .collect(Collectors.joining(" "));
    }

    private List<Integer> buckets(String table, String filter) {
        return catalog
                .plan("SELECT * FROM " + table + " WHERE " + filter, calculator)
                .fragment()
                .inputs()
                .values()
                .stream()
                .filter(Input.Scan.class::isInstance)
                .flatMap(input -> ((Input.Scan) input).tablets().stream())
                .map(TabletFiles::tabletId)
                .map(id -> catalog.state()
                        .get(
                                Partition.class,
                                catalog.state().get(Tablet.class, id).partitionId())
                        .tabletIds()
                        .indexOf(id))
                .toList();
    }

    private static int bucket(Object... key) {
        return BucketHash.bucket(Arrays.asList(key), BUCKETS);
    }
}
