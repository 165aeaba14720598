package io.tagus.fe.server.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PlainViewTest extends DdlFixture {
    @BeforeEach
    void createTable() {
        server.execute("CREATE TABLE t (k INT, v INT)", "INSERT INTO t VALUES (1, 10), (2, 20)");
    }

    @Test
    void aViewIsCreatedReplacedAlteredAndDropped() {
        server.execute(
                "CREATE VIEW w (id, amount) AS SELECT k, v + 1 FROM t", "CREATE VIEW IF NOT EXISTS w AS SELECT 1");
        assertThat(server.rows("SELECT amount FROM w WHERE id = 2")).containsExactly("21");
        assertRefused(server, "CREATE VIEW w AS SELECT 1", "already exists");

        server.execute("CREATE OR REPLACE VIEW w AS SELECT SUM(v) AS total FROM t");
        assertThat(server.value("SELECT total FROM w")).isEqualTo("30");

        server.execute("ALTER VIEW w AS SELECT MAX(k) AS top FROM t");
        assertThat(server.value("SELECT top FROM w")).isEqualTo("2");

        server.execute("DROP VIEW w", "DROP VIEW IF EXISTS w");
        assertRefused(server, "DROP VIEW w", "does not exist");
    }

    @Test
    void refusesBadDefinitions() {
        server.execute("CREATE VIEW a AS SELECT k FROM t", "CREATE VIEW b AS SELECT k FROM a");

        assertRefused(server, "CREATE VIEW w AS SELECT nope FROM t", "Unknown column");
        assertRefused(server, "CREATE VIEW w AS SELECT k, v AS K FROM t", "Duplicate column");
        assertRefused(server, "CREATE VIEW w (x) AS SELECT k, v FROM t", "column counts");
        assertRefused(server, "CREATE OR REPLACE VIEW a AS SELECT k FROM b", "read itself");
        assertRefused(server, "ALTER VIEW a AS SELECT k FROM a", "read itself");
    }

    @Test
    void theCreatorNeedsSelectOnWhatItReadsAndDropOnWhatItReplaces() {
        try (SqlClient author = user("author", "CREATE_PRIV ON d.*", "SELECT_PRIV ON d.w")) {
            assertRefused(author, "CREATE VIEW d.w AS SELECT k FROM d.t", "denied");

            server.execute("GRANT SELECT_PRIV ON d.t TO author");
            author.execute("CREATE OR REPLACE VIEW d.w AS SELECT k FROM d.t");

            assertRefused(author, "CREATE OR REPLACE VIEW d.w AS SELECT 1", "DROP_PRIV");
        }
    }

    @Test
    void aViewFollowsItsRenamedDatabase() {
        server.execute("CREATE VIEW w AS SELECT SUM(v) AS total FROM t", "ALTER DATABASE d RENAME renamed");

        assertThat(server.value("SELECT total FROM renamed.w")).isEqualTo("30");
    }
}
