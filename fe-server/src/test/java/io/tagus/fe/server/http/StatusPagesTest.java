package io.tagus.fe.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.StillClock;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.watch.AuditLog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StatusPagesTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private final AtomicLong millis = new AtomicLong(1_800_000_000_000L);
    private final List<String> audit = new CopyOnWriteArrayList<>();
    private TestServer server;

    @BeforeAll
    void start(@TempDir Path folder) {
        StillClock clock = new StillClock(millis::get);
        server = TestServer.builder(folder)
                .backends("default=1,offline=1")
                .clock(clock)
                .manualJobs()
                .start();
        server.core().sessions().events().add(new AuditLog(server.core().settings(), clock, audit::add));
        server.execute(
                "CREATE DATABASE shop",
                "USE shop",
                "CREATE TABLE orders (k INT, v INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 3 PROPERTIES ('changelog.enable' = 'true', "
                        + "'changelog.need_historical_value' = 'true', 'changelog.ttl_seconds' = '1000', "
                        + "'replication_allocation' = 'tag.location.default: 1, tag.location.offline: 1')",
                "INSERT INTO orders VALUES (1, 1)",
                "CREATE STREAM feed ON TABLE orders",
                "CREATE MATERIALIZED VIEW total BUILD DEFERRED REFRESH INCREMENTAL AS SELECT SUM(v) AS v FROM orders",
                "REFRESH MATERIALIZED VIEW total COMPLETE SYNC",
                "CREATE USER guest IDENTIFIED BY 'Sesame_1'");
        millis.addAndGet(100_000);
        server.execute("INSERT INTO orders VALUES (2, 2)");
        millis.addAndGet(200_000);
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void theConsoleShowsTheClusterAndKeepsTextAsText() throws Exception {
        server.rows("SELECT '" + MARKUP + "'");

        HttpResponse<String> page = get("/", "root:");

        assertThat(cells(page, "backends")).contains("|default|alive|", "|offline|alive|");
        assertThat(cells(page, "replicas")).contains("|shop.orders|3|3|");
        assertThat(cells(page, "moves")).contains("No replica is moving");
        assertThat(cells(page, "streams")).contains("|shop.feed|orders|pending|1|100|700|");
        assertThat(cells(page, "refreshes")).contains("|shop.total|SUCCESS|", "|COMPLETE|");
        assertThat(cells(page, "caches")).contains("|hot|0|4096|", "|lookup|0|1024|");
        assertThat(page.body()).contains("&lt;img src=x").doesNotContain(MARKUP, "information_schema");
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .startsWith("default-src 'none'");
    }

    @Test
    void aUserWithNoRightsSeesNothingOfOthers() throws Exception {
        server.execute("CREATE USER stranger");
        HttpResponse<String> page = get("/", "stranger:");

        assertThat(page.statusCode()).isEqualTo(200);
        assertThat(cells(page, "backends")).contains("Access denied");
        assertThat(page.body().split("<body>", 2)[1]).doesNotContain("shop", "offline", "root", "<td");
        assertThat(get("/metrics", "guest:Sesame_1").statusCode()).isEqualTo(403);
        for (String path : List.of("/", "/metrics")) {
            assertThat(get(path, null).statusCode()).isEqualTo(401);
            assertThat(get(path, "guest:wrong").statusCode()).isEqualTo(401);
        }
    }

    @Test
    void aStreamWhoseTableIsGoneIsNotIdle() throws Exception {
        server.execute(
                "CREATE TABLE gone (k INT) DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES ('changelog.enable' = 'true')",
                "CREATE STREAM orphan ON TABLE gone PROPERTIES ('type' = 'append_only')",
                "DROP TABLE gone FORCE");

        assertThat(cells(get("/", "root:"), "streams")).contains("|shop.orphan|N/A|no table|");
    }

    @Test
    void aStreamThatWasNeverReadLagsFromTheFirstChange() throws Exception {
        server.execute(
                "CREATE TABLE fresh (k INT) PROPERTIES ('changelog.enable' = 'true', 'changelog.ttl_seconds' = '500')",
                "CREATE STREAM unread ON TABLE fresh",
                "INSERT INTO fresh VALUES (1)");

        assertThat(cells(get("/", "root:"), "streams")).contains("|shop.unread|fresh|pending|1|0|500|");
    }

    @Test
    void healthNeedsNoLogin() throws Exception {
        HttpResponse<String> health = get("/api/health", null);

        assertThat(health.statusCode()).isEqualTo(200);
        assertThat(health.body()).contains("\"online_backend_num\" : 2", "\"total_backend_num\" : 2");
    }

    @Test
    void metricsCountStatementsAndTellOfBackends() throws Exception {
        String failed = "tagus_statements_seconds_count{kind=\"change\",state=\"failed\"}";
        double before = figure(failed);

        server.error("DROP TABLE absent");

        assertThat(figure(failed)).isEqualTo(before + 1);
        assertThat(get("/metrics", "root:").body())
                .containsPattern("tagus_backend_up\\{backend=\"\\d+\",group=\"offline\"} 1")
                .contains("tagus_cache_hits_total{", "tagus_leader 1", "jvm_memory_used_bytes{");
    }

    @Test
    void theAuditLogHasLoginsChangesAndDenialsButNoSecret() throws Exception {
        audit.clear();

        get("/", "mal\"lory\n:Hunter_2");
        server.execute("SELECT 42", "SET PASSWORD FOR guest = PASSWORD('Sesame_1')", "SET GLOBAL query_timeout = 900");
        try (SqlClient guest = server.client("guest", "Sesame_1")) {
            guest.error("SELECT * FROM shop.orders");
        }
        server.execute("ADMIN SET FRONTEND CONFIG ('audit_log_reads' = 'true')", "SELECT 43");
        server.execute("ADMIN SET FRONTEND CONFIG ('audit_log_reads' = 'false')");

        List<String> entries = new ArrayList<>();
        for (String line : audit) {
            assertThat(line).hasLineCount(1).doesNotContain("Sesame", "Hunter", "SELECT 42");
            JsonNode entry = new ObjectMapper().readTree(line);
            entries.add(Stream.of("user", "state", "protocol", "sql")
                    .map(name -> entry.path(name).asText())
                    .collect(Collectors.joining("|")));
        }
        assertThat(entries)
                .containsSubsequence(
                        "mal\"lory\n|REFUSED|HTTP|",
                        "root|FINISHED||SET PASSWORD FOR guest ***",
                        "root|FINISHED||SET GLOBAL query_timeout = 900",
                        "guest|ADMITTED|MYSQL|",
                        "guest|FAILED||SELECT * FROM shop.orders",
                        "root|FINISHED||SELECT 43");
    }

    @Test
    void theAuditLogHasADeniedPrepareAndADeniedDatabase() throws Exception {
        server.execute("CREATE USER nosy");
        try (Connection nosy = server.connect("nosy", "", "useServerPrepStmts=true&emulateUnsupportedPstmts=false")) {
            assertThatThrownBy(() ->
                            nosy.prepareStatement("SELECT v FROM shop.orders").close())
                    .hasMessageContaining("denied");
        }
        String shop = "jdbc:mysql://127.0.0.1:" + server.port() + "/shop";
        assertThatThrownBy(() -> DriverManager.getConnection(shop, "nosy", "").close())
                .hasMessageContaining("denied");

        assertThat(audit)
                .filteredOn(line -> line.contains("\"user\":\"nosy\"") && line.contains("FAILED"))
                .anyMatch(line -> line.contains("SELECT v FROM shop.orders"))
                .anyMatch(line -> line.contains("\"sql\":\"USE "));
    }

    @Test
    void theAuditLogSeesPastCommentsAndHasTheEndOfATransaction() {
        server.execute(
                "/* sc:// */ CREATE ROLE first",
                "CREATE /* " + "x".repeat(5000) + " */" + " ".repeat(5000) + "ROLE second",
                "/* sc:// */ ALTER USER guest IDENTIFIED /**/ BY 'Sesame_1'",
                "BEGIN",
                "INSERT INTO orders VALUES (7, 7)",
                "ROLLBACK");

        assertThat(String.join("\n", audit))
                .contains("CREATE ROLE first", "CREATE ROLE second", "ALTER USER guest IDENTIFIED BY ***", "ROLLBACK")
                .doesNotContain("Sesame");
    }

    @ParameterizedTest
    @CsvSource({"localhost, 200", "[::1]:8030, 200", "shop.example:8030, 401"})
    void anAccountWithNoPasswordIsNotForAPageUnderAnotherName(String host, String status) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.frontend().httpPort())) {
            String request = "GET /metrics HTTP/1.1\r\nHost: " + host + "\r\nAuthorization: Basic cm9vdDo=\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));

            assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .startsWith("HTTP/1.1 " + status);
        }
    }

    /** The style applies only if the policy has its hash, and the browser says so if not. */
    @Test
    @Tag("clients")
    @Timeout(120)
    void chromiumShowsThePageWithNoComplaint(@TempDir Path profile) throws Exception {
        server.execute("SET PASSWORD FOR admin = PASSWORD('Sesame_2')", "SELECT '" + MARKUP + "'");
        Process browser = new ProcessBuilder(
                        "chromium",
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--enable-logging=stderr",
                        "--user-data-dir=" + profile,
                        "--dump-dom",
                        "http://admin:Sesame_2@127.0.0.1:" + server.frontend().httpPort() + "/")
                .redirectErrorStream(true)
                .start();
        try {
            String seen = new String(browser.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

            assertThat(seen)
                    .contains("<h2>Replicas</h2>", ">shop.orders</td>", "&lt;img")
                    .doesNotContain("<img", ":CONSOLE");
        } finally {
            browser.destroyForcibly().waitFor();
        }
    }

    private double figure(String name) throws Exception {
        return get("/metrics", "root:")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                .findFirst()
                .orElseThrow();
    }

    /** A section's text, with a bar for each run of tags. */
    private static String cells(HttpResponse<String> page, String section) {
        String rest = page.body().substring(page.body().indexOf("<section id=\"" + section + "\""));
        return rest.substring(0, rest.indexOf("</section>")).replaceAll("(\\s*<[^>]*>)+", "|");
    }

    private HttpResponse<String> get(String path, String login) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:" + server.frontend().httpPort() + path));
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
}
