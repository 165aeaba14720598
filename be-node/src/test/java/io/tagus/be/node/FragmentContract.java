package io.tagus.be.node;

import static io.tagus.be.node.Requests.assertFails;
import static io.tagus.be.node.Requests.row;
import static io.tagus.be.node.Requests.run;
import static io.tagus.be.node.Requests.sql;
import static io.tagus.be.node.Requests.values;
import static io.tagus.common.type.ColumnType.BIGINT;
import static io.tagus.common.type.ColumnType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.be.api.query.BatchStream;
import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.RowCursor;
import io.tagus.be.api.write.StageRequest;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Settings;
import io.tagus.common.type.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FragmentContract {
    private static final String ENDLESS = "range(1000000000000000)";
    private static final Fragment NEVER_ANSWERS = sql("SELECT max(hash(range) % 7) FROM " + ENDLESS, BIGINT);

    private Path folder;
    private TestBackends backends;
    private Backend backend;

    abstract TestBackends.Transport transport();

    @BeforeAll
    void start(@TempDir Path temporary) {
        folder = temporary;
        backends =
                new TestBackends(transport(), folder, Map.of("backend_memory_limit_mb", "64", "backend_threads", "2"));
        backend = backends.at(1);
        backends.at(2);
        backends.at(3);
    }

    @AfterEach
    void nothingIsLeftRunning() {
        await().until(() -> running(1) + running(2) + running(3) == 0);
        await().until(() -> backends.bufferedBytes() == 0);
    }

    @AfterAll
    void stop() {
        backends.close();
    }

    @Test
    void everyTypeComesBackAsItWentIn() {
        List<ColumnType> types = List.of(
                ColumnType.BOOLEAN,
                ColumnType.TINYINT,
                ColumnType.SMALLINT,
                ColumnType.INT,
                BIGINT,
                ColumnType.FLOAT,
                ColumnType.DOUBLE,
                ColumnType.decimal(4, 2),
                ColumnType.decimal(38, 1),
                ColumnType.DATE,
                ColumnType.datetime(6),
                STRING);
        List<List<Object>> rows = List.of(
                row(
                        true,
                        -128L,
                        32767L,
                        -5L,
                        Long.MIN_VALUE,
                        1.1f,
                        -1e300,
                        new BigDecimal("-0.05"),
                        new BigDecimal("-" + "9".repeat(37) + ".9"),
                        LocalDate.of(0, 1, 1),
                        LocalDateTime.of(1500, 12, 31, 23, 59, 59, 999_999_000),
                        "it's \0 é 🎉 and longer than twelve bytes"),
                Arrays.asList(new Object[types.size()]));

        assertThat(run(backend, values(types, rows))).isEqualTo(rows);
        assertThat(run(backend, values(types, List.of()))).isEmpty();
        try (FrontendRunner frontend = new FrontendRunner(new Settings(BackendSettings.ALL, Map.of()))) {
            assertThat(run(frontend, values(types, rows))).isEqualTo(rows);
        }
    }

    @Test
    void aFragmentMayHaveItsOwnWithAndKeepsItsOrder() {
        Input numbers = new Input.Rows(List.of(BIGINT), List.of(row(1L), row(3L), row(2L)));
        Fragment fragment = new Fragment(
                "WITH w AS (SELECT a.c0, sum(b.c0) s FROM t a, t b GROUP BY 1) SELECT * FROM w ORDER BY c0 DESC",
                Map.of("t", numbers),
                List.of(BIGINT, BIGINT));

        assertThat(run(backend, fragment)).containsExactly(row(3L, 6L), row(2L, 6L), row(1L, 6L));
    }

    @Test
    void longRowsAndALargeFragmentArriveWhole() {
        List<List<Object>> rows = LongStream.range(0, 301)
                .mapToObj(i -> row(i, i % 7 == 0 ? null : Long.toString(i).repeat(15_000)))
                .toList();

        assertThat(run(backend, values(List.of(BIGINT, STRING), rows)).equals(rows))
                .isTrue();
    }

    @Test
    void aClosedResultLeavesItsQueryIdUsable() {
        backend.execute("again", sql("FROM " + ENDLESS, BIGINT)).close();
        await().until(() -> running(1) == 0);

        assertThat(RowCursor.over(backend.execute("again", sql("FROM range(1)", BIGINT)))
                        .drain())
                .containsExactly(row(0L));
    }

    @Test
    void cancelInterruptsAStagedWrite() {
        StageRequest request = Requests.insert(NEVER_ANSWERS, Requests.columns(List.of(BIGINT)), Requests.ONE_TABLET);
        CompletableFuture<?> refused = inBackground(
                () -> assertFails(ErrorCode.INTERRUPTED, () -> backends.at(5).stage(request)));
        await().until(() -> running(5) == 1);

        backends.at(5).cancel(request.queryId());

        refused.join();
        assertThat(backends.at(5).listFiles()).isEmpty();
    }

    @Test
    void anEndlessResultStreamsAndStopsWhenClosed() {
        try (RowCursor rows = RowCursor.over(backend.execute("q", sql("FROM " + ENDLESS, BIGINT)))) {
            assertThat(rows.next()).containsExactly(0L);
            assertThat(running(1)).isEqualTo(1);
        }
    }

    @Test
    void aRaisedErrorKeepsItsCodeAndTextBeforeOrAfterTheFirstRows() {
        String raise = DuckDbSql.raise(ErrorCode.BAD_VALUE, "'100% of\n\nrow ' || range");
        String failsAt = "SELECT CASE WHEN range = %s THEN %s ELSE range END FROM " + ENDLESS;

        assertFails(ErrorCode.BAD_VALUE, () -> run(backend, sql(failsAt.formatted(3, raise), BIGINT)))
                .isEqualTo("100% of\n\nrow 3");
        try (BatchStream late = backend.execute("q", sql(failsAt.formatted(9_000_000, raise), BIGINT))) {
            assertThat(late.next()).isTrue();
            assertFails(ErrorCode.BAD_VALUE, () -> exhaust(late)).isEqualTo("100% of\n\nrow 9000000");
        }
    }

    @Test
    void engineErrorsGetTheirCodesAndShowNoSql() {
        assertFails(ErrorCode.OUT_OF_RANGE, () -> number("9223372036854775807 + range FROM range(2)"))
                .contains("out of range", "9223372036854775807 + 1");
        assertFails(ErrorCode.OUT_OF_RANGE, () -> number("CAST(range AS TINYINT) FROM range(200)"))
                .contains("128")
                .doesNotContain("SELECT", "source column");
        assertFails(ErrorCode.BAD_VALUE, () -> number("CAST('abc' AS INTEGER)"))
                .contains("'abc'")
                .doesNotContain("SELECT");
        assertFails(ErrorCode.SUBQUERY_ROWS, () -> number("(FROM range(2))")).contains("more than 1 row");
        assertFails(ErrorCode.LIMIT_EXCEEDED, () -> number("len(list(range)) FROM range(100000000)"))
                .contains("out of memory", "64 MB", "backend_memory_limit_mb");
        assertFails(ErrorCode.INTERNAL, () -> number("no_such_column")).doesNotContain("no_such_column");
    }

    @Test
    void aQueryThatIsTooDeepIsRefused() {
        int depth = 5000;
        assertFails(ErrorCode.LIMIT_EXCEEDED, () -> number("abs(".repeat(depth) + "1" + ")".repeat(depth)))
                .contains("nested too deeply");
    }

    @Test
    void duckDbReachesNoFileOutsideItsFolderAndItsSettingsAreLocked() throws IOException {
        Path outside = Files.writeString(folder.resolve("outside.txt"), "private");
        Fragment read = sql("SELECT content FROM read_text(" + DuckDbSql.text(outside.toString()) + ")", STRING);

        assertFails(ErrorCode.INTERNAL, () -> run(backend, read))
                .contains("Permission")
                .doesNotContain("outside.txt");
        try (FrontendRunner frontend = new FrontendRunner(new Settings(BackendSettings.ALL, Map.of()))) {
            assertFails(ErrorCode.INTERNAL, () -> run(frontend, read)).contains("Permission");
        }
        assertThat(number("current_setting('lock_configuration') AND NOT current_setting('autoload_known_extensions')"))
                .containsExactly(row(1L));
    }

    @Test
    void cancelInterruptsAFragmentBeforeItsFirstRowAndAnyThatFollows() {
        CompletableFuture<?> refused =
                inBackground(() -> assertFails(ErrorCode.INTERRUPTED, () -> backend.execute("killed", NEVER_ANSWERS)));
        await().until(() -> running(1) == 1);

        backend.cancel("killed");

        refused.join();
        assertFails(ErrorCode.INTERRUPTED, () -> backend.execute("killed", sql("SELECT 1", BIGINT)));
        assertThat(number("1")).containsExactly(row(1L));
    }

    @Test
    void cancelInterruptsAFragmentThatHasGoneQuietInMidStream() throws InterruptedException {
        int rows = 2048 * 2000;
        Fragment quiet = sql("FROM " + ENDLESS + " WHERE range < " + rows + " OR hash(range) = 1", BIGINT);
        CountDownLatch mostlyRead = new CountDownLatch(1);
        try (BatchStream stream = backend.execute("quiet", quiet)) {
            CompletableFuture<?> reader = inBackground(() -> assertFails(ErrorCode.INTERRUPTED, () -> {
                for (long seen = 0; stream.next(); seen += stream.batch().getRowCount()) {
                    if (seen > rows / 4) {
                        mostlyRead.countDown();
                    }
                }
            }));
            mostlyRead.await();
            backend.cancel("quiet");
            reader.join();
        }
    }

    @Test
    void anExchangeGathersLocalAndRemoteRowsAndCanBeReadTwice() {
        Input exchange = new Input.Exchange(List.of(
                source(1, sql("SELECT range, 'one' FROM range(3)", BIGINT, STRING)),
                source(2, sql("SELECT range, 'two' FROM range(300000)", BIGINT, STRING)),
                source(3, sql("SELECT range, 'none' FROM range(0)", BIGINT, STRING))));
        Fragment merge = new Fragment(
                "SELECT c1, count(*), (SELECT max(c0) FROM x) FROM x GROUP BY 1 ORDER BY 1",
                Map.of("x", exchange),
                List.of(STRING, BIGINT, BIGINT));

        assertThat(run(backend, merge)).containsExactly(row("one", 3L, 299_999L), row("two", 300_000L, 299_999L));
    }

    @Test
    void aPeersErrorReachesTheCallerAndStopsTheOtherPeers() {
        Fragment failsLate = sql(
                "SELECT CASE WHEN range = 4000000 THEN %s ELSE range END FROM range(5000000)"
                        .formatted(DuckDbSql.raise(ErrorCode.TOO_LONG, "'late'")),
                BIGINT);
        Input exchange = new Input.Exchange(List.of(source(2, failsLate), source(3, NEVER_ANSWERS)));

        assertFails(ErrorCode.TOO_LONG, () -> run(backend, Requests.all(exchange, List.of(BIGINT))))
                .isEqualTo("late");
    }

    @Test
    void cancelReachesThePeersThatFeedAFragment() {
        Fragment merge = Requests.all(new Input.Exchange(List.of(source(2, NEVER_ANSWERS))), List.of(BIGINT));
        CompletableFuture<?> refused =
                inBackground(() -> assertFails(ErrorCode.INTERRUPTED, () -> backend.execute("fed", merge)));
        await().until(() -> running(2) == 1);

        backend.cancel("fed");

        refused.join();
    }

    @Test
    void stoppingABackendFailsItsWorkSoThatAnotherReplicaCanBeTried() {
        Backend doomed = backends.at(4);
        BatchStream open = doomed.execute("q", sql("FROM " + ENDLESS, BIGINT));
        CompletableFuture<?> refused =
                inBackground(() -> assertFails(ErrorCode.BACKEND_FAILED, () -> doomed.execute("q", NEVER_ANSWERS)));
        await().until(() -> running(4) == 2);

        backends.get(4).close();

        refused.join();
        assertFails(ErrorCode.BACKEND_FAILED, () -> exhaust(open));
        open.close();
        assertFails(ErrorCode.BACKEND_FAILED, () -> doomed.execute("q", sql("SELECT 1", BIGINT)));
    }

    private List<List<Object>> number(String select) {
        return run(backend, sql("SELECT " + select, BIGINT));
    }

    private static Input.Source source(int backend, Fragment fragment) {
        return new Input.Source(TestBackends.address(backend), fragment);
    }

    private int running(int number) {
        return backends.at(number).heartbeat(new Authority("cluster", 1)).runningTasks();
    }

    private static CompletableFuture<?> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    private static void exhaust(BatchStream stream) {
        while (stream.next()) {
            assertThat(stream.batch().getRowCount()).isPositive();
        }
    }
}
