package io.tagus.fe.server.wiring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagus.be.api.BackendStatus;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.mysql.TestCertificate;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each certificate here is its own authority. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NodeTlsTest {
    private static TestCertificate ours;
    private static TestCertificate strangers;

    @TempDir
    Path folder;

    @BeforeAll
    static void makeCertificates(@TempDir Path certificates) throws Exception {
        ours = TestCertificate.in(certificates.resolve("ours"));
        strangers = TestCertificate.in(certificates.resolve("strangers"));
    }

    @Test
    void backendsCopyAndExchangeRowsOverTls() {
        try (TestServer server = frontend(tls(ours, ours));
                SeparateBackend one = backend("one", tls(ours, ours));
                SeparateBackend two = backend("two", tls(ours, ours))) {
            server.execute("ALTER SYSTEM ADD BACKEND '%s', '%s'".formatted(one.address(), two.address()));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !server.column("SHOW BACKENDS", "Alive").contains("false"));
            server.execute(
                    "CREATE DATABASE d",
                    "CREATE TABLE d.t (k INT) DISTRIBUTED BY HASH(k) BUCKETS 4 PROPERTIES ('replication_num' = '1')",
                    "INSERT INTO d.t VALUES (1), (2), (3), (4), (5), (6), (7), (8)",
                    "CREATE TABLE d.twice PROPERTIES ('replication_num' = '2') AS SELECT k FROM d.t");
            assertThat(server.column("SHOW REPLICA STATUS FROM d.twice", "Status"))
                    .containsOnly("OK");

            assertThat(server.value("SELECT SUM(k) FROM d.t")).isEqualTo("36");
            assertThat(server.rows("EXPLAIN ANALYZE SELECT SUM(k) FROM d.t"))
                    .filteredOn(line -> line.startsWith("RAN A SHARE"))
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "strange certificate, 127.0.0.1, TLS failed",
        "strange authority,   127.0.0.1, unavailable",
        "no TLS,              127.0.0.1, TLS failed",
        "ours,                localhost, TLS failed"
    })
    void aBackendThatCannotProveItselfOrItsCallerIsNotUsed(String kind, String host, String error) {
        Map<String, String> settings = kind.equals("no TLS")
                ? Map.of("cluster_token", "only-for-this-test")
                : tls(
                        kind.equals("strange certificate") ? strangers : ours,
                        kind.equals("strange authority") ? strangers : ours);
        try (TestServer server = frontend(tls(ours, ours));
                SeparateBackend backend = backend("one", settings)) {
            server.execute("ALTER SYSTEM ADD BACKEND '%s:%s'"
                    .formatted(host, backend.address().port()));

            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(server.column("SHOW BACKENDS", "ErrMsg"))
                            .singleElement()
                            .asString()
                            .contains(error));
            assertThat(server.column("SHOW BACKENDS", "Alive")).containsExactly("false");
        }
    }

    @Test
    void halfOfTheSettingsOrAMissingFileStopsTheStart() {
        Map<String, String> settings = new HashMap<>(tls(ours, ours));
        settings.put("cluster_key_file", "");
        assertThatThrownBy(() -> backend("one", settings)).hasMessageContaining("needs all of");
        settings.put("cluster_key_file", folder.resolve("absent.key").toString());
        assertThatThrownBy(() -> backend("one", settings)).hasMessageContaining("absent.key does not exist");
    }

    private static Map<String, String> tls(TestCertificate own, TestCertificate authority) {
        return Map.of(
                "cluster_token", "only-for-this-test",
                "cluster_certificate_file", own.certificate().toString(),
                "cluster_key_file", own.key().toString(),
                "cluster_ca_file", authority.certificate().toString());
    }

    private TestServer frontend(Map<String, String> settings) {
        TestServer.Builder builder =
                TestServer.builder(folder.resolve("frontend")).backends("").frontendAlone();
        settings.forEach(builder::set);
        return builder.start();
    }

    private SeparateBackend backend(String name, Map<String, String> settings) {
        return SeparateBackend.start(
                folder.resolve(name),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                Set.of(BackendStatus.Role.DATA),
                settings,
                Surroundings.real());
    }
}
