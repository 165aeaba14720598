package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.regression.server.BackendProcess;
import io.tagus.regression.server.ServerProcess;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreparedLoadCrashTest {
    private static final String TOKEN = "--set=cluster_token=only-for-this-test";

    @Test
    void aPreparedLoadCommitsAfterItsFrontendAndBackendWereKilled(@TempDir Path folder) throws Exception {
        BackendProcess backend = new BackendProcess(folder.resolve("backend"), TOKEN);
        try {
            Path file = folder.resolve("rows.parquet");
            try (Sql duck = new Sql(DriverManager.getConnection("jdbc:duckdb:"))) {
                duck.update("COPY (SELECT 1 AS id, 'new' AS v) TO '" + file + "'");
            }
            try (ServerProcess frontend = ServerProcess.frontend(folder, TOKEN);
                    Sql sql = new Sql(frontend.connect("root"))) {
                sql.update("ALTER SYSTEM ADD BACKEND '127.0.0.1:" + backend.port() + "'");
                sql.awaitBackend();
                sql.update("CREATE DATABASE d");
                sql.update("CREATE TABLE d.t (id INT, v STRING) UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1");
                sql.update("INSERT INTO d.t VALUES (1, 'old')");
                assertThat(put(
                                frontend,
                                "d/t/_stream_load",
                                HttpRequest.BodyPublishers.ofFile(file),
                                "format",
                                "parquet",
                                "two_phase_commit",
                                "true"))
                        .contains("Success");
                frontend.kill();
                backend.kill();
            }
            backend.start();
            try (ServerProcess frontend = ServerProcess.frontend(folder, TOKEN);
                    Sql sql = new Sql(frontend.connect("root"))) {
                sql.awaitBackend();
                assertThat(sql.rows("SELECT * FROM d.t")).containsExactly("1 old");
                assertThat(put(
                                frontend,
                                "d/_stream_load_2pc",
                                HttpRequest.BodyPublishers.noBody(),
                                "txn_operation",
                                "commit"))
                        .contains("Success");
                assertThat(sql.rows("SELECT * FROM d.t")).containsExactly("1 new");
            }
        } finally {
            backend.kill();
        }
    }

    private static String put(ServerProcess server, String path, HttpRequest.BodyPublisher body, String... headers)
            throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + server.httpAddress() + "/api/" + path))
                .version(HttpClient.Version.HTTP_1_1)
                .header(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString("root:".getBytes(StandardCharsets.UTF_8)))
                .header("label", "kept")
                .headers(headers)
                .PUT(body)
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
