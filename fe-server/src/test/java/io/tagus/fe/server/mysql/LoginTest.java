package io.tagus.fe.server.mysql;

import static io.tagus.fe.server.mysql.RawClient.describe;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.protocol.Security;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder).start();
        server.execute(
                "CREATE DATABASE shop",
                "CREATE DATABASE vault",
                "CREATE USER ana IDENTIFIED BY 'sésamo'",
                "GRANT SELECT_PRIV ON shop.* TO ana");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void greetsAsMysql57WithTheSha2Plugin() throws IOException {
        try (RawClient client = new RawClient(server.port())) {
            assertThat(describe(client.greeting())).startsWith("\n5.7.99\0").endsWith("caching_sha2_password\0");
        }
    }

    @Test
    void acceptsTheRightPassword() {
        try (SqlClient ana = server.client("ana", "sésamo")) {
            assertThat(ana.rows("SELECT CURRENT_USER(), USER()")).containsExactly("'ana'@'%'|'ana'@'127.0.0.1'");
        }
    }

    @Test
    void refusesAWrongPasswordAndAnUnknownUserAlike() {
        assertRefused("ana", "wrong", "Access denied for user 'ana'@'127.0.0.1' (using password: YES)");
        assertRefused("nobody", "wrong", "Access denied for user 'nobody'@'127.0.0.1' (using password: YES)");
        assertRefused("ana", "", "(using password: NO)");
        assertRefused("root", "any", "(using password: YES)");
    }

    @Test
    void challengesAClientThatWaitsWithTheNativePlugin() throws IOException {
        assertThat(nativeLogin("sésamo")).isEqualTo("OK");
        assertThat(nativeLogin("sesame")).startsWith("1045 #28000Access denied");
    }

    @Test
    void asksForItsOwnPluginInPlaceOfAnUnknownOne() throws IOException {
        try (RawClient client = new RawClient(server.port())) {
            ByteBuf answer = client.login("ana", "sésamo".getBytes(UTF_8), "mysql_clear_password");
            assertThat(describe(answer)).contains("caching_sha2_password");
        }
    }

    @Test
    void takesOneNulByteAsNoPassword() throws IOException {
        try (RawClient client = new RawClient(server.port())) {
            assertThat(describe(client.login("root", new byte[1], "caching_sha2_password")))
                    .isEqualTo("OK");
        }
    }

    @Test
    void givesAClientTheMostSpecificAccountOnly() {
        server.execute(
                "CREATE USER 'rui'@'%' IDENTIFIED BY 'anywhere'",
                "CREATE USER 'rui'@'127.0.%' IDENTIFIED BY 'near'", "CREATE USER 'eva'@'127.9.%' IDENTIFIED BY 'far'");
        try (SqlClient rui = server.client("rui", "near")) {
            assertThat(rui.value("SELECT CURRENT_USER()")).isEqualTo("'rui'@'127.0.%'");
        }
        assertRefused("rui", "anywhere", "Access denied");
        assertRefused("eva", "far", "Access denied");
    }

    @Test
    void checksTheDatabaseNamedAtLogin() throws SQLException {
        try (SqlClient ana = new SqlClient(server.connect("ana", "sésamo", "dbname=shop"))) {
            assertThat(ana.value("SELECT DATABASE()")).isEqualTo("shop");
        }
        assertThatThrownBy(() -> server.connect("ana", "sésamo", "dbname=vault"))
                .hasMessageContaining("Access denied for user 'ana'@'%' to database 'vault'");
        assertThatThrownBy(() -> server.connect("root", "", "dbname=nowhere"))
                .hasMessageContaining("Unknown database 'nowhere'");
    }

    @Test
    void changingTheUserStartsANewSession() throws SQLException {
        try (SqlClient client = server.client("root", "")) {
            client.execute("SET @secret = 1");
            JdbcConnection connection = client.connection().unwrap(JdbcConnection.class);
            connection.changeUser("ana", "sésamo");
            assertThat(client.rows("SELECT CURRENT_USER(), @secret")).containsExactly("'ana'@'%'|NULL");
            assertThatThrownBy(() -> connection.changeUser("root", "wrong")).hasMessageContaining("Access denied");
        }
    }

    @Test
    void aDroppedUsersSessionStopsWorkingEvenIfTheNameReturns() {
        server.execute("CREATE USER temp");
        try (SqlClient temp = server.client("temp", "")) {
            server.execute("DROP USER temp", "CREATE USER temp");
            assertThat(temp.error("SELECT 1").getMessage()).contains("the account has been dropped");
        }
    }

    @Test
    void refusesHandshakesThatItCannotRead() throws IOException {
        assertThat(handshake(Unpooled.buffer().writeShortLE(1)))
                .startsWith("1043")
                .contains("Malformed");
        assertThat(handshake(Unpooled.buffer().writeZero(40)))
                .startsWith("1043")
                .contains("older than");
        assertThat(handshake(Unpooled.buffer()
                        .writeIntLE(RawClient.USUAL_CAPABILITIES | Capabilities.SSL)
                        .writeZero(28)))
                .contains("no certificate for TLS");
        assertThat(handshake(Unpooled.buffer().writeZero(1 << 20))).startsWith("1153");
    }

    @Test
    void dropsAClientThatNeverLogsIn() throws IOException {
        server.execute("ADMIN SET FRONTEND CONFIG ('login_timeout_second' = '1')");
        try (RawClient silent = new RawClient(server.port())) {
            assertThat(silent.isClosedByServer()).isTrue();
        } finally {
            server.execute("ADMIN SET FRONTEND CONFIG ('login_timeout_second' = '10')");
        }
    }

    @Test
    void limitsConnectionsAndFreesThePlaceOfOneThatEnds(@TempDir Path folder) throws IOException {
        try (TestServer small =
                TestServer.builder(folder).set("qe_max_connection", "2").start()) {
            try (RawClient second = RawClient.root(small.port())) {
                assertThatThrownBy(() -> small.connect("root", "", "")).hasMessageContaining("Too many connections");
                assertThat(second.ping()).isEqualTo("OK");
            }
            await().ignoreExceptions().until(() -> {
                try (SqlClient again = small.client("root", "")) {
                    return again.connection().isValid(0);
                }
            });
        }
    }

    private static void assertRefused(String user, String password, String message) {
        assertThatThrownBy(() -> server.connect(user, password, ""))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(1045));
    }

    private static String nativeLogin(String password) throws IOException {
        try (RawClient client = new RawClient(server.port())) {
            ByteBuf challenge = client.login("ana", new byte[0], "mysql_native_password");
            assertThat(describe(challenge)).contains("mysql_native_password");
            byte[] nonce = ByteBufUtil.getBytes(challenge, challenge.bytesBefore((byte) 0) + 1, 20);
            client.send(Unpooled.wrappedBuffer(Security.scramble411(password.getBytes(UTF_8), nonce)));
            return describe(client.read());
        }
    }

    private static String handshake(ByteBuf packet) throws IOException {
        try (RawClient client = new RawClient(server.port())) {
            client.send(packet);
            String answer = describe(client.read());
            assertThat(client.isClosedByServer()).isTrue();
            return answer;
        }
    }
}
