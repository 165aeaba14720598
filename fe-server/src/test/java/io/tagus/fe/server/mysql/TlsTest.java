package io.tagus.fe.server.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.fe.server.SqlCalls;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static TestCertificate keys;

    @TempDir
    Path folder;

    @BeforeAll
    static void makeKeys(@TempDir Path keyFolder) throws Exception {
        keys = TestCertificate.in(keyFolder);
    }

    @Test
    void clientsMayUseItOrNot() throws SQLException {
        try (TestServer server = keys.server(folder).start()) {
            server.execute("CREATE USER ana IDENTIFIED BY 'secret'");
            for (String mode : List.of("REQUIRED", "DISABLED")) {
                try (Connection connection = connect("mysql", server, "sslMode=" + mode)) {
                    SqlCalls client = () -> connection;
                    assertThat(client.value("SELECT REPEAT('x', 1000000)")).hasSize(1_000_000);
                    assertThat(client.value("SELECT @@have_ssl")).isEqualTo("YES");
                }
            }
        }
    }

    @Test
    void aServerCanRequireIt() throws SQLException {
        try (TestServer server =
                keys.server(folder).set("require_secure_transport", "true").start()) {
            server.execute("CREATE USER ana IDENTIFIED BY 'secret'");
            try (Connection verified =
                    connect("mariadb", server, "sslMode=verify-full&serverSslCert=" + keys.certificate())) {
                assertThat(verified.isValid(10)).isTrue();
            }
            assertThatThrownBy(() -> connect("mysql", server, "sslMode=DISABLED"))
                    .hasMessageContaining("require_secure_transport");
        }
    }

    @Test
    void badSettingsStopTheStart() {
        assertThatThrownBy(() -> TestServer.builder(folder)
                        .set("require_secure_transport", "true")
                        .start())
                .hasMessageContaining("needs both");
        assertThatThrownBy(() -> new TestCertificate(keys.certificate(), keys.certificate())
                        .server(folder)
                        .start())
                .hasMessageContaining("BEGIN PRIVATE KEY");
    }

    private static Connection connect(String driver, TestServer server, String options) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:%s://127.0.0.1:%s/?%s".formatted(driver, server.port(), options), "ana", "secret");
    }
}
