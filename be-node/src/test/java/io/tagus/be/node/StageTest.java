package io.tagus.be.node;

import static io.tagus.be.node.Requests.ONE_TABLET;
import static io.tagus.be.node.Requests.OPERATION;
import static io.tagus.be.node.Requests.assertFails;
import static io.tagus.be.node.Requests.columns;
import static io.tagus.be.node.Requests.committed;
import static io.tagus.be.node.Requests.fields;
import static io.tagus.be.node.Requests.insert;
import static io.tagus.be.node.Requests.row;
import static io.tagus.be.node.Requests.run;
import static io.tagus.be.node.Requests.scan;
import static io.tagus.be.node.Requests.sql;
import static io.tagus.be.node.Requests.values;
import static io.tagus.common.type.ColumnType.BIGINT;
import static io.tagus.common.type.ColumnType.INT;
import static io.tagus.common.type.ColumnType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.api.file.Field;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.write.BucketHash;
import io.tagus.be.api.write.Routing;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.api.write.Staged;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StageTest {
    @TempDir
    static Path folder;

    private static TestBackends backends;
    private static BackendNode backend;

    @BeforeAll
    static void start() {
        backends = new TestBackends(folder, Map.of("backend_memory_limit_mb", "200", "backend_threads", "2"));
        backend = backends.get(1);
    }

    @AfterAll
    static void stop() {
        backends.close();
    }

    @Test
    void theBucketInSqlIsTheBucketInJavaForEveryType() {
        List<ColumnType> types = List.of(
                ColumnType.BOOLEAN,
                ColumnType.TINYINT,
                ColumnType.SMALLINT,
                INT,
                BIGINT,
                ColumnType.decimal(2, 2),
                ColumnType.decimal(38, 4),
                ColumnType.DATE,
                ColumnType.datetime(6),
                ColumnType.character(8),
                STRING);
        List<List<Object>> rows = List.of(
                Arrays.asList(new Object[types.size()]),
                row(
                        true,
                        127L,
                        32767L,
                        2147483647L,
                        Long.MAX_VALUE,
                        new BigDecimal("0.00"),
                        new BigDecimal("9".repeat(34) + ".9999"),
                        LocalDate.of(9999, 12, 31),
                        LocalDateTime.parse("9999-12-31T23:59:59.999999"),
                        "",
                        "é🎉\0'"),
                row(
                        false,
                        -128L,
                        -32768L,
                        -2147483648L,
                        Long.MIN_VALUE,
                        new BigDecimal("-0.05"),
                        new BigDecimal("-10.5000"),
                        LocalDate.of(0, 1, 1),
                        LocalDateTime.parse("1969-12-31T23:59:59.000001"),
                        "a ",
                        "x".repeat(200)));
        List<List<Integer>> hashKeys = new ArrayList<>();
        IntStream.range(0, types.size()).forEach(column -> hashKeys.add(List.of(column)));
        hashKeys.add(IntStream.range(0, types.size()).boxed().toList());

        int buckets = 1021;
        for (List<Integer> key : hashKeys) {
            Routing routing = new Routing(List.of(), key, List.of(partition(new Routing.Any(), 0, buckets)));
            assertThat(placed(types, rows, routing))
                    .hasSameSizeAs(rows)
                    .allSatisfy(row -> assertThat(row)
                            .as("hashed by columns %s", key)
                            .endsWith((long)
                                    BucketHash.bucket(key.stream().map(row::get).toList(), buckets)));
        }
    }

    @Test
    void rangesCompareAsTuplesWithNullLowestAndShortBoundsAsPrefixes() {
        Routing routing = new Routing(
                List.of(0, 1),
                List.of(),
                List.of(
                        partition(new Routing.Range(List.of(), List.of(1L)), 1, 1),
                        partition(new Routing.Range(List.of(1L), List.of(1L, "m")), 2, 1),
                        partition(new Routing.Range(List.of(1L, "m"), List.of(5L)), 3, 1),
                        partition(new Routing.Range(List.of(7L), null), 4, 1)));
        List<ColumnType> types = List.of(INT, STRING);
        List<List<Object>> expected = List.of(
                row(null, "z", 1L),
                row(0L, null, 1L),
                row(1L, null, 2L),
                row(1L, "l", 2L),
                row(1L, "m", 3L),
                row(4L, null, 3L),
                row(7L, null, 4L));

        assertThat(placed(types, expected.stream().map(row -> row.subList(0, 2)).toList(), routing))
                .containsExactlyInAnyOrderElementsOf(expected);
        assertFails(ErrorCode.INVALID, () -> placed(types, List.of(row(5L, null)), routing))
                .contains(
                        "Insert has filtered data in strict mode",
                        "table 't'",
                        "no partition for this tuple: (5, NULL)");
    }

    @Test
    void listsMatchNullAndARowForAPartitionThatIsNotNamedFails() {
        List<ColumnType> types = List.of(STRING, INT);
        Routing byOne = new Routing(
                List.of(0),
                List.of(),
                List.of(
                        partition(new Routing.In(List.of(row("it's"), row((Object) null))), 1, 1),
                        partition(new Routing.In(List.of(row("closed"))), 0, 0),
                        partition(new Routing.Any(), 2, 1)));
        Routing byTwo = new Routing(
                List.of(0, 1),
                List.of(),
                List.of(
                        partition(new Routing.In(List.of(row("it's", 2L), row(null, 1L))), 1, 1),
                        partition(new Routing.Any(), 2, 1)));
        List<List<Object>> rows = List.of(row("it's", 1L), row(null, 1L), row("other", 1L));

        assertThat(placed(types, rows, byOne))
                .containsExactlyInAnyOrder(row("it's", 1L, 1L), row(null, 1L, 1L), row("other", 1L, 2L));
        assertThat(placed(types, rows, byTwo))
                .containsExactlyInAnyOrder(row("it's", 1L, 2L), row(null, 1L, 1L), row("other", 1L, 2L));
        assertFails(ErrorCode.INVALID, () -> placed(types, List.of(row("closed", 1L)), byOne))
                .contains("no partition for this tuple: (closed)", "that the statement names");
        assertFails(ErrorCode.INVALID, () -> placed(types, rows, new Routing(List.of(0), List.of(), List.of())))
                .contains("no partition for this tuple");
    }

    @Test
    void aNullInARequiredColumnFailsTheWholeWriteAndLeavesNoFile() {
        List<StageRequest.Column> required = List.of(new StageRequest.Column(
                "it's", new Field.Stored(1, INT, null), false, new StageRequest.FromFragment(0)));
        List<String> before = backend.listFiles();

        assertFails(
                        ErrorCode.NULL_NOT_ALLOWED,
                        () -> backend.stage(
                                insert(sql("SELECT nullif(range, 5) FROM range(9)", BIGINT), required, ONE_TABLET)))
                .isEqualTo(
                        "Insert has filtered data in strict mode: table 't', column 'it's': the value cannot be NULL");
        assertThat(backend.listFiles()).isEqualTo(before);
        assertThat(backends.folder(1).resolve("scratch")).isDirectoryNotContaining("regex:.*/[0-9]+");
    }

    @Test
    void aDeletionNeedsOnlyItsKeyAndTheHighestRecordWins() {
        List<StageRequest.Column> columns = List.of(
                columns(List.of(INT)).get(0),
                new StageRequest.Column("v", new Field.Stored(2, INT, null), false, new StageRequest.FromFragment(1)),
                new StageRequest.Column("d", new Field.Stored(3, STRING, null), false, new StageRequest.Constant("x")));
        Fragment rows = values(
                List.of(INT, STRING, STRING, BIGINT),
                List.of(
                        row(1L, "11", "0", 9L),
                        row(1L, null, "1", 2L),
                        row(2L, "5", null, 3L),
                        row(2L, "bad", "1", 4L)));

        Staged staged = backend.stage(new StageRequest(
                "q", OPERATION, rows, "t", columns, 1, true, OptionalInt.of(2), OptionalInt.of(3), ONE_TABLET));

        assertThat(staged.rows()).isEqualTo(4);
        assertThat(staged.tablets().get(0).deletedKeys().rows()).isEqualTo(1);
        assertThat(run(backend, scan(fields(List.of(INT, INT, STRING)), committed(staged))))
                .containsExactly(row(1L, 11L, "x"));
    }

    @Test
    void noRowsMakeNoFiles() {
        List<ColumnType> types = List.of(INT, INT);
        assertThat(backend.stage(insert(values(types, List.of()), columns(types), ONE_TABLET)))
                .isEqualTo(new Staged(0, List.of()));
        assertThat(backend.stage(upsert(values(types, List.of()), ONE_TABLET))).isEqualTo(new Staged(0, List.of()));
    }

    @Test
    void randomDistributionKeepsASmallWriteInOneFileAndSpreadsALargeOne() {
        Routing random = new Routing(List.of(), List.of(), List.of(partition(new Routing.Any(), 1, 3)));
        List<StageRequest.Column> columns = columns(List.of(BIGINT));

        assertThat(backend.stage(insert(sql("FROM range(100)", BIGINT), columns, random))
                        .tablets())
                .hasSize(1);
        assertThat(backend.stage(insert(sql("FROM range(200000)", BIGINT), columns, random))
                        .tablets())
                .hasSize(3);
    }

    @Test
    void aWriteLargerThanDuckDbWouldFlushAtOnceGivesEachTabletOneSegment() {
        Routing hashed = new Routing(List.of(), List.of(0), List.of(partition(new Routing.Any(), 1, 4)));
        Staged staged = backend.stage(insert(sql("FROM range(6000000)", BIGINT), columns(List.of(BIGINT)), hashed));
        assertThat(staged.rows()).isEqualTo(6_000_000);
        assertThat(staged.tablets()).hasSize(4);
    }

    @Test
    void aWriteLargerThanMemoryKeepsTheLastRowOfEachKeyInSortedSegments() {
        List<ColumnType> types = List.of(BIGINT, BIGINT, STRING);
        Fragment rows = new Fragment(
                "SELECT range * 7 % 1000000, range, repeat(md5(range::VARCHAR), 4) FROM range(2000000) ORDER BY 2 DESC",
                Map.of(), types);
        Routing hashed = new Routing(List.of(), List.of(0), List.of(partition(new Routing.Any(), 1, 8)));

        Staged staged = backend.stage(upsert(rows, hashed));

        assertThat(staged.rows()).isEqualTo(2_000_000);
        List<Field> read = List.of(fields(types).get(0), fields(types).get(1), Field.Meta.TABLET_ID, Field.Meta.LSN);
        Fragment check = new Fragment(
                """
                SELECT count(*), max(c1), count_if(previous >= c0)
                FROM (SELECT *, lag(c0) OVER (PARTITION BY c2 ORDER BY c3) AS previous FROM t)
                """, Map.of("t", new Input.Scan(read, committed(staged))), List.of(BIGINT, BIGINT, BIGINT));
        assertThat(run(backend, check)).containsExactly(row(1_000_000L, 999_999L, 0L));
    }

    private static StageRequest upsert(Fragment rows, Routing routing) {
        return new StageRequest(
                "q",
                OPERATION,
                rows,
                "t",
                columns(rows.columns()),
                1,
                true,
                OptionalInt.empty(),
                OptionalInt.empty(),
                routing);
    }

    private static Routing.Partition partition(Routing.Rule rule, long firstTablet, int buckets) {
        return new Routing.Partition(
                rule,
                LongStream.range(firstTablet, firstTablet + buckets).boxed().toList());
    }

    /** Stages the rows and reads them back, each followed by its tablet's id. */
    private static List<List<Object>> placed(List<ColumnType> types, List<List<Object>> rows, Routing routing) {
        Staged staged = backend.stage(insert(values(types, rows), columns(types), routing));
        List<Field> fields = new ArrayList<>(fields(types));
        fields.add(Field.Meta.TABLET_ID);
        return run(backend, scan(fields, committed(staged)));
    }
}
