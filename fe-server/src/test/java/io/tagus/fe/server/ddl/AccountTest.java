package io.tagus.fe.server.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.fe.server.SqlClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccountTest extends DdlFixture {
    @Test
    void aReaderCanChangeNothing() {
        server.execute("CREATE TABLE t (k INT)", "CREATE VIEW v AS SELECT 1");
        try (SqlClient reader = user("reader", "SELECT_PRIV ON *.*.*")) {
            assertThat(List.of(
                            "CREATE DATABASE e",
                            "ALTER DATABASE d SET ('replication_num' = '1')",
                            "DROP DATABASE IF EXISTS e",
                            "CREATE TABLE d.u (k INT)",
                            "ALTER TABLE d.t RENAME u",
                            "TRUNCATE TABLE d.t",
                            "DROP TABLE d.t",
                            "CREATE VIEW d.w AS SELECT 1",
                            "ALTER VIEW d.v AS SELECT 2",
                            "DROP VIEW d.v",
                            "CREATE USER other",
                            "DROP USER IF EXISTS other",
                            "CREATE ROLE other",
                            "GRANT SELECT_PRIV ON d.* TO reader",
                            "REVOKE SELECT_PRIV ON *.*.* FROM reader",
                            "SET PASSWORD FOR admin = PASSWORD('x')",
                            "SET PROPERTY 'resource_tags.location' = 'east'",
                            "ALTER SYSTEM ADD BACKEND '127.0.0.2:9050'",
                            "ALTER SYSTEM MODIFY BACKEND '1' SET ('tag.location' = 'east')",
                            "ALTER SYSTEM DROPP BACKEND '1'"))
                    .allSatisfy(sql -> assertRefused(reader, sql, "denied"));
        }
    }

    @Test
    void aRolesRightsReachItsMembersAtTheirNextStatement() {
        server.execute(
                "CREATE TABLE t (k INT)",
                "CREATE ROLE analysts",
                "CREATE USER ana IDENTIFIED BY 'p' DEFAULT ROLE 'analysts'");
        try (SqlClient ana = server.client("ana", "p")) {
            assertRefused(ana, "SELECT * FROM d.t", "denied");

            server.execute("GRANT SELECT_PRIV ON internal.d.t TO ROLE 'analysts'");
            assertThat(ana.value("SELECT COUNT(*) FROM d.t")).isEqualTo("0");

            server.execute("REVOKE 'analysts' FROM ana");
            assertRefused(ana, "SELECT * FROM d.t", "denied");
        }
    }

    @Test
    void onlyTheLatestPasswordLogsIn() {
        try (SqlClient rui = user("rui")) {
            rui.execute("SET PASSWORD = PASSWORD('second')");
        }
        assertThatThrownBy(() -> server.client("rui", "secret")).hasMessageContaining("denied");
        server.client("rui", "second").close();

        server.execute("ALTER USER rui IDENTIFIED BY ''");
        server.client("rui", "").close();

        server.execute("DROP USER rui", "DROP USER IF EXISTS rui");
        assertThatThrownBy(() -> server.client("rui", "")).hasMessageContaining("denied");
    }

    @Test
    void aRenameCannotBringDataUnderAGrant() {
        server.execute("CREATE TABLE wages (k INT)");
        try (SqlClient keeper = user("keeper", "ALTER_PRIV ON d.*", "SELECT_PRIV ON d.notes", "ALL ON scratch.*")) {
            assertRefused(keeper, "ALTER TABLE d.wages RENAME notes", "SELECT_PRIV on d.wages");
            assertRefused(keeper, "ALTER DATABASE d RENAME scratch", "SELECT_PRIV on d.*");
            keeper.execute("ALTER TABLE d.wages RENAME pay");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            CREATE USER admin | already exists
            CREATE USER '' | Incorrect user name
            CREATE USER eva DEFAULT ROLE 'nope' | Role 'nope' does not exist
            DROP USER nobody | does not exist
            GRANT SELECT_PRIV ON d.* TO nobody | does not exist
            GRANT FLY_PRIV ON d.* TO admin | Unknown privilege FLY_PRIV
            GRANT ADMIN_PRIV ON d.* TO admin | *.*.*
            SET PROPERTY FOR nobody 'resource_tags.location' = 'east' | does not exist
            SET PROPERTY FOR admin 'resource_tags.location' = 'east,,west' | Invalid tag value format
            SET PROPERTY FOR admin 'allow_resource_tag_downgrade' = 'true' | is not supported
            """)
    void refusesBadAccountStatements(String statement, String fragment) {
        assertRefused(server, statement, fragment);
    }
}
