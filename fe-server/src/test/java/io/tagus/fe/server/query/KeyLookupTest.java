package io.tagus.fe.server.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lookup by key, with or without the lookup cache, gives what the planner's query gives. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KeyLookupTest {
    /** Changes no answer, and keeps a query from being taken for a lookup. */
    private static final String PLANNED = " AND 1 = 1";

    private static final List<String> NAMES = List.of("", "a", "a ", "A", "é", "\uD83D\uDE00", "\uFFFD");

    private Path folder;
    private TestServer server;
    private int databases;

    @BeforeAll
    void start(@TempDir Path data) {
        folder = data;
        server = TestServer.builder(data)
                .set("compaction_min_files", "2")
                .set("lookup_cache_size_mb", "8")
                // It stands still, so the cache never rests.
                .clock(Clock.fixed(Instant.parse("2024-03-10T12:00:00Z"), ZoneOffset.UTC))
                .manualJobs()
                .start();
    }

    @BeforeEach
    void useFreshDatabase() {
        server.execute("CREATE DATABASE d" + ++databases, "USE d" + databases);
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void lookupsMatchAModelThroughRandomWrites() {
        server.execute("""
                CREATE TABLE t (day DATE, name VARCHAR(8), k SMALLINT, v INT) UNIQUE KEY(day, name, k)
                PARTITION BY RANGE(day) (PARTITION old VALUES LESS THAN ('2024-01-01'), PARTITION new VALUES LESS THAN MAXVALUE)
                DISTRIBUTED BY HASH(k) BUCKETS 1
                """, "INSERT INTO t VALUES (NULL, NULL, NULL, 0), ('2023-05-05', NULL, 1, 0)");
        long seed = Long.getLong("tagus.seed", 1);
        Random random = new Random(seed);
        Map<String, String> model = new TreeMap<>();
        long hits = figure("HIT_COUNT");
        for (int step = 0; step < 16; step++) {
            change(model, random, step);
            for (int read = 0; read < 16; read++) {
                String key = randomKey(random);
                assertThat(server.rows("SELECT v FROM t WHERE " + key))
                        .as("seed %s, step %s: %s", seed, step, key)
                        .isEqualTo(Stream.ofNullable(model.get(key)).toList());
                if (read == 7) {
                    settle();
                }
            }
        }
        assertThat(figure("HIT_COUNT") - hits).isGreaterThan(50);
    }

    @Test
    void everyRowOfManyPagesIsFoundWithItsTypesAndNames() throws SQLException {
        server.execute(
                "CREATE TABLE t (k BIGINT NOT NULL, s STRING, d DECIMAL(30,3), f DOUBLE, b BOOLEAN, at DATETIME(3), big LARGEINT, j JSON, n INT) "
                        + "UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1",
                "INSERT INTO t SELECT k * 2, IF(k % 7 = 0, NULL, REPEAT('x', k % 90)), k / 8, k / 3, k % 3 = 0, '2024-01-02 03:04:05.678', k, '[1]', k FROM ("
                        + numbers(3000) + ") x",
                "DELETE FROM t WHERE k % 10 = 4",
                "ALTER TABLE t ADD COLUMN late VARCHAR(5) DEFAULT 'old'",
                "ALTER TABLE t MODIFY COLUMN n BIGINT",
                "UPDATE t SET late = 'new' WHERE k % 1000 = 2");
        List<String> all = new ArrayList<>();
        warm("SELECT * FROM t WHERE k = 0");
        long misses = figure("MISS_COUNT");
        for (int k = -1; k <= 6000; k += k % 2 == 0 && k % 100 != 0 ? 2 : 1) {
            all.addAll(server.rows("SELECT * FROM t WHERE k = " + k));
        }

        assertThat(all).hasSize(2400).isEqualTo(server.rows("SELECT * FROM t ORDER BY k"));
        assertThat(figure("MISS_COUNT")).isEqualTo(misses);
        for (String query :
                List.of("SELECT * FROM t WHERE k = 2", "SELECT x.S, K AS id, k, x.* FROM t x WHERE x.k = 2")) {
            warm(query);
            assertThat(described(query)).isEqualTo(described(query + PLANNED));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT v FROM t WHERE k = 1 AND k = 2",
                "SELECT v FROM t WHERE k = 1 AND v = 2",
                "SELECT v FROM t WHERE v = 10",
                "SELECT v FROM t WHERE k = '1x'",
                "SELECT v FROM t WHERE k = 1.0",
                "SELECT v FROM t WHERE k = 257",
                "SELECT v FROM t WHERE k = TRUE",
                "SELECT v FROM t WHERE k = NULL",
                "SELECT v FROM t WHERE k = -1",
                "SELECT v AS k FROM t WHERE k = 10",
                "SELECT list FROM t WHERE k = 1",
                "SELECT COUNT(*) FROM t WHERE k = 5",
            })
    void whatOnlyLooksLikeALookupIsNotMistakenForOne(String query) {
        server.execute(
                "CREATE TABLE t (k TINYINT, v INT, list ARRAY<INT>) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 2",
                "INSERT INTO t VALUES (1, 10, [1, 2]), (2, 20, NULL), (-1, 30, []), (NULL, 40, [])");

        assertThat(server.rows(query)).isEqualTo(server.rows(query + PLANNED));
    }

    @Test
    void aLookupNeedsTheRightAndNamesWhatIsWrong() {
        createTwoRows();
        server.execute("CREATE USER stranger");

        assertThat(server.error("SELECT w FROM t WHERE k = 1").getMessage()).contains("Unknown column 'w'");
        assertThat(server.error("SELECT t.v FROM t x WHERE k = 1").getMessage()).contains("Unknown column 't.v'");
        try (SqlClient stranger = server.client("stranger", "")) {
            assertThat(stranger.error("SELECT v FROM d" + databases + ".t WHERE k = 1")
                            .getMessage())
                    .contains("Access denied");
        }
    }

    @Test
    void aDamagedCopyIsPassedOverAndADroppedTablesCopiesGo() throws IOException {
        server.rows("SHOW DATABASES").stream()
                .filter(name -> name.matches("d\\d+") && !name.equals("d" + databases))
                .forEach(name -> server.execute("DROP DATABASE " + name + " FORCE"));
        server.core().jobs().runNow("collection");
        createTwoRows();
        warm("SELECT v FROM t WHERE k = 1");
        Path copy = scratchFiles().get(0);
        byte[] bytes = Files.readAllBytes(copy);
        bytes[bytes.length - 8] ^= 1;
        Files.write(copy, bytes);

        assertThat(server.rows("SELECT v FROM t WHERE k = 1")).containsExactly("10");
        assertThat(copy).doesNotExist();

        warm("SELECT v FROM t WHERE k = 1");
        server.execute("DROP TABLE t FORCE");
        server.core().jobs().runNow("collection");
        assertThat(scratchFiles()).isEmpty();
        assertThat(figure("USED_BYTES")).isZero();
    }

    @Test
    void copiesKeepWithinTheirRoom() {
        server.execute(
                "CREATE TABLE t (k INT, s STRING) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 4",
                "INSERT INTO t SELECT k, CONCAT(k, REPEAT('x', 10000)) FROM (" + numbers(1200) + ") x");

        for (int k = 0; k < 40; k++) {
            assertThat(server.value("SELECT s FROM t WHERE k = " + k)).startsWith(k + "x");
            settle();
        }

        assertThat(figure("USED_BYTES")).isBetween(2_000_000L, figure("TOTAL_BYTES"));
    }

    private void change(Map<String, String> model, Random random, int step) {
        if (step % 5 == 4) {
            List.of("compaction", "collection").forEach(server.core().jobs()::runNow);
        } else if (step % 5 == 2) {
            int k = random.nextInt(3) - 1;
            server.execute("DELETE FROM t WHERE name IS NOT NULL AND k = " + k);
            model.keySet().removeIf(key -> key.endsWith("k = " + k));
        } else {
            List<String> rows = new ArrayList<>();
            for (int i = 0; i < 15; i++) {
                String key = randomKey(random);
                model.put(key, Integer.toString(random.nextInt(1000)));
                rows.add("(%s, %s)".formatted(key.replaceAll("\\w+ = ", "").replace(" AND ", ", "), model.get(key)));
            }
            server.execute("INSERT INTO t VALUES " + String.join(", ", rows));
        }
    }

    private static String randomKey(Random random) {
        return "day = '%s-05-05' AND name = '%s' AND k = %s"
                .formatted(2023 + random.nextInt(2), NAMES.get(random.nextInt(NAMES.size())), random.nextInt(3) - 1);
    }

    private static String numbers(int count) {
        String hundred = IntStream.range(0, 100)
                .mapToObj("SELECT %s AS n"::formatted)
                .collect(Collectors.joining(" UNION ALL "));
        return "WITH h AS (%s) SELECT a.n * 100 + b.n AS k FROM h a, h b WHERE a.n * 100 + b.n < %s"
                .formatted(hundred, count);
    }

    private void createTwoRows() {
        server.execute(
                "CREATE TABLE t (k INT, v INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1",
                "INSERT INTO t VALUES (1, 10), (2, 20)");
    }

    /** Runs a lookup until the cache answers it. */
    private void warm(String lookup) {
        for (int i = 0; i < 3; i++) {
            server.rows(lookup);
        }
        settle();
        long hits = figure("HIT_COUNT");
        server.rows(lookup);
        assertThat(figure("HIT_COUNT")).isEqualTo(hits + 1);
    }

    private List<String> described(String sql) throws SQLException {
        try (PreparedStatement statement = server.connection().prepareStatement(sql);
                ResultSet row = statement.executeQuery()) {
            ResultSetMetaData columns = row.getMetaData();
            List<String> described = new ArrayList<>();
            row.next();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                described.add(Arrays.asList(
                                columns.getCatalogName(i),
                                columns.getTableName(i),
                                columns.getColumnName(i),
                                columns.getColumnLabel(i),
                                columns.getColumnTypeName(i),
                                columns.getPrecision(i),
                                columns.isNullable(i),
                                row.getString(i))
                        .toString());
            }
            return described;
        }
    }

    private void settle() {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(1))
                .until(() -> figure("IS_FILLING") == 0);
    }

    private long figure(String column) {
        return Long.parseLong(server.value("SELECT " + column + " FROM information_schema.lookup_cache"));
    }

    private List<Path> scratchFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.getParent().endsWith("scratch")
                            && file.getFileName().toString().matches("\\d+"))
                    .toList();
        }
    }
}
