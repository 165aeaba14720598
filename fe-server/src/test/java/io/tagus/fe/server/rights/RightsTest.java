package io.tagus.fe.server.rights;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.parser.statement.Statement;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tries every statement, system table, table function and HTTP route as a user who lacks the right. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RightsTest {
    private static final String HIDDEN = "vault";
    private static final List<Integer> DENIALS = List.of(1044, 1142, 1227);

    private TestServer server;
    private SqlClient guest;
    private Map<String, String> ids;
    private CatalogState before;

    @BeforeAll
    void start(@TempDir Path folder) {
        server = TestServer.builder(folder)
                .backends("default=1,vault_group=1")
                .manualJobs()
                .start();
        server.execute(
                "CREATE DATABASE vault",
                "USE vault",
                "CREATE TABLE vault_t (k INT, vault_column VARCHAR(20)) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES "
                        + "('changelog.enable' = 'true', 'changelog.need_historical_value' = 'true', 'colocate_with' = 'vault_colocation')",
                "CREATE STREAM vault_stream ON TABLE vault_t",
                "INSERT INTO vault_t VALUES (1, 'vault_value')",
                "CREATE VIEW vault_view AS SELECT * FROM vault_t",
                "CREATE MATERIALIZED VIEW vault_mv BUILD DEFERRED REFRESH INCREMENTAL AS SELECT * FROM vault_t",
                "REFRESH MATERIALIZED VIEW vault_mv COMPLETE SYNC",
                "CREATE TABLE vault_dropped (k INT)",
                "DROP TABLE vault_dropped",
                "CREATE DATABASE vault_gone",
                "DROP DATABASE vault_gone",
                "CREATE ROLE vault_role",
                "CREATE USER vault_keeper DEFAULT ROLE 'vault_role'",
                "GRANT SELECT_PRIV ON vault.* TO vault_keeper",
                "CREATE RESOURCE vault_spark PROPERTIES ('type' = 'spark', 'spark.remote' = 'sc://127.0.0.1:1', 'tag.location' = 'vault_group')",
                "CREATE REPOSITORY vault_repository WITH LOCAL ON LOCATION 'vault'",
                "BACKUP SNAPSHOT vault.vault_snapshot TO vault_repository ON (vault_t)",
                "BACKUP CATALOG vault_backup",
                "CREATE DATABASE own",
                "CREATE TABLE own.t (k INT, v VARCHAR(20)) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1",
                "CREATE USER guest",
                "GRANT SELECT_PRIV, LOAD_PRIV, ALTER_PRIV, CREATE_PRIV, DROP_PRIV ON own.* TO guest",
                "SET PROPERTY FOR guest 'resource_tags.location' = 'default'");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> server.column("SHOW BACKUP", "State").contains("FINISHED"));
        ids = Map.of(
                "{backend}", server.column("SHOW BACKENDS", "BackendId").get(0),
                "{tablet}",
                        server.column("SHOW TABLETS FROM vault_t", "TabletId").get(0),
                "{connection}", server.value("SELECT CONNECTION_ID()"));
        server.execute("ADMIN SET FRONTEND CONFIG ('query_log_size' = '100000')");
        guest = server.client("guest", "");
        before = server.core().sequencer().current();
    }

    @AfterEach
    void nothingHasChanged() {
        assertThat(server.core().sequencer().current().entities()).isEqualTo(before.entities());
    }

    @AfterAll
    void stop() {
        guest.close();
        server.close();
    }

    Stream<String> lines() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/rights/statements.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> ids.keySet().stream().reduce(line, (text, name) -> text.replace(name, ids.get(name))));
    }

    @ParameterizedTest
    @MethodSource("lines")
    void aStatementIsDeniedOrShowsNothingHidden(String line) throws SQLException {
        if (line.startsWith("denied")) {
            SQLException error = guest.error(sql(line));
            // SHOW TABLET does not tell a tablet that is hidden from one that does not exist.
            if (!error.getMessage().contains("or access to its table is denied")) {
                assertThat(error.getErrorCode()).as(error.getMessage()).isIn(DENIALS);
            }
            return;
        }
        // SHOW ERRORS would repeat the last denial.
        guest.rows("SELECT 1");
        boolean givesRows = sql(line).matches("(SELECT|SHOW) .*");
        assertThat(givesRows ? guest.rows(sql(line)) : List.of(Long.toString(guest.update(sql(line)))))
                .noneMatch(row -> row.contains(HIDDEN));
    }

    @Test
    void theTableHasEveryStatementEveryShowAndEveryTableFunction() throws IOException {
        List<String> texts = lines().map(RightsTest::sql).toList();
        List<Statement> parsed = texts.stream().map(new SqlParser()::parse).toList();

        assertThat(parsed.stream().<Class<?>>map(Statement::getClass))
                .containsAll(kinds(Statement.class).toList());
        assertThat(parsed.stream().filter(Show.class::isInstance).map(show -> ((Show) show).kind()))
                .contains(Show.Kind.values());
        assertThat(server.core().systemTables().functionNames())
                .isNotEmpty()
                .allMatch(name -> texts.stream().anyMatch(text -> text.contains(" " + name + "(")));
    }

    Set<String> systemTables() {
        return server.core().systemTables().tables().keySet();
    }

    @ParameterizedTest
    @MethodSource("systemTables")
    void aSystemTableShowsNothingHidden(String name) {
        // The query log has the guest's own tries.
        String rows = "SELECT * FROM information_schema." + name
                + (name.equals("query_log") ? " WHERE USER_NAME <> 'guest'" : "");
        try {
            assertThat(guest.rows(rows)).noneMatch(row -> row.contains(HIDDEN) || row.contains("root"));
        } catch (SqlClient.Failure e) {
            assertThat(e.getCause().getErrorCode()).as(e.getMessage()).isIn(DENIALS);
        }
    }

    @Test
    void anAdministratorSeesWhatIsHiddenFromTheGuest() {
        assertThat(systemTables().stream()
                        .filter(name -> server.rows("SELECT * FROM information_schema." + name)
                                .toString()
                                .contains(HIDDEN)))
                .contains("tables", "columns", "replicas", "query_log", "table_streams");
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /, 200",
        "GET, /metrics, 403",
        "PUT, /api/vault/vault_t/_stream_load, 200",
        "PUT, /api/vault/vault_t/_stream_load_2pc, 200",
        "PUT, /api/vault/_stream_load_2pc, 200"
    })
    void aRouteNeedsALoginAndThenTheRight(String method, String path, int status) throws Exception {
        server.execute("CREATE USER stranger");
        try {
            assertThat(send(method, path, null).statusCode()).isEqualTo(401);
            assertThat(send(method, path, "stranger:wrong").statusCode()).isEqualTo(401);
            HttpResponse<String> reply = send(method, path, "stranger:");
            assertThat(reply.statusCode()).isEqualTo(status);
            assertThat(reply.body()).contains("denied");
            assertThat(reply.body().replaceAll("(?i)denied.*", "")).doesNotContain(HIDDEN);
        } finally {
            server.execute("DROP USER stranger");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/api/health, 200",
        "/api/_load_error_log?file=0, 404",
        "/api/_load_error_log?file=../../catalog, 404",
        "/../conf/fe.conf, 404"
    })
    void theRoutesThatNeedNoLoginTellNothing(String path, int status) throws Exception {
        HttpResponse<String> reply = send("GET", path, null);

        assertThat(reply.statusCode()).isEqualTo(status);
        assertThat(reply.body()).doesNotContain(HIDDEN);
    }

    private HttpResponse<String> send(String method, String path, String login)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + server.frontend().httpPort() + path))
                .method(method, HttpRequest.BodyPublishers.noBody());
        if (path.endsWith("2pc")) {
            request.header("label", "any").header("txn_operation", "commit");
        }
        if (login != null) {
            request.header(
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8)));
        }
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private static String sql(String line) {
        return line.split(" +", 2)[1];
    }

    private static Stream<Class<?>> kinds(Class<?> family) {
        return family.isSealed()
                ? Stream.of(family.getPermittedSubclasses()).flatMap(RightsTest::kinds)
                : Stream.of(family);
    }
}
