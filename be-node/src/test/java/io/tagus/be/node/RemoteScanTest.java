package io.tagus.be.node;

import static io.tagus.be.api.query.ColumnFilter.Test.AT_LEAST;
import static io.tagus.be.api.query.ColumnFilter.Test.AT_MOST;
import static io.tagus.be.api.query.ColumnFilter.Test.GREATER;
import static io.tagus.be.api.query.ColumnFilter.Test.IN;
import static io.tagus.be.api.query.ColumnFilter.Test.IS_NOT_NULL;
import static io.tagus.be.api.query.ColumnFilter.Test.IS_NULL;
import static io.tagus.be.api.query.ColumnFilter.Test.LESS;
import static io.tagus.be.node.Mounted.cache;
import static io.tagus.be.node.Requests.OPERATION;
import static io.tagus.be.node.Requests.assertFails;
import static io.tagus.be.node.Requests.run;
import static io.tagus.common.type.ColumnType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tagus.be.api.Backend;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.Stamp;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.BatchStream;
import io.tagus.be.api.query.ColumnFilter;
import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.RowCursor;
import io.tagus.be.api.repository.ObjectKeys;
import io.tagus.be.api.write.Compaction;
import io.tagus.be.api.write.KeyLookup;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.be.node.duck.Sql;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A scan through the block cache gives what a scan of the same files on a data node gives. */
@Timeout(120)
class RemoteScanTest {
    private static final long GROUP_ROWS = 122_880;
    private static final long ROWS = 3 * GROUP_ROWS + 1000;
    private static final List<ColumnType> TYPES = List.of(BIGINT, BIGINT, BIGINT);
    private static final Field.Stored KEY = Requests.fields(TYPES).get(0);
    private static final Field.Stored A = Requests.fields(TYPES).get(1);
    private static final Field.Stored B = Requests.fields(TYPES).get(2);
    private static final List<Field> ALL = List.of(KEY, A, B, Field.Meta.TSO, Field.Meta.LSN, Field.Meta.TABLET_ID);

    private static Mounted mounted;
    private static SegmentFile large;
    /** A large segment with deleted rows, a small one with a column less, and a merged one in another tablet. */
    private static List<TabletFiles> table;

    @TempDir
    private Path folder;

    @BeforeAll
    static void writeTheTable(@TempDir Path root) {
        mounted = new Mounted(root);
        large = mounted.write("SELECT range, hash(range) >> 32, hash(-range) >> 32 FROM range(" + ROWS + ")", TYPES);
        SegmentFile old = mounted.write("SELECT -range - 1, range FROM range(50)", TYPES.subList(0, 2));
        TabletFiles written = new TabletFiles(1, List.of(old, large), List.of(), List.of());
        SegmentFile keys = mounted.write("SELECT range FROM range(-7, " + ROWS + ", 5)", List.of(BIGINT));
        WrittenDeletes found = mounted.writer()
                .resolve(new KeyLookup(OPERATION, written, List.of(KEY), List.of(keys.file())))
                .orElseThrow();
        DeleteFile deletes = new DeleteFile(found.file(), new Stamp(2, 0), found.segmentIds());
        mounted.backUp(deletes.file());
        SegmentFile fresh = mounted.write("SELECT -range - 1, range, range FROM range(20)", TYPES);
        Compaction compaction = new Compaction(
                OPERATION,
                tabletOf(fresh).get(0),
                Requests.fields(TYPES),
                1,
                List.of(fresh.file().id()),
                Long.MAX_VALUE);
        SegmentFile merged =
                new SegmentFile(mounted.writer().compact(compaction).segment(), null, TYPES.size());
        mounted.backUp(merged.file());
        table = List.of(
                new TabletFiles(1, written.segments(), List.of(deletes), List.of()),
                new TabletFiles(2, List.of(merged), List.of(), List.of()));
    }

    @AfterAll
    static void stop() {
        mounted.close();
    }

    @ParameterizedTest(name = "in {0} MB")
    @ValueSource(longs = {100, 3})
    void positionsDeletesAndDefaultsSurviveSkippedRowGroups(long megabytes) {
        Field.Stored withDefault = new Field.Stored(B.id(), BIGINT, 42L);
        Field.Stored added = new Field.Stored(9, BIGINT, 7L);
        List<Field> fields = List.of(KEY, A, withDefault, added, Field.Meta.TSO, Field.Meta.LSN, Field.Meta.TABLET_ID);
        List<Object> keys = List.of(-3L, -2L, GROUP_ROWS + 3, GROUP_ROWS + 4, ROWS - 2, ROWS - 1, ROWS + 1);
        try (BackendNode node = Mounted.searchNode(folder, megabytes)) {
            Input.Remote some = mounted.input(fields, table, new ColumnFilter(KEY, ColumnFilter.Test.IN, keys));
            assertSame(node, some, "c0 IN (" + Sql.list(keys, String::valueOf) + ")");
            assertThat(cache(node).fetchedBytes()).isLessThan(large.file().bytes() * 6 / 10);

            assertSame(node, mounted.input(fields, table), "true");
            assertSame(node, some, "c0 = " + (GROUP_ROWS + 4));
            assertSame(node, mounted.input(List.of(Field.Meta.TABLET_ID), table), "true");
            Input.Scan early = new Input.Scan(List.of(KEY), table, Map.of(2L, 0L));
            assertSame(node, new Input.Remote(early, mounted.location(), List.of()), "true");
            assertThat(cache(node).activeBytes()).isZero();
        }
    }

    @Test
    void fetchesEachChunkOnceAndThenReadsInPlace() throws IOException {
        try (BackendNode node = Mounted.searchNode(folder, 100)) {
            assertSame(node, scan(A), "true");
            assertThat(cache(node).missCount()).isEqualTo(4);
            assertThat(cache(node).fetchedBytes()).isLessThan(large.file().bytes() / 2);

            assertSame(node, scan(A, B), "true");
            assertSame(node, scan(KEY), "true");
            assertThat(cache(node).missCount()).isEqualTo(12);
            assertThat(cache(node).hitCount()).isEqualTo(4);
            assertThat(cache(node).fetchedBytes()).isCloseTo(large.file().bytes(), withinPercentage(1));
            assertThat(cache(node).usedBytes())
                    .isEqualTo(bytesOnDisk())
                    .isCloseTo(large.file().bytes(), withinPercentage(1));
            assertThat(cache(node).bytesByTablet()).isEqualTo(Map.of(1L, bytesOnDisk()));

            List<Path> before = cacheFiles();
            assertSame(node, scan(B, KEY), "true");
            assertThat(cacheFiles()).isEqualTo(before);
        }
    }

    @Test
    void aRestartKeepsWhatFitsAndDropsWhatWasUnfinished() throws IOException {
        try (BackendNode node = Mounted.searchNode(folder, 100)) {
            assertSame(node, scan(A, B), "true");
        }
        Path unfinished = Files.writeString(folder.resolve("cache").resolve("unfinished"), "x");
        try (BackendNode node = Mounted.searchNode(folder, 100)) {
            assertThat(unfinished).doesNotExist();
            assertSame(node, scan(B), "true");
            assertThat(cache(node).fetchedBytes()).isZero();
        }
        try (BackendNode node = Mounted.searchNode(folder, 1)) {
            assertThat(bytesOnDisk()).isEqualTo(cache(node).usedBytes()).isLessThanOrEqualTo(1 << 20);
        }
    }

    @Test
    void damagedCacheFilesAreFetchedAgain() throws IOException {
        try (BackendNode node = Mounted.searchNode(folder, 100)) {
            assertSame(node, scan(A), "true");
            damageCacheFiles();
            assertSame(node, scan(A), "true");
            damageCacheFiles();
            // This time the damaged file is one that chunks are copied from.
            assertSame(node, scan(A, B), "true");
            for (Path file : cacheFiles()) {
                Files.delete(file);
            }
            assertSame(node, scan(A, B), "true");
            assertThat(cache(node).usedBytes()).isEqualTo(bytesOnDisk());
        }
    }

    @Test
    void aBadObjectIsNamedAndTheNextReadTriesAgain() throws IOException {
        SegmentFile segment = mounted.write("SELECT hash(range) >> 1 FROM range(1000)", List.of(BIGINT));
        Input.Remote input = mounted.input(List.of(KEY), tabletOf(segment));
        List<UnaryOperator<byte[]>> faults = List.of(
                bytes -> Arrays.copyOf(bytes, bytes.length - 1),
                bytes -> flip(bytes, bytes.length - 12),
                RemoteScanTest::flipMiddle);
        try (BackendNode node = Mounted.searchNode(folder, 100)) {
            for (String key : List.of(
                    ObjectKeys.blocks(segment.file().id()),
                    ObjectKeys.data(segment.file().id()))) {
                Path object = mounted.object(key);
                byte[] intact = Files.readAllBytes(object);
                Files.delete(object);
                assertFails(ErrorCode.REPOSITORY, () -> run(node, digest(input, "true")))
                        .contains(key, "archive");
                for (UnaryOperator<byte[]> fault : faults) {
                    Files.write(object, fault.apply(intact.clone()));
                    assertFails(ErrorCode.REPOSITORY, () -> run(node, digest(input, "true")))
                            .contains(key, "archive");
                }
                Files.write(object, intact);
            }
            assertThat(cache(node).activeBytes()).isZero();
            assertThat(cache(node).usedBytes()).isEqualTo(bytesOnDisk());
            assertSame(node, input, "true");
        }
    }

    @Test
    void concurrentReadersShareOneDownload() {
        try (BackendNode node = Mounted.searchNode(folder, 100)) {
            atOnce(6, () -> assertSame(node, scan(A, B), "true"));
            assertThat(cache(node).missCount()).isEqualTo(8);
        }
    }

    @Test
    void joinsOfMoreThanTheCacheRunAtOnceWhileAnIdleClientHoldsItsShare() throws IOException {
        String sql = "SELECT count(*), sum(x.c1 - y.c2) FROM x JOIN y ON x.c0 = y.c0 + 1";
        Input.Remote whole = mounted.input(ALL, table);
        List<List<Object>> expected = run(
                mounted.writer(),
                new Fragment(sql, Map.of("x", whole.scan(), "y", whole.scan()), List.of(BIGINT, BIGINT)));
        Fragment join = new Fragment(sql, Map.of("x", whole, "y", whole), List.of(BIGINT, BIGINT));
        try (BackendNode node = Mounted.searchNode(folder, 4);
                BatchStream idle = node.execute("idle", Requests.all(scan(A), List.of(BIGINT)))) {
            long held = cache(node).activeBytes();
            assertThat(held).isGreaterThan(1 << 20);

            atOnce(3, () -> assertThat(run(node, join)).isEqualTo(expected));

            assertThat(cache(node).evictedBytes()).isPositive();
            assertThat(cache(node).activeBytes()).isEqualTo(held);
            assertThat(bytesOnDisk()).isEqualTo(cache(node).usedBytes()).isLessThanOrEqualTo(4 << 20);
            assertThat(RowCursor.over(idle).drain()).hasSize((int) ROWS);
        }
    }

    @Test
    void aScanThatOverflowsKeepsOnlyRowsThatMayPass() {
        ColumnFilter exact = new ColumnFilter(A, LESS, List.of(BigDecimal.valueOf(1L << 24)));
        ColumnFilter wouldRound = new ColumnFilter(KEY, GREATER, List.of(new BigDecimal("-0.4")));
        ColumnFilter outOfRange = new ColumnFilter(B, AT_MOST, List.of(new BigDecimal("1e30")));
        Input.Remote all = scan(KEY, A, B);
        try (BackendNode node = Mounted.searchNode(folder, 3)) {
            assertThat(run(node, digest(mounted.input(all.scan().fields(), tabletOf(large), exact), "true")))
                    .isEqualTo(run(mounted.writer(), digest(all.scan(), "c1 < " + (1L << 24))));
            assertSame(node, mounted.input(all.scan().fields(), tabletOf(large), wouldRound, outOfRange), "true");
        }
    }

    @Test
    void aChunkThatCannotFitIsRefused() {
        SegmentFile wide = mounted.write("SELECT md5(range::VARCHAR) FROM range(60000)", List.of(ColumnType.STRING));
        Input.Remote input = mounted.input(Requests.fields(List.of(ColumnType.STRING)), tabletOf(wide));
        try (BackendNode node = Mounted.searchNode(folder, 1)) {
            assertFails(ErrorCode.LIMIT_EXCEEDED, () -> run(node, digest(input, "true")))
                    .contains("file_cache_size_mb");
        }
    }

    @Test
    void aCacheAsLargeAsTheDiskIsRefused() {
        assertFails(ErrorCode.INVALID, () -> Mounted.searchNode(folder, 1L << 30))
                .contains("file_cache_size_mb");
    }

    /** Each column has one value, or a few from {@code least} to {@code most}; {@code below} and {@code above} are outside. */
    private record Bounds(ColumnType type, Object below, Object least, Object most, Object above) {}

    @Test
    void filtersSkipByTheBoundsOfEachType() {
        LocalDate day = LocalDate.of(1969, 12, 30);
        LocalDateTime time = day.atTime(1, 2, 3);
        List<Bounds> columns = List.of(
                new Bounds(ColumnType.TINYINT, -6L, -5L, 7L, new BigDecimal("7.5")),
                new Bounds(BIGINT, Long.MIN_VALUE, -5L, 1L << 40, Long.MAX_VALUE),
                decimals(4),
                decimals(15),
                decimals(30),
                new Bounds(ColumnType.DATE, day.minusDays(1), day, day.plusDays(5), day.plusDays(6)),
                new Bounds(
                        ColumnType.datetime(6),
                        time.minusNanos(1000),
                        time,
                        time.plusDays(5),
                        time.plusDays(5).plusNanos(1)),
                new Bounds(ColumnType.STRING, "", "a", "é", "éa"));
        List<ColumnType> types = columns.stream().map(Bounds::type).toList();
        SegmentFile segment = mounted.write(
                "VALUES (%s), (%s)"
                        .formatted(
                                Sql.list(columns, column -> DuckDbSql.literal(column.least(), column.type())),
                                Sql.list(columns, column -> DuckDbSql.literal(column.most(), column.type()))),
                types);
        try (BackendNode node = Mounted.searchNode(folder, 100)) {
            for (int i = 0; i < columns.size(); i++) {
                Bounds is = columns.get(i);
                Field.Stored field = Requests.fields(types).get(i);
                BiFunction<ColumnFilter.Test, Object, Boolean> read =
                        (test, value) -> isRead(node, segment, new ColumnFilter(field, test, List.of(value)));
                assertThat(List.of(
                                read.apply(IN, is.least()),
                                read.apply(IN, is.most()),
                                read.apply(AT_MOST, is.least()),
                                read.apply(AT_LEAST, is.most()),
                                read.apply(LESS, is.most()),
                                read.apply(GREATER, is.least()),
                                read.apply(LESS, 1e9)))
                        .as("read, for %s", is)
                        .containsOnly(true);
                assertThat(List.of(
                                read.apply(IN, is.below()),
                                read.apply(IN, is.above()),
                                read.apply(AT_MOST, is.below()),
                                read.apply(AT_LEAST, is.above()),
                                read.apply(LESS, is.least()),
                                read.apply(GREATER, is.most())))
                        .as("read, for %s", is)
                        .containsOnly(false);
            }
        }
    }

    @Test
    void filtersKnowNullsAndLongText() {
        List<ColumnType> types = List.of(BIGINT, BIGINT, ColumnType.STRING);
        SegmentFile segment = mounted.write("VALUES (1, NULL, repeat('z', 999)), (2, NULL, NULL)", types);
        Field.Stored text = Requests.fields(types).get(2);
        try (BackendNode node = Mounted.searchNode(folder, 100)) {
            assertThat(isRead(node, segment, new ColumnFilter(KEY, IS_NULL, List.of())))
                    .isFalse();
            assertThat(isRead(node, segment, new ColumnFilter(A, IS_NOT_NULL, List.of())))
                    .isFalse();
            assertThat(isRead(node, segment, new ColumnFilter(A, IS_NULL, List.of())))
                    .isTrue();
            assertThat(isRead(node, segment, new ColumnFilter(text, IS_NULL, List.of())))
                    .isTrue();
            assertThat(isRead(node, segment, new ColumnFilter(text, IS_NOT_NULL, List.of())))
                    .isTrue();
            assertThat(isRead(node, segment, new ColumnFilter(text, IN, List.of("z".repeat(999)))))
                    .isTrue();
            assertThat(isRead(node, segment, new ColumnFilter(new Field.Stored(9, BIGINT, 7L), IN, List.of(7L))))
                    .isTrue();
        }
    }

    private static Bounds decimals(int precision) {
        return new Bounds(
                ColumnType.decimal(precision, 2),
                new BigDecimal("-1.251"),
                new BigDecimal("-1.25"),
                new BigDecimal("3.50"),
                4L);
    }

    private static boolean isRead(Backend node, SegmentFile segment, ColumnFilter filter) {
        return !run(
                        node,
                        Requests.all(
                                mounted.input(List.of(Field.Meta.TABLET_ID), tabletOf(segment), filter),
                                List.of(BIGINT)))
                .isEmpty();
    }

    private static List<TabletFiles> tabletOf(SegmentFile segment) {
        return List.of(new TabletFiles(1, List.of(segment), List.of(), List.of()));
    }

    private static Input.Remote scan(Field... fields) {
        return mounted.input(List.of(fields), tabletOf(large));
    }

    private static Fragment digest(Input input, String condition) {
        return new Fragment(
                "SELECT count(*), sum(hash(t) >> 32) FROM t WHERE " + condition,
                Map.of("t", input),
                List.of(BIGINT, BIGINT));
    }

    private static void assertSame(Backend node, Input.Remote input, String condition) {
        List<List<Object>> expected = run(mounted.writer(), digest(input.scan(), condition));
        assertThat((long) expected.get(0).get(0)).isPositive();
        assertThat(run(node, digest(input, condition))).isEqualTo(expected);
    }

    private static void atOnce(int count, Runnable work) {
        CompletableFuture.allOf(IntStream.range(0, count)
                        .mapToObj(i -> CompletableFuture.runAsync(work, step -> new Thread(step).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private void damageCacheFiles() throws IOException {
        for (Path file : cacheFiles()) {
            Files.write(file, flipMiddle(Files.readAllBytes(file)));
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        }
    }

    private static byte[] flipMiddle(byte[] bytes) {
        return flip(bytes, bytes.length / 2);
    }

    private static byte[] flip(byte[] bytes, int at) {
        bytes[at] ^= 1;
        return bytes;
    }

    private List<Path> cacheFiles() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("cache"))) {
            return files.sorted().toList();
        }
    }

    private long bytesOnDisk() throws IOException {
        return cacheFiles().stream().mapToLong(file -> file.toFile().length()).sum();
    }
}
