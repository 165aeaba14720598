package io.tagus.fe.server.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random queries over partitioned, bucketed tables on three backends, against a plain DuckDB that holds the same rows
 * whole. Neither pruning nor cutting a query into fragments may change its answer.
 */
class PrunedAnswersTest {
    private static final long SEED = Long.getLong("seed", 20_240_310);
    private static final int QUERIES = Integer.getInteger("queries", 200);
    private static final String COLUMNS = "(id INT NOT NULL, a INT, b INT, d DATE, s VARCHAR(4))";
    private static final List<String> TABLES = List.of("pairs", "days", "listed");

    private static final List<String> SHAPES = List.of(
            "SELECT * FROM #t x WHERE #x",
            "SELECT COUNT(*), SUM(x.id) FROM #t x WHERE #x AND #x",
            "SELECT x.id, y.s FROM #t x #join #t y ON x.a = y.a AND #y WHERE #x",
            "SELECT x.id, y.id FROM #t x #join #t y ON x.d = y.d AND #x WHERE #y",
            "SELECT x.id, y.id FROM #t x #join #t y ON x.id = y.id WHERE (#x AND #y) OR (#x AND #y)",
            "SELECT x.id FROM #t x WHERE #x AND x.b #in (SELECT y.a FROM #t y WHERE #y)",
            "SELECT x.id FROM #t x WHERE #exists (SELECT 1 FROM #t y WHERE y.s = x.s AND y.b = x.a AND #y AND #x)",
            "SELECT x.id, (SELECT MAX(y.id) FROM #t y WHERE y.a = x.b AND #y) FROM #t x WHERE #x",
            "SELECT x.id FROM (SELECT id, b AS a, a AS b, d, s FROM #t y WHERE #y) x WHERE #x",
            "SELECT x.id FROM (SELECT * FROM #t ORDER BY id LIMIT 30) x WHERE #x",
            "SELECT x.id, x.k FROM (SELECT *, COUNT(*) OVER (PARTITION BY s) AS k FROM #t) x WHERE #x",
            "SELECT * FROM (SELECT a, MAX(b) AS b, d, MIN(s) AS s FROM #t GROUP BY a, d) x WHERE #x",
            "SELECT * FROM (SELECT a, b, d, s, COUNT(*) AS k FROM #t GROUP BY ROLLUP (a, b, d, s)) x WHERE #x",
            "SELECT x.a FROM (SELECT a, b, d, s FROM #t #set SELECT b, a, d, s FROM #t) x WHERE #x");

    private final Random random = new Random(SEED);

    @Test
    void equalThoseOfAnEngineThatPrunesNothing(@TempDir Path folder) throws SQLException {
        try (TestServer server =
                        TestServer.builder(folder).backends("default=3").start();
                Connection plain = DriverManager.getConnection("jdbc:duckdb:")) {
            load(server, plain);
            int pruned = 0;
            for (int i = 0; i < QUERIES; i++) {
                String sql = query();
                assertThat(server.rows(sql).stream().sorted().toList())
                        .as("seed %s: %s", SEED, sql)
                        .isEqualTo(
                                new SqlClient(plain).rows(sql).stream().sorted().toList());
                pruned +=
                        server.rows("EXPLAIN " + sql).stream().anyMatch(line -> line.matches(" *partitions=[0-3]/4.*"))
                                ? 1
                                : 0;
            }
            assertThat(pruned).as("queries that skip a partition").isGreaterThan(QUERIES / 10);
        }
    }

    private void load(TestServer server, Connection plain) throws SQLException {
        server.execute("CREATE DATABASE d", "USE d");
        create(server, "pairs", "HASH(s)", """
                RANGE(a, b) (PARTITION p0 VALUES LESS THAN ("1", "2"), PARTITION p1 VALUES LESS THAN ("2"),
                    PARTITION p2 VALUES LESS THAN ("4", "1"), PARTITION p3 VALUES LESS THAN MAXVALUE)""");
        create(server, "days", "HASH(a, b)", """
                RANGE(d) (PARTITION p0 VALUES LESS THAN ("2024-01-02"), PARTITION p1 VALUES LESS THAN ("2024-01-03"),
                    PARTITION p2 VALUES LESS THAN ("2024-01-05"), PARTITION p3 VALUES LESS THAN ("2024-02-01"))""");
        create(server, "listed", "HASH(d)", """
                LIST(s) (PARTITION p0 VALUES IN ("a", "c"), PARTITION p1 VALUES IN ("b", NULL),
                    PARTITION p2 VALUES IN ("é"), PARTITION p3)""");
        try (Statement statement = plain.createStatement()) {
            for (String table : TABLES) {
                List<String> rows = new ArrayList<>();
                for (int id = 0; id < 60; id++) {
                    rows.add("(%s, %s, %s, %s, %s)".formatted(id, value("a"), value("b"), value("d"), value("s")));
                }
                String insert = "INSERT INTO " + table + " VALUES " + String.join(", ", rows);
                server.execute(insert);
                statement.execute("CREATE TABLE " + table + COLUMNS);
                statement.execute(insert);
            }
        }
    }

    private static void create(TestServer server, String name, String distribution, String partitioning) {
        server.execute("""
                CREATE TABLE %s %s DUPLICATE KEY(id, a, b, d, s) PARTITION BY %s
                DISTRIBUTED BY %s BUCKETS 3 PROPERTIES ("replication_num" = "1")""".formatted(name, COLUMNS, partitioning, distribution));
    }

    private String query() {
        String sql = pick(SHAPES);
        sql = fill(sql, "#t", () -> pick(TABLES));
        sql = fill(sql, "#join", () -> pick(List.of("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN")));
        sql = fill(sql, "#in", () -> pick(List.of("IN", "NOT IN")));
        sql = fill(sql, "#exists", () -> pick(List.of("EXISTS", "NOT EXISTS")));
        sql = fill(sql, "#set", () -> pick(List.of("UNION", "UNION ALL", "INTERSECT", "EXCEPT")));
        sql = fill(sql, "#x", () -> predicate("x", 2));
        return fill(sql, "#y", () -> predicate("y", 2));
    }

    private String predicate(String alias, int depth) {
        String name = pick(List.of("a", "b", "d", "s"));
        String column = alias + "." + name;
        String not = random.nextInt(4) == 0 ? " NOT" : "";
        return switch (random.nextInt(depth == 0 ? 5 : 10)) {
            case 0 -> column + " = " + value(name);
            case 1 -> column + pick(List.of(" < ", " <= ", " > ", " >= ", " <> ")) + value(name);
            case 2 -> column + " IS" + not + " NULL";
            case 3 -> column + not + " IN (" + value(name) + ", " + value(name) + ")";
            case 4 -> column + not + " BETWEEN " + value(name) + " AND " + value(name);
            case 5, 6 -> "(" + predicate(alias, depth - 1) + " OR " + predicate(alias, depth - 1) + ")";
            case 7 -> "(" + predicate(alias, depth - 1) + " AND " + predicate(alias, depth - 1) + ")";
            case 8 -> "NOT (" + predicate(alias, depth - 1) + ")";
            default -> "((" + predicate(alias, depth - 1) + ") IS" + not + pick(List.of(" TRUE)", " FALSE)"));
        };
    }

    private String value(String column) {
        if (random.nextInt(10) == 0) {
            return "NULL";
        }
        return switch (column) {
            case "d" -> "'2024-01-0" + (1 + random.nextInt(6)) + "'";
            case "s" -> pick(List.of("'a'", "'b'", "'c'", "'é'", "'z'", "''"));
            default -> Integer.toString(random.nextInt(7) - 1);
        };
    }

    private static String fill(String template, String mark, Supplier<String> text) {
        String filled = template;
        for (int at = filled.indexOf(mark); at >= 0; at = filled.indexOf(mark)) {
            filled = filled.substring(0, at) + text.get() + filled.substring(at + mark.length());
        }
        return filled;
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
