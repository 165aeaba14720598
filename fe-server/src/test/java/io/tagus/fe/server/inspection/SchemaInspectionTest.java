package io.tagus.fe.server.inspection;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaInspectionTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder).backends("default=1,cold=1").start();
        server.execute(
                "CREATE DATABASE shop",
                "CREATE DATABASE copy",
                "USE shop",
                """
                CREATE TABLE orders (
                  id BIGINT NOT NULL COMMENT 'the buyer''s \\\\ number',
                  paid BOOLEAN DEFAULT '0',
                  total DECIMAL(8, 2),
                  note STRING,
                  placed DATETIME(3) DEFAULT CURRENT_TIMESTAMP(3)
                ) UNIQUE KEY (id) COMMENT 'sales' DISTRIBUTED BY HASH (id) BUCKETS 2
                PROPERTIES ("changelog.enable" = "true", "changelog.need_historical_value" = "true")""",
                "CREATE TABLE order_log (id INT, line VARCHAR(20))",
                "CREATE VIEW large AS SELECT id, total * 2 FROM orders WHERE total > 10",
                "CREATE STREAM changes ON TABLE orders",
                "INSERT INTO orders (id, total) VALUES (1, 5), (2, 20), (2, 30)");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void listsDatabasesTablesAndViews() {
        assertThat(server.rows("SHOW SCHEMAS"))
                .contains("copy", "information_schema", "shop")
                .isSorted();
        assertThat(server.rows("SHOW FULL TABLES"))
                .containsExactly("large|VIEW", "order_log|BASE TABLE", "orders|BASE TABLE");
        assertThat(server.rows("SHOW VIEWS FROM shop")).containsExactly("large");
        assertThat(server.rows("SHOW TABLES FROM INFORMATION_SCHEMA LIKE 'REPL%'"))
                .containsExactly("replicas");
        assertThat(server.error("SHOW TABLES FROM nowhere").getErrorCode()).isEqualTo(1049);
    }

    @Test
    void honoursLikeWhereOrderAndLimit() {
        assertThat(server.rows("SHOW TABLES LIKE 'order\\_%'")).containsExactly("order_log");
        assertThat(server.rows("SHOW TABLES LIKE 'ORDER%'")).isEmpty();
        assertThat(server.column("SHOW FULL TABLES WHERE table_type <> 'VIEW'", "Tables_in_shop"))
                .containsExactly("order_log", "orders");
        assertThat(server.rows("SHOW TABLES ORDER BY Tables_in_shop DESC LIMIT 1, 1"))
                .containsExactly("order_log");
        assertThat(server.rows("SHOW FUNCTION STATUS WHERE Db = 'shop'")).isEmpty();
        assertThat(server.error("SHOW TABLES WHERE colour = 1").getErrorCode()).isEqualTo(1054);
    }

    @Test
    void describesTablesViewsStreamsAndSystemTables() {
        assertThat(server.rows("DESC orders"))
                .containsExactly(
                        "id|bigint|No|true|NULL|",
                        "paid|boolean|Yes|false|0|",
                        "total|decimal(8,2)|Yes|false|NULL|",
                        "note|text|Yes|false|NULL|",
                        "placed|datetime(3)|Yes|false|CURRENT_TIMESTAMP(3)|");
        assertThat(server.rows("SHOW FULL COLUMNS FROM orders FROM shop LIKE 'ID'"))
                .containsExactly("id|bigint|NULL|NO|UNI|NULL||select,insert,update|the buyer's \\ number");
        assertThat(server.column("DESCRIBE large", "Field")).containsExactly("id", "total * 2");
        assertThat(server.column("DESC changes", "Field")).isEqualTo(server.column("DESC orders", "Field"));
        assertThat(server.column("DESC information_schema.KEYWORDS", "Field")).containsExactly("WORD", "RESERVED");
        assertThat(server.error("DESC missing").getErrorCode()).isEqualTo(1146);
    }

    @Test
    void answersFromInformationSchema() {
        assertThat(server.rows("""
                        SELECT column_name, data_type, numeric_precision, numeric_scale, character_maximum_length
                        FROM information_schema.COLUMNS WHERE table_schema = 'shop' AND column_name IN ('total', 'line')
                        ORDER BY 1""")).containsExactly("line|varchar|NULL|NULL|20", "total|decimal|8|2|NULL");
        assertThat(server.rows("""
                        SELECT t.table_rows, t.table_comment, k.column_name
                        FROM information_schema.tables t JOIN information_schema.key_column_usage k
                        USING (table_schema, table_name) WHERE table_schema = 'shop'""")).containsExactly("2|sales|id");
        assertThat(server.column("SHOW TABLE STATUS LIKE 'orders'", "Rows")).containsExactly("2");
    }

    @Test
    void readsEverySystemTableWithTheColumnsThatItDeclares() {
        for (String table : server.rows("SHOW TABLES FROM information_schema")) {
            int columns = server.rows("DESC information_schema.`" + table + "`").size();

            assertThat(server.query("SELECT * FROM information_schema.`" + table + "`"))
                    .as(table)
                    .allSatisfy(row -> assertThat(row).hasSize(columns));
        }
    }

    @Test
    void answersWhatToolsAskAtConnect() {
        assertThat(server.column("SHOW ENGINES", "Engine")).containsExactly("OLAP");
        assertThat(server.column("SHOW ENGINES", "Savepoints")).containsExactly("YES");
        assertThat(server.column("SHOW CATALOGS", "CatalogName")).containsExactly("internal");
        assertThat(server.column("SHOW COLLATION", "Collation"))
                .containsExactly(server.value("SELECT @@collation_server"));
        assertThat(server.column("SHOW CHARSET WHERE Maxlen = 4", "Charset")).containsExactly("utf8mb4");
        for (String none : List.of("PLUGINS", "TRIGGERS LIKE 'orders'", "EVENTS", "INDEX FROM order_log")) {
            assertThat(server.rows("SHOW " + none)).isEmpty();
        }
    }

    @Test
    void givesJdbcItsMetadata() throws SQLException {
        try (Connection connection = server.connect("root", "", "useInformationSchema=false")) {
            DatabaseMetaData metadata = connection.getMetaData();

            assertThat(values(metadata.getTables("shop", null, "%", new String[] {"TABLE"}), "TABLE_NAME"))
                    .containsExactly("order_log", "orders");
            assertThat(values(metadata.getColumns("shop", null, "order_log", "%"), "TYPE_NAME"))
                    .containsExactly("INT", "VARCHAR");
            assertThat(values(metadata.getPrimaryKeys("shop", null, "orders"), "COLUMN_NAME"))
                    .containsExactly("id");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(`a``b` INT NOT NULL DEFAULT '-1' COMMENT 'x\\n\"y\"', d DATE DEFAULT CURRENT_DATE, s CHAR(3) DEFAULT 'a''b') COMMENT '\\\\'",
                """
        (k INT, d DATE) UNIQUE KEY (k, d) PARTITION BY RANGE (k, d) (
          PARTITION top VALUES [("100"), (MAXVALUE)) ("replication_allocation" = "tag.location.cold: 1"),
          PARTITION mid VALUES [("9", "2031-01-01"), ("20")),
          PARTITION low VALUES [("-2147483648"), ("5")))
        DISTRIBUTED BY HASH (k) BUCKETS 1 PROPERTIES ("changelog.enable" = "true", "compression" = "zstd")""",
                """
        (c VARCHAR(5)) PARTITION BY LIST (c) (PARTITION a VALUES IN ('"', NULL), PARTITION rest)
        DISTRIBUTED BY RANDOM BUCKETS 1""",
                "(k INT) PARTITION BY RANGE (k) () DISTRIBUTED BY RANDOM BUCKETS 1"
            })
    void showsATableSoThatItCanBeCreatedAgain(String definition) {
        try (SqlClient client = server.client("root", "")) {
            client.execute("USE copy", "CREATE TABLE t " + definition);
            String shown = client.column("SHOW CREATE TABLE t", "Create Table").get(0);
            List<String> before = facts(client);

            client.execute("DROP TABLE t", shown);

            assertThat(client.column("SHOW CREATE TABLE t", "Create Table")).containsExactly(shown);
            assertThat(facts(client)).containsExactlyInAnyOrderElementsOf(before);
            client.execute("DROP TABLE t");
        }
    }

    @Test
    void showsAViewSoThatItReadsTheSameTablesAnywhere() {
        assertThat(server.column("SHOW CREATE VIEW large", "Create View").get(0))
                .endsWith("FROM orders WHERE total > 10");
        try (SqlClient client = server.client("root", "")) {
            client.execute("USE copy");
            client.execute(
                    client.column("SHOW CREATE TABLE shop.large", "Create View").get(0));

            assertThat(client.rows("SELECT * FROM large")).containsExactly("2|60.00");
        }
        assertThat(server.error("SHOW CREATE VIEW orders").getMessage()).contains("Use SHOW CREATE TABLE");
        assertThat(server.error("SHOW CREATE TABLE changes").getMessage()).contains("Use SHOW CREATE STREAM");
    }

    @Test
    void showsADatabaseSoThatItCanBeCreatedAgain() {
        server.execute("CREATE DATABASE archive PROPERTIES ('replication_allocation' = 'tag.location.cold:1')");
        String shown =
                server.column("SHOW CREATE DATABASE archive", "Create Database").get(0);

        server.execute("DROP DATABASE archive", shown, "CREATE TABLE archive.t (k INT)");

        assertThat(server.column("SHOW PARTITIONS FROM archive.t", "ReplicaAllocation"))
                .containsExactly("tag.location.cold: 1");
    }

    private static List<String> facts(SqlClient client) {
        List<String> facts = new ArrayList<>(client.rows("SHOW FULL COLUMNS FROM t"));
        facts.addAll(client.rows("""
                SELECT partition_name, partition_description, resource_group
                FROM information_schema.partitions JOIN information_schema.replicas
                USING (table_schema, table_name, partition_name) WHERE table_schema = 'copy'"""));
        return facts;
    }

    private static List<String> values(ResultSet rows, String column) throws SQLException {
        try (rows) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(column));
            }
            return values;
        }
    }
}
