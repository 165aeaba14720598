package io.tagus.fe.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What a restore or a mount gives back, and to whom. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class RestoreTest {
    private TestServer server;
    private SnapshotSql jobs;

    @BeforeAll
    void startServer(@TempDir Path folder) {
        server = TestServer.builder(folder)
                .backends("default=2")
                .searchNodes("default=2")
                .manualJobs()
                .start();
        jobs = new SnapshotSql(server);
        server.execute("CREATE REPOSITORY r WITH LOCAL ON LOCATION 'r'");
    }

    @AfterAll
    void stopServer() {
        server.close();
    }

    @Test
    void alteredAndPartlyEmptyTablesReadAsTheirOriginals() {
        server.execute(
                "CREATE DATABASE saved",
                "USE saved",
                """
                CREATE TABLE t (k VARCHAR(5), id INT, x INT) UNIQUE KEY(k, id)
                PARTITION BY LIST(k) (PARTITION a VALUES IN ('a', NULL), PARTITION idle VALUES IN ('e'), PARTITION rest)
                DISTRIBUTED BY HASH(id) BUCKETS 2""",
                "INSERT INTO t VALUES ('a', 1, 1), (NULL, 2, 2), ('z', 3, 3)",
                "ALTER TABLE t DROP COLUMN x",
                "ALTER TABLE t ADD COLUMN x VARCHAR(5) DEFAULT 'new'",
                "DELETE FROM t WHERE id = 1",
                "INSERT INTO t VALUES ('y', 4, NULL)",
                "ALTER TABLE t ADD TEMPORARY PARTITION redo VALUES IN ('e')",
                "INSERT INTO t TEMPORARY PARTITION (redo) VALUES ('e', 5, 'temp')");
        jobs.finish("BACKUP SNAPSHOT altered TO r");

        for (String type : List.of("local", "remote_snapshot")) {
            String restore = "RESTORE SNAPSHOT altered FROM r ON (%s) PROPERTIES ('storage_type' = '%s')";
            server.execute("CREATE DATABASE as_" + type, "USE as_" + type);
            jobs.finish(restore.formatted("t", type));
            jobs.finish(restore.formatted("t PARTITION (idle, rest) AS part", type));

            assertThat(server.rows("SELECT * FROM t ORDER BY id"))
                    .hasSize(3)
                    .isEqualTo(server.rows("SELECT * FROM saved.t ORDER BY id"));
            assertThat(server.rows("SELECT id FROM part ORDER BY id")).containsExactly("3", "4");
            assertThat(server.rows("SELECT id FROM part WHERE x = 'new'")).containsExactly("3");
            assertThat(server.rows("SHOW TEMPORARY PARTITIONS FROM t")).isEmpty();
        }
    }

    @Test
    void aTableThatOnlyLooksLikeTheSavedOneIsNotOverwritten() {
        server.execute(
                "CREATE DATABASE alike",
                "USE alike",
                "CREATE TABLE t (id INT, x INT, y INT) DUPLICATE KEY(id)",
                "INSERT INTO t VALUES (1, 2, 3)",
                "ALTER TABLE t DROP COLUMN x");
        jobs.finish("BACKUP SNAPSHOT alike TO r");
        server.execute("DROP TABLE t", "CREATE TABLE t (id INT, y INT) DUPLICATE KEY(id)");

        assertThat(server.error("RESTORE SNAPSHOT alike FROM r").getMessage())
                .contains("added or dropped in another order");
    }

    @Test
    void aViewIsRestoredOnlyByAUserWhoMayReadWhatItWouldRead() {
        server.execute(
                "CREATE DATABASE own",
                "CREATE DATABASE staff",
                "USE own",
                "CREATE TABLE pay (n INT) PROPERTIES ('changelog.enable' = 'true')",
                "CREATE TABLE staff.pay LIKE pay",
                "CREATE VIEW plain AS SELECT * FROM pay",
                "CREATE VIEW named AS SELECT * FROM staff.pay",
                "CREATE VIEW nested AS WITH w AS (SELECT CASE WHEN 1 IN (SELECT n FROM pay) THEN 1 END AS n) SELECT * FROM w",
                "CREATE VIEW changes AS SELECT n FROM changelog('table' = 'pay')",
                "CREATE USER clerk",
                "GRANT SELECT_PRIV ON own.* TO clerk",
                "GRANT LOAD_PRIV, CREATE_PRIV ON staff.* TO clerk");
        jobs.finish("BACKUP SNAPSHOT views TO r");

        try (SqlClient clerk = server.client("clerk", "")) {
            clerk.execute("USE staff");
            for (String view : List.of("plain", "named", "nested", "changes")) {
                for (String type : List.of("local", "remote_snapshot")) {
                    assertThat(clerk.error("RESTORE SNAPSHOT views FROM r ON (%s) PROPERTIES ('storage_type' = '%s')"
                                            .formatted(view, type))
                                    .getMessage())
                            .contains("Access denied", "'staff.pay'", "view '" + view + "'");
                }
            }
            server.execute("GRANT SELECT_PRIV ON staff.pay TO clerk");
            new SnapshotSql(clerk).finish("RESTORE SNAPSHOT views FROM r ON (plain, named, changes)");
        }
    }
}
