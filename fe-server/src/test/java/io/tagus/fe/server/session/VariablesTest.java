package io.tagus.fe.server.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariablesTest {
    private static TestServer server;
    private SqlClient client;

    /** With no backend at all: a client must be able to connect and set up its session. */
    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder).backends("").start();
        server.execute("CREATE USER plain");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void connect() {
        client = server.client("plain", "");
    }

    @AfterEach
    void disconnect() {
        client.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SET SESSION sql_notes = OFF, SESSION unique_checks = 0            | @@sql_notes + @@unique_checks | 0
            SET @@SESSION.Wait_Timeout = 60 * 2                               | @@wait_timeout                | 120
            /*!40100 SET @@SQL_MODE='' */                                     | LENGTH(@@sql_mode)            | 0
            SET sql_mode = (SELECT CONCAT('', ',no_zero_date'))               | @@sql_mode                    | NO_ZERO_DATE
            SET NAMES utf8 COLLATE utf8_general_ci                            | @@collation_connection        | utf8_general_ci
            SET character_set_results = NULL                                  | @@character_set_results       |
            SET character_set_results = 'binary'                              | @@character_set_results       | binary
            SET time_zone = '+5:30'                                           | FROM_UNIXTIME(0)              | 1970-01-01 05:30:00
            SET time_zone = 'asia/tokyo'                                      | @@time_zone                   | Asia/Tokyo
            SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED          | @@tx_isolation                | READ-UNCOMMITTED
            SET sql_select_limit = 18446744073709551615                       | @@sql_select_limit            | 9223372036854775807
            SET experimental_enable_nereids_planner = false                   | @@enable_nereids_planner      | 0
            SET enable_insert_strict = true                                   | @@enable_insert_strict        | 1
            SET @Price = 2.50                                                 | @price * 2                    | 5.00
            SET @day = DATE '2024-02-28'                                      | DATE_ADD(@day, INTERVAL 1 DAY) | 2024-02-29
            """)
    void sets(String statement, String expression, String expected) {
        client.execute(statement);
        assertThat(client.value("SELECT " + expression)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SET sql_mode = 'ANSI_QUOTES'                         | 1235 | ANSI_QUOTES is not supported
            SET sql_mode = 'SLOPPY'                              | 1231 | SLOPPY
            SET NAMES latin1                                     | 1235 | 'latin1' is not supported
            SET enable_strict_cast = true                        | 1235 | enable_strict_cast
            SET allow_resource_tag_downgrade = true              | 1235 | allow_resource_tag_downgrade
            SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE | 1231 | SERIALIZABLE
            SET autocommit = 2                                   | 1231 | true or false
            SET sql_select_limit = -1                            | 1231 | sql_select_limit
            SET wait_timeout = NULL                              | 1231 | whole number
            SET time_zone = '+25:00'                             | 1298 | +25:00
            SET time_zone = 'Atlantis'                           | 1298 | Atlantis
            SET @mine = DEFAULT                                  | 1064 | has no DEFAULT
            SET version = '9'                                    | 1231 | read only
            SET no_such_thing = 1                                | 1193 | no_such_thing
            SELECT @@no_such_thing                               | 1193 | no_such_thing
            SET GLOBAL sql_notes = 0                             | 1227 | ADMIN_PRIV
            ADMIN SET FRONTEND CONFIG ('query_log_size' = '1')   | 1227 | ADMIN_PRIV
            """)
    void refuses(String statement, int code, String fragment) {
        SQLException error = client.error(statement);
        assertThat(error.getMessage()).contains(fragment);
        assertThat(error.getErrorCode()).isEqualTo(code);
    }

    @Test
    void changesNothingIfOneAssignmentIsRefused() {
        client.error("SET @a = 1, sql_notes = 0, time_zone = 'Atlantis'");
        assertThat(client.rows("SELECT @a, @@sql_notes")).containsExactly("NULL|1");
    }

    @Test
    void savesAndRestoresAValueAsDumpsDo() {
        client.execute("SET @old = @@foreign_key_checks, foreign_key_checks = 0");
        assertThat(client.rows("SHOW VARIABLES LIKE 'foreign%'")).containsExactly("foreign_key_checks|false");
        client.execute("SET foreign_key_checks = @old");
        assertThat(client.value("SELECT @@foreign_key_checks")).isEqualTo("1");
    }

    @Test
    void aGlobalValueReachesNewSessionsAndDefault() {
        server.execute("SET GLOBAL net_read_timeout = 77");
        assertThat(client.rows("SELECT @@net_read_timeout, @@global.net_read_timeout"))
                .containsExactly("600|77");
        try (SqlClient later = server.client("plain", "")) {
            assertThat(later.value("SELECT @@net_read_timeout")).isEqualTo("77");
        }
        client.execute("SET net_read_timeout = DEFAULT");
        server.execute("SET GLOBAL net_read_timeout = DEFAULT");
        assertThat(client.rows("SELECT @@net_read_timeout, @@global.net_read_timeout"))
                .containsExactly("77|600");
    }

    @Test
    void warnsThatRepeatableReadIsNotGiven() throws SQLException {
        client.connection().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        assertThat(client.column("SHOW WARNINGS", "Message"))
                .singleElement()
                .asString()
                .contains("READ COMMITTED");
    }

    @Test
    void keepsWarningsUntilTheNextStatementThatIsNotAListOfThem() {
        client.error("SET no_such_thing = 1");
        assertThat(client.column("SHOW WARNINGS", "Code")).containsExactly("1193");
        assertThat(client.column("SHOW ERRORS", "Code")).containsExactly("1193");
        client.query("SELECT 1");
        assertThat(client.rows("SHOW WARNINGS")).isEmpty();
    }
}
