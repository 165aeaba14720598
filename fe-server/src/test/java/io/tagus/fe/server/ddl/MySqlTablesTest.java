package io.tagus.fe.server.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.server.SqlClient;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MySQL's form of CREATE TABLE, AUTO_INCREMENT, and CREATE TABLE AS. */
class MySqlTablesTest extends DdlFixture {
    @Test
    void aPlainMySqlTableHasAUniqueKeyAndCounts() throws SQLException {
        server.execute("""
                CREATE TABLE t (
                  id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT,
                  name VARCHAR(20) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
                  visits INT(10) UNSIGNED NOT NULL DEFAULT '0',
                  bio MEDIUMTEXT,
                  PRIMARY KEY (id) USING BTREE,
                  KEY by_name (name(5))
                ) ENGINE=InnoDB AUTO_INCREMENT=40 DEFAULT CHARSET=utf8mb4 ROW_FORMAT=DYNAMIC COMMENT='people'""");
        assertThat(server.column("SHOW WARNINGS", "Message"))
                .singleElement()
                .asString()
                .contains("without its indexes");
        try (Statement insert = server.connection().createStatement()) {
            insert.executeUpdate(
                    "INSERT INTO t (name, visits) VALUES ('ana', 4294967295), ('rui', 1)",
                    Statement.RETURN_GENERATED_KEYS);
            ResultSet keys = insert.getGeneratedKeys();
            assertThat(List.of(keys.next(), keys.getLong(1), keys.next(), keys.getLong(1)))
                    .containsExactly(true, 40L, true, 41L);
        }
        server.execute("INSERT INTO t (id, name) VALUES (NULL, 'eva'), (100, 'rita'), (41, 'ruy')");
        assertThat(server.value("SELECT LAST_INSERT_ID()")).isEqualTo("101");
        server.execute("DELETE FROM t WHERE id = 101");
        server.restart();
        server.execute("INSERT INTO t (name) SELECT name FROM t WHERE id = 40");
        assertThat(server.rows("SELECT id, name, visits FROM t ORDER BY id"))
                .containsExactly("40|ana|4294967295", "41|ruy|0", "100|rita|0", "102|ana|0");
        assertThat(server.column("SHOW COLUMNS FROM t", "Extra")).containsExactly("auto_increment", "", "", "");
    }

    @Test
    void concurrentWritersNeverShareANumber() {
        server.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT)");
        server.concurrently(3, (client, writer) -> {
            for (int round = 0; round < 5; round++) {
                client.execute("INSERT INTO d.t (v) VALUES (1), (2)");
            }
        });
        assertThat(server.rows("SELECT COUNT(*), MIN(id), MAX(id) FROM t")).containsExactly("30|1|30");
    }

    @Test
    void zeroAsksForANumberExceptInADump() {
        server.execute(
                "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (0, 1), (0, 2)");
        try (SqlClient dump = server.client("root", "")) {
            dump.execute("SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'", "INSERT INTO d.t VALUES (0, 3)");
        }
        server.execute("UPDATE t SET v = v * 10");
        assertThat(server.rows("SELECT * FROM t ORDER BY id")).containsExactly("0|30", "1|10", "2|20");
        assertRefused(server, "CREATE TABLE u (a INT) CHARSET = binary", "binary");
    }

    @Test
    void aCounterThatRunsOutIsAnError() {
        server.execute("CREATE TABLE t (id TINYINT AUTO_INCREMENT(127), v INT)", "INSERT INTO t (v) VALUES (1)");
        assertRefused(server, "INSERT INTO t (v) VALUES (2)", "column 'id'", "128");
        server.execute(
                "CREATE TABLE u (id BIGINT AUTO_INCREMENT, v INT)", "INSERT INTO u VALUES (9223372036854775807, 1)");
        assertRefused(server, "INSERT INTO u (v) VALUES (2)", "largest BIGINT");
        assertRefused(server, "CREATE TABLE w (id VARCHAR(5) AUTO_INCREMENT)", "cannot be AUTO_INCREMENT");
    }

    @Test
    void aPrimaryKeyMayBeAnyColumns() {
        server.execute(
                "CREATE TABLE t (pay DOUBLE, who INT, note TEXT, since DATE, PRIMARY KEY (since, who))",
                "INSERT INTO t VALUES (1, 1, 'a', '2031-01-01'), (2, 1, 'b', '2032-01-01')",
                "ALTER TABLE t ADD COLUMN rank_ INT DEFAULT 9 FIRST");
        for (int i = 0; i < 9; i++) {
            server.execute("INSERT INTO t VALUES (" + i + ", 3, 1, 'c', '2032-01-01')");
        }
        server.core().jobs().runNow("compaction");
        server.execute("UPDATE t SET pay = pay * 2");
        assertThat(server.rows("SELECT * FROM t ORDER BY since"))
                .containsExactly("9|2.0|1|a|2031-01-01", "8|6.0|1|c|2032-01-01");
        assertThat(server.rows("SELECT note FROM t WHERE who = 1 AND since = '2032-01-01'"))
                .containsExactly("c");
        assertThat(server.column("SHOW KEYS FROM t", "Column_name")).containsExactly("since", "who");
        assertRefused(server, "UPDATE t SET who = 2", "Only value columns");
    }

    @Test
    void onUpdateStampsChangedRows() {
        server.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, changed TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP)",
                "INSERT INTO t (id) VALUES (1), (2), (3)",
                "UPDATE t SET v = 1 WHERE id = 1",
                "UPDATE t SET v = 1, changed = '2001-01-01' WHERE id = 2");
        assertThat(server.rows("SELECT changed > '2020-01-01' FROM t ORDER BY id"))
                .containsExactly("1", "0", "NULL");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UNIQUE KEY one (v)",
                "CONSTRAINT up FOREIGN KEY (v) REFERENCES t (id) ON DELETE CASCADE",
                "s VARCHAR(5) COLLATE utf8mb4_general_ci"
            })
    void whatWouldChangeAnswersIsRefusedUnlessChecksAreOff(String element) {
        String create = "CREATE TABLE t (id INT PRIMARY KEY, v INT, " + element + ")";
        assertRefused(server, create, "is not supported", "_checks = 0");
        try (SqlClient dump = server.client("root", "")) {
            dump.execute("USE d", "SET unique_checks = 0, foreign_key_checks = 0", create);
            assertThat(dump.column("SHOW WARNINGS", "Message"))
                    .singleElement()
                    .asString()
                    .contains("created without it");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(v DOUBLE, id INT AUTO_INCREMENT(5), at DATETIME(3) DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3), PRIMARY KEY (id))",
                "(v TEXT) ENGINE = MyISAM",
                "(k INT, a INT SUM DEFAULT '0', b DATE MAX NOT NULL)",
                "(k INT, v INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) PROPERTIES ('function_column.sequence_col' = 'v')",
                "(k INT, v INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) PROPERTIES ('function_column.sequence_type' = 'datetime(3)')",
                "(k DATE NOT NULL) AUTO PARTITION BY RANGE (date_trunc(k, 'week')) ()",
                "(k INT) AUTO PARTITION BY LIST (k) (PARTITION one VALUES IN (1))"
            })
    void showCreateTableMakesTheSameTable(String definition) {
        server.execute("CREATE TABLE t " + definition);
        Table first = table("t");
        String shown = server.column("SHOW CREATE TABLE t", "Create Table").get(0);
        server.execute("DROP TABLE t", shown);
        assertThat(table("t"))
                .usingRecursiveComparison()
                .ignoringFields("id", "createdAtMillis")
                .isEqualTo(first);
    }

    @Test
    void createTableAsTakesTheColumnsAndRowsOfItsQuery() {
        server.execute(
                "CREATE TABLE s (id INT NOT NULL, name STRING, kg DOUBLE)",
                "INSERT INTO s VALUES (1, 'a', 1.5), (2, 'a', 2)");
        assertThat(server.update("CREATE TABLE copy AS SELECT kg, id FROM s")).isEqualTo(2);
        assertThat(server.rows("DESC copy")).containsExactly("kg|double|Yes|false|NULL|", "id|int|No|false|NULL|");
        server.execute(
                "CREATE TABLE sums (who, total) UNIQUE KEY(who) AS SELECT name, SUM(id) FROM s GROUP BY name",
                "CREATE TABLE IF NOT EXISTS sums SELECT 'b', 1");
        assertThat(server.rows("SELECT who, total FROM sums")).containsExactly("a|3");
        assertRefused(server, "CREATE TABLE two (a) AS SELECT 1, 2", "names 1 columns");
    }

    @Test
    void aCreateTableAsThatFailsLeavesNoTable() {
        assertRefused(
                server,
                "CREATE TABLE t PARTITION BY LIST (a) (PARTITION p VALUES IN (1)) AS SELECT 2 AS a",
                "no partition");
        server.execute("CREATE TABLE secret (a INT)");
        try (SqlClient maker = user("maker", "CREATE_PRIV, LOAD_PRIV ON d.*")) {
            assertRefused(maker, "CREATE TABLE d.t AS SELECT * FROM d.secret", "denied");
        }
        assertThat(server.rows("SHOW TABLES")).containsExactly("secret");
    }
}
