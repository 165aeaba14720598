package io.tagus.fe.server.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.be.api.query.RowCursor;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** How queries stream, stop and survive a backend. "everywhere" is whole on three backends; "paired" on none. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class QueryRunnerTest {
    private static final List<String> BACKENDS = List.of("data-default-1", "data-default-2", "data-default-3");
    private static final String MILLIONS = "SELECT a.n FROM everywhere a, everywhere b, everywhere c, everywhere d";
    private static final int BATCHES_PAST_HOLDING_BACK = 500;
    private static final String ENDLESS =
            "SELECT MAX(a.n + b.n + c.n + d.n + e.n + f.n + g.n) FROM paired a, paired b, paired c, paired d, paired e,"
                    + " paired f, paired g";

    private final FaultyBackends faults = new FaultyBackends();
    private TestServer server;
    private Path data;

    @BeforeAll
    void start(@TempDir Path folder) {
        data = folder;
        server = TestServer.builder(folder)
                .backends("default=3")
                .wrapBackends(faults::wrap)
                .manualJobs()
                .start();
        String rows = IntStream.rangeClosed(1, 100).mapToObj(n -> "(" + n + ")").collect(Collectors.joining(", "));
        String create =
                "CREATE TABLE %s (n INT) DISTRIBUTED BY HASH(n) BUCKETS 3 PROPERTIES ('replication_num' = '%s')";
        server.execute(
                "CREATE DATABASE d",
                "USE d",
                create.formatted("everywhere", 3),
                create.formatted("paired", 2),
                create.formatted("lone", 1),
                create.formatted("fragile", 2),
                "INSERT INTO lone VALUES " + rows,
                "INSERT INTO everywhere VALUES " + rows,
                "INSERT INTO paired VALUES " + rows);
    }

    @BeforeEach
    void mendBackends() {
        faults.reset();
    }

    @AfterEach
    void leavesNoFragmentOpen() {
        await().until(() -> faults.openFragments() == 0);
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void pullsBatchesOnlyAsRowsAreRead() {
        try (Session session = session();
                Execution execution = session.start(MILLIONS);
                RowCursor rows = open(execution, MILLIONS)) {
            int heldBack = faults.batchesPulled();
            assertThat(heldBack).isLessThan(BATCHES_PAST_HOLDING_BACK);
            assertThat(rows.next()).hasSize(1);
            assertThat(faults.batchesPulled()).isEqualTo(heldBack);
        }
    }

    @Test
    void spreadsConcurrentQueriesOverTheReplicas() {
        try (Session session = session();
                Execution execution = session.start(MILLIONS);
                RowCursor first = open(execution, MILLIONS);
                RowCursor second = open(execution, MILLIONS);
                RowCursor third = open(execution, MILLIONS)) {
            assertThat(List.of(first, second, third)).allMatch(rows -> rows.next() != null);
            assertThat(faults.started()).containsExactlyInAnyOrderElementsOf(BACKENDS);
        }
    }

    @Test
    void movesToOtherReplicasWhicheverBackendFails() {
        for (String broken : BACKENDS) {
            faults.reset();
            faults.failAfter(broken, 0);
            for (int i = 0; i < 5; i++) {
                assertThat(server.value("SELECT SUM(n) FROM paired")).isEqualTo("5050");
            }
        }
    }

    @Test
    void asksABackendThatFailedOnlyOnce() {
        for (String broken : BACKENDS) {
            for (int i = 0; i < 10; i++) {
                faults.reset();
                faults.failAfter(broken, 0);

                assertThat(server.value("SELECT COUNT(*) FROM paired")).isEqualTo("100");
                assertThat(faults.started()).filteredOn(broken::equals).hasSizeLessThan(2);
                assertThat(faults.started())
                        .as("two attempts, on two backends each")
                        .hasSizeLessThan(5);
            }
        }
    }

    @Test
    void namesThePeerThatFailedAndGivesUpWhenNoOtherHasItsTablets() {

        List<String> errors = new ArrayList<>();
        for (String broken : BACKENDS) {
            faults.reset();
            faults.failAfter(broken, 0);

            errors.add(server.error("SELECT COUNT(*) FROM lone").getMessage());
            assertThat(faults.started()).filteredOn(broken::equals).hasSize(1);
        }

        assertThat(errors)
                .allMatch(error -> error.endsWith("broke off"))
                .anyMatch(error -> error.startsWith("Reading from backend 127.0.0.1:"));
    }

    @Test
    void readsAMissingFileElsewhereAndStillUsesTheBackendThatLacksIt() throws IOException {
        List<Path> before = filesOf(BACKENDS.get(0));
        server.execute("INSERT INTO fragile SELECT n FROM lone");
        List<Path> lost = filesOf(BACKENDS.get(0)).stream()
                .filter(file -> !before.contains(file))
                .toList();
        assertThat(lost).isNotEmpty();
        for (Path file : lost) {
            Files.delete(file);
        }

        for (int i = 0; i < 10; i++) {
            assertThat(server.value("SELECT SUM(f.n) FROM fragile f JOIN lone l ON f.n = l.n"))
                    .isEqualTo("5050");
        }
    }

    @Test
    void readsAndCopiesATableOfWhichEveryBackendHasLostOtherTablets() throws IOException {
        server.execute(
                "CREATE TABLE holed (n INT) DISTRIBUTED BY HASH(n) BUCKETS 12 PROPERTIES ('replication_num' = '3')",
                "CREATE TABLE rescued LIKE paired",
                "INSERT INTO holed SELECT n FROM lone");
        CatalogState state = server.core().sequencer().current();
        List<Tablet> tablets =
                state.tablets(state.partitions(state.table("d", "holed")).get(0));
        for (int i = 0; i < tablets.size(); i++) {
            String file = tablets.get(i).contents().files().get(0).id();
            for (int lost = i; lost < i + 2; lost++) {
                Files.delete(data.resolve("backends")
                        .resolve(BACKENDS.get(lost % 3))
                        .resolve("files")
                        .resolve(file));
            }
        }

        assertThat(server.value("SELECT SUM(n) FROM holed")).isEqualTo("5050");
        server.execute("INSERT INTO rescued SELECT n FROM holed");
        assertThat(server.value("SELECT SUM(n) FROM rescued")).isEqualTo("5050");
    }

    @Test
    void triesEveryReplicaOnceAndThenReportsTheFailure() {
        BACKENDS.forEach(name -> faults.failAfter(name, 0));

        assertThat(server.error("SELECT SUM(n) FROM everywhere").getMessage()).contains("broke off");
        assertThat(faults.started()).containsExactlyInAnyOrderElementsOf(BACKENDS);
    }

    @Test
    void startsASmallResultAgainWhenItsBackendFailsAfterTheFirstBatch() {
        for (String survivor : BACKENDS) {
            faults.reset();
            BACKENDS.stream().filter(name -> !name.equals(survivor)).forEach(name -> faults.failAfter(name, 1));

            assertThat(server.rows("SELECT a.n, b.n FROM everywhere a, everywhere b"))
                    .hasSize(10_000)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void failsRatherThanRepeatRowsOnceSomeWereSent() {
        BACKENDS.forEach(name -> faults.failAfter(name, BATCHES_PAST_HOLDING_BACK));

        assertThat(server.error(MILLIONS).getMessage()).contains("broke off");
        assertThat(faults.started()).hasSize(1);
    }

    @Test
    void throwsAQuerysOwnErrorBeforeAnyRowAndDoesNotRetryIt() {
        String sql = "SELECT (SELECT n FROM everywhere)";
        try (Session session = session();
                Execution execution = session.start(sql)) {
            assertThatThrownBy(() -> open(execution, sql)).hasMessageContaining("more than");
        }
        assertThat(faults.started()).hasSize(1);
    }

    @Test
    void killStopsTheQueryOnEveryBackend() {
        try (SqlClient victim = client()) {
            String id = victim.value("SELECT CONNECTION_ID()");
            CompletableFuture<SQLException> failure = CompletableFuture.supplyAsync(() -> victim.error(ENDLESS));
            await().until(() -> faults.started().size() > 1);

            server.execute("KILL QUERY " + id);

            assertThat(failure.join().getErrorCode()).isEqualTo(1317);
            assertThat(victim.value("SELECT COUNT(*) FROM paired")).isEqualTo("100");
        }
    }

    @Test
    void queryTimeoutStopsTheQuery() {
        try (SqlClient client = client()) {
            client.execute("SET query_timeout = 1");

            CompletableFuture<SQLException> failure = CompletableFuture.supplyAsync(() -> client.error(ENDLESS));
            await().until(() -> {
                server.core().jobs().runNow("timeouts");
                return failure.isDone();
            });

            assertThat(failure.join().getMessage()).contains("longer than query_timeout");
        }
    }

    @Test
    void selectLimitCutsOnlyAnOutermostQueryWithNoLimit() {
        try (SqlClient client = client()) {
            client.execute("SET sql_select_limit = 2");

            assertThat(client.rows("SELECT n FROM paired ORDER BY n DESC")).containsExactly("100", "99");
            assertThat(client.rows(MILLIONS)).hasSize(2);
            assertThat(client.rows("SELECT n FROM paired LIMIT 3")).hasSize(3);
            assertThat(client.rows("WITH x AS (SELECT n FROM paired) SELECT n FROM x UNION SELECT 0 LIMIT 4"))
                    .hasSize(4);
            assertThat(client.value("SELECT COUNT(*) FROM (SELECT n FROM paired) x"))
                    .isEqualTo("100");
        }
    }

    private List<Path> filesOf(String backend) throws IOException {
        try (Stream<Path> files =
                Files.list(data.resolve("backends").resolve(backend).resolve("files"))) {
            return files.toList();
        }
    }

    private SqlClient client() {
        SqlClient client = server.client("root", "");
        client.execute("USE d");
        return client;
    }

    private Session session() {
        User root = server.core()
                .sequencer()
                .current()
                .find(User.class, User.nameKey("root", "%"))
                .orElseThrow();
        return server.core().sessions().background(root, "d");
    }

    private RowCursor open(Execution execution, String sql) {
        return server.frontend()
                .queries()
                .run(execution, new SqlParser().parseQuery(sql))
                .cursor();
    }
}
