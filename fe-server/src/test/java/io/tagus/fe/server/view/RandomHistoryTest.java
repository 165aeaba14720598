package io.tagus.fe.server.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** After any history a view equals its query, without a rebuild; and a stream's snapshot and changes make the table. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RandomHistoryTest {
    private static final int ROUNDS = 5;

    /** Pairs of these collide if an identity confuses NULL with text, or loses the boundary between columns. */
    private static final List<String> TEXTS = List.of("NULL", "''", "'a'", "'aa'", "'NULL'");

    private static final List<String> QUERIES = List.of(
            "SELECT b, v FROM t",
            "SELECT CONCAT(a, b) AS ab, w FROM (SELECT a, b, v * 2 AS w FROM t WHERE v <> 1) x WHERE w < 6",
            "SELECT a, b, COUNT(*) AS n, COUNT(v) AS c, SUM(v) AS s, AVG(d) AS m FROM t GROUP BY a, b",
            "SELECT SUM(d) + COUNT(*) AS e, v % 2 AS odd, AVG(v) AS m FROM t WHERE d > 0 GROUP BY v % 2",
            "SELECT COUNT(*) AS n, SUM(d) AS s FROM t WHERE v = 3",
            "SELECT f, SUM(f) AS s FROM (SELECT CAST(v AS DOUBLE) AS f FROM t) x GROUP BY f",
            "SELECT DISTINCT b FROM t");

    private ViewServer views;
    private TestServer server;

    @BeforeAll
    void start(@TempDir Path folder) {
        views = new ViewServer(folder, "default=2");
        server = views.sql();
    }

    @AfterAll
    void stop() {
        views.close();
    }

    @ParameterizedTest(name = "{0} key, seed {1}")
    @CsvSource({"UNIQUE, 1", "UNIQUE, 2", "DUPLICATE, 3"})
    void viewsEqualTheirQueries(String model, long seed) {
        Random random = new Random(seed);
        boolean unique = model.equals("UNIQUE");
        views.freshDatabase();
        server.execute(
                "CREATE TABLE t (a VARCHAR(4), b VARCHAR(4), v INT, d DECIMAL(6,2)) %s KEY(a, b) ".formatted(model)
                        + "DISTRIBUTED BY HASH(a) BUCKETS 2 PROPERTIES ("
                        + (unique ? ViewServer.BEFORE_IMAGES : ViewServer.CHANGELOG) + ")",
                insert(random),
                "CREATE STREAM s ON TABLE t");
        for (int i = 0; i < QUERIES.size(); i++) {
            server.execute(ViewServer.createView("v" + i, "INCREMENTAL", QUERIES.get(i)));
            views.refresh("v" + i, "COMPLETE");
        }

        for (int round = 0; round < ROUNDS; round++) {
            server.execute(insert(random));
            for (int writes = random.nextInt(4); writes > 0; writes--) {
                server.execute(unique ? anyWrite(random) : insert(random));
            }
            if (random.nextBoolean()) {
                views.compact();
            }
            for (int i = 0; i < QUERIES.size(); i++) {
                String where = "round %s of %s".formatted(round, QUERIES.get(i));
                assertThat(views.refresh("v" + i, "INCREMENTAL")).as(where).isEqualTo("SUCCESS|INCREMENTAL|-");
                assertThat(server.query("SELECT * FROM v" + i))
                        .as(where)
                        .containsExactlyInAnyOrderElementsOf(server.query(QUERIES.get(i)));
            }
            assertSnapshotAndChangesMakeTheTable();
        }
    }

    private void assertSnapshotAndChangesMakeTheTable() {
        String changes = "SELECT * FROM s WHERE __DORIS_STREAM_CHANGE_TYPE_COL__ IN ";
        List<List<String>> before = new ArrayList<>(server.query("SELECT * FROM s@snapshot()"));
        before.addAll(server.query(changes + "('APPEND', 'UPDATE_AFTER')"));
        List<List<String>> after = new ArrayList<>(server.query("SELECT * FROM t"));
        after.addAll(server.query(changes + "('DELETE', 'UPDATE_BEFORE')"));
        assertThat(before).containsExactlyInAnyOrderElementsOf(after);
    }

    private static String anyWrite(Random random) {
        return switch (random.nextInt(4)) {
            case 0 -> "DELETE FROM t WHERE b <=> " + text(random);
            case 1 -> "DELETE FROM t WHERE v >= " + random.nextInt(4);
            case 2 -> "UPDATE t SET v = %s WHERE a <=> %s".formatted(number(random, ""), text(random));
            default -> insert(random);
        };
    }

    private static String insert(Random random) {
        return IntStream.rangeClosed(0, random.nextInt(12))
                .mapToObj(row -> "(%s, %s, %s, %s)"
                        .formatted(text(random), text(random), number(random, ""), number(random, ".35")))
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ""));
    }

    private static String text(Random random) {
        return TEXTS.get(random.nextInt(TEXTS.size()));
    }

    private static String number(Random random, String fraction) {
        return random.nextInt(4) == 0 ? "NULL" : (random.nextInt(5) - 1) + fraction;
    }
}
