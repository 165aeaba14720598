package io.tagus.fe.server.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.api.BackendStatus.Counters;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.cluster.Cluster;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A restricted user causes no work and no read outside its groups, by the backends' own counters. The group "online"
 * has two backends with half of the tablets each. "offline" has all of them on one, and so is always the cheaper choice.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class IsolationTest {
    private static final String BOTH = "tag.location.online: 1, tag.location.offline: 1";

    private TestServer server;

    @BeforeAll
    void start(@TempDir Path folder) {
        server = TestServer.builder(folder)
                .backends("default=1,online=2,offline=1")
                .searchNodes("online=1")
                .manualJobs()
                .start();
        server.execute(
                "CREATE DATABASE d",
                "USE d",
                """
                CREATE TABLE sales (id INT NOT NULL, shop INT, cents INT) UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 4
                PROPERTIES ("replication_allocation" = "%s", "changelog.enable" = "true",
                    "changelog.need_historical_value" = "true")""".formatted(BOTH),
                table("shops", BOTH),
                table("copies", BOTH),
                table("payroll", "tag.location.offline: 1"),
                "CREATE STREAM sold ON TABLE sales",
                "INSERT INTO sales VALUES (1, 1, 10), (2, 1, 20), (3, 2, 30), (4, 2, 40), (5, 3, 50), (6, 9, 60)",
                "UPDATE sales SET cents = 11 WHERE id = 1",
                "INSERT INTO shops VALUES (1, 'north'), (2, 'south'), (3, 'south'), (4, 'east')",
                "INSERT INTO payroll VALUES (1, 'secret')",
                "CREATE VIEW takings AS SELECT name, SUM(cents) AS cents FROM sales JOIN shops ON shop = shops.id GROUP BY name",
                "CREATE VIEW staff AS SELECT * FROM payroll");
        for (String group : List.of("online", "offline")) {
            server.execute(
                    "CREATE USER " + group + "_user",
                    "GRANT SELECT_PRIV, LOAD_PRIV ON d.* TO " + group + "_user",
                    "SET PROPERTY FOR '" + group + "_user' 'resource_tags.location' = '" + group + "'");
        }
    }

    @AfterAll
    void stop() {
        server.close();
    }

    static Stream<Arguments> queries() {
        return Stream.of(
                        List.of("SELECT SUM(cents) FROM sales", "211"),
                        List.of("SELECT cents FROM sales WHERE id = 3", "30"),
                        List.of("SELECT COUNT(*) FROM sales JOIN shops ON shop = shops.id", "5"),
                        List.of("SELECT id FROM sales WHERE shop NOT IN (SELECT id FROM shops)", "6"),
                        List.of(
                                "SELECT name FROM shops s WHERE NOT EXISTS (SELECT 1 FROM sales WHERE shop = s.id)",
                                "east"),
                        List.of("SELECT (SELECT MAX(cents) FROM sales)", "60"),
                        List.of(
                                "WITH s AS (SELECT shop FROM sales) SELECT shop FROM s EXCEPT SELECT id FROM shops",
                                "9"),
                        List.of("SELECT cents FROM takings WHERE name = 'south'", "120"),
                        List.of("SELECT COUNT(*), SUM(cents) FROM sold", "6|211"),
                        List.of("SELECT COUNT(*) FROM sold JOIN shops ON shop = shops.id", "5"),
                        List.of("SELECT COUNT(*) FROM shops, information_schema.schemata WHERE schema_name = 'd'", "4"))
                .flatMap(query ->
                        Stream.of("online", "offline").map(group -> Arguments.of(group, query.get(0), query.get(1))));
    }

    @ParameterizedTest
    @MethodSource("queries")
    void aQueryWorksOnlyInItsUsersGroup(String group, String sql, String answer) {
        Map<Long, Counters> outside = counters(node -> !isDataBackendOf(group, node));
        long scanned = filesScanned(group);

        try (SqlClient user = userOf(group)) {
            assertThat(user.rows(sql)).containsExactly(answer);
        }

        assertThat(counters(node -> !isDataBackendOf(group, node))).isEqualTo(outside);
        assertThat(filesScanned(group)).isGreaterThan(scanned);
    }

    @Test
    void aQueryOverSeveralBackendsUsesEachOfThemAndTheLogSaysSo() {
        Map<Long, Counters> before = counters(node -> isDataBackendOf("online", node));

        try (SqlClient user = userOf("online")) {
            user.rows("SELECT COUNT(*) AS spread FROM sales");
        }

        counters(node -> isDataBackendOf("online", node))
                .forEach((id, after) -> assertThat(after.fragments())
                        .isGreaterThan(before.get(id).fragments()));
        assertThat(server.rows("SELECT BACKEND_IDS, RESOURCE_GROUPS FROM information_schema.query_log"
                        + " WHERE SQL_TEXT LIKE '%AS spread%' AND USER_NAME = 'online_user'"))
                .containsExactly(String.join(
                                ",",
                                before.keySet().stream().map(String::valueOf).toList())
                        + "|online");
    }

    @Test
    void aTableOfAnotherGroupIsRefusedBeforeAnyWork() {
        Map<Long, Counters> before = counters(node -> true);

        try (SqlClient user = userOf("online")) {
            for (String sql : List.of(
                    "SELECT * FROM payroll",
                    "SELECT * FROM staff",
                    "SELECT * FROM shops WHERE id IN (SELECT id FROM payroll)",
                    "INSERT INTO copies SELECT * FROM payroll")) {
                assertThat(user.error(sql).getMessage())
                        .contains("no queryable replicas", "not in user's resource tags");
            }
        }

        assertThat(counters(node -> true)).isEqualTo(before);
    }

    @Test
    void aGroupThatCannotAnswerHasNoFallback() {
        long id = counters(node -> isDataBackendOf("online", node))
                .keySet()
                .iterator()
                .next();
        String modify = "ALTER SYSTEM MODIFY BACKEND \"" + id + "\" SET (\"disable_query\" = \"%s\")";
        server.execute(modify.formatted(true));
        Map<Long, Counters> before = counters(node -> true);

        try (SqlClient user = userOf("online")) {
            assertThat(user.error("SELECT * FROM sales").getMessage()).contains("has disable_query set");
            assertThat(counters(node -> true)).isEqualTo(before);
        } finally {
            server.execute(modify.formatted(false));
        }
    }

    @Test
    void aWriteReachesAnotherGroupOnlyAsFinishedFiles() {
        Map<Long, Counters> before = counters(node -> node.group().equals("offline"));

        try (SqlClient user = userOf("online")) {
            assertThat(user.update("INSERT INTO copies SELECT s.id, name FROM sales s JOIN shops ON shop = shops.id"))
                    .isEqualTo(5);
        }

        counters(node -> node.group().equals("offline")).forEach((id, after) -> {
            assertThat(after.filesWritten()).isGreaterThan(before.get(id).filesWritten());
            assertThat(after)
                    .usingRecursiveComparison()
                    .ignoringFields("filesWritten")
                    .isEqualTo(before.get(id));
        });
    }

    @Test
    void explainingOrReadingNoTableUsesNoBackend() {
        Map<Long, Counters> before = counters(node -> true);

        try (SqlClient user = userOf("online")) {
            assertThat(user.value("SELECT 6 * 7")).isEqualTo("42");
            assertThat(user.rows("SELECT * FROM information_schema.tables")).isNotEmpty();
            assertThat(user.rows("EXPLAIN SELECT * FROM takings"))
                    .filteredOn(line -> line.startsWith("FRAGMENT"))
                    .hasSizeGreaterThan(1)
                    .allMatch(line -> line.endsWith("group online"));
        }

        assertThat(counters(node -> true)).isEqualTo(before);
    }

    private static String table(String name, String allocation) {
        return """
                CREATE TABLE %s (id INT NOT NULL, name VARCHAR(8)) DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 2
                PROPERTIES ("replication_allocation" = "%s")""".formatted(name, allocation);
    }

    private SqlClient userOf(String group) {
        SqlClient user = server.client(group + "_user", "");
        user.execute("USE d");
        return user;
    }

    private static boolean isDataBackendOf(String group, Node node) {
        return node.group().equals(group) && node.roles().contains(Node.Role.DATA);
    }

    private long filesScanned(String group) {
        return counters(node -> isDataBackendOf(group, node)).values().stream()
                .mapToLong(Counters::filesScanned)
                .sum();
    }

    private Map<Long, Counters> counters(Predicate<Node> which) {
        Cluster cluster = server.core().cluster();
        Map<Long, Counters> counters = new TreeMap<>();
        for (Node node : server.core().sequencer().current().nodes()) {
            if (which.test(node)) {
                counters.put(
                        node.id(),
                        cluster.backend(node).heartbeat(cluster.authority()).counters());
            }
        }
        return counters;
    }
}
