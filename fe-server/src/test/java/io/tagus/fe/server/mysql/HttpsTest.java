package io.tagus.fe.server.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.tagus.fe.server.TestServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsTest {
    @Test
    void aLoadIsTakenOverTlsAndPlainHttpIsRefusedIfSoSet(@TempDir Path folder) throws Exception {
        TestCertificate certificate = TestCertificate.in(folder);
        try (TestServer server = certificate
                .server(folder.resolve("data"))
                .set("require_https", "true")
                .manualJobs()
                .start()) {
            server.execute(
                    "CREATE DATABASE d", "CREATE TABLE d.t (k INT) DUPLICATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1");
            String load = "://127.0.0.1:" + server.frontend().httpPort() + "/api/d/t/_stream_load";
            HttpClient client = trusting(certificate);

            assertThat(put(client, "http" + load).body()).contains("only HTTPS");
            assertThat(put(client, "https" + load).body()).contains("\"Status\" : \"Success\"");
            assertThat(put(client, "https" + load + "?redirected=true", "x\n").body())
                    .contains("\"ErrorURL\" : \"https://");
            assertThat(server.value("SELECT COUNT(*) FROM d.t")).isEqualTo("200000");
        }
    }

    @Test
    void requiringItWithNoCertificateIsRefused(@TempDir Path folder) {
        assertThatThrownBy(() ->
                        TestServer.builder(folder).set("require_https", "true").start())
                .hasMessageContaining("require_https needs ssl_certificate_file");
    }

    private static HttpResponse<String> put(HttpClient client, String url) throws Exception {
        return put(client, url, "12345\n".repeat(200_000));
    }

    private static HttpResponse<String> put(HttpClient client, String url, String body) throws Exception {
        return client.send(
                HttpRequest.newBuilder(URI.create(url))
                        .header(
                                "Authorization",
                                "Basic " + Base64.getEncoder().encodeToString("root:".getBytes(StandardCharsets.UTF_8)))
                        .PUT(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static HttpClient trusting(TestCertificate certificate) throws Exception {
        JdkSslContext context = (JdkSslContext) SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .trustManager(certificate.certificate().toFile())
                .build();
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(context.context())
                .build();
    }
}
