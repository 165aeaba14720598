package io.tagus.fe.server.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.tagus.fe.server.SqlCalls;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What applications ask of each JDBC driver. */
class DriversTest {
    private static TestServer server;
    private static URLClassLoader older;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        older = new URLClassLoader(
                new URL[] {
                    Path.of("target/drivers/mysql-connector-j-8.4.0.jar")
                            .toUri()
                            .toURL()
                },
                ClassLoader.getPlatformClassLoader());
        server = TestServer.builder(folder).start();
        server.execute(
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE birds (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20) NOT NULL COMMENT 'common', kg DECIMAL(6,2), seen DATETIME(3))",
                "CREATE VIEW names AS SELECT name FROM birds");
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
        older.close();
    }

    static List<String> drivers() {
        return List.of(
                "mysql:",
                "mysql:useInformationSchema=true",
                "8.4:",
                "8.4:useInformationSchema=true&useServerPrepStmts=true",
                "mariadb:",
                "mariadb:useServerPrepStmts=true");
    }

    @ParameterizedTest
    @MethodSource("drivers")
    void metadataDescribesTables(String driver) throws Exception {
        try (Connection connection = connect(driver)) {
            DatabaseMetaData meta = connection.getMetaData();
            assertThat(cells(meta.getCatalogs(), "TABLE_CAT")).contains("d");
            assertThat(cells(meta.getTables("d", null, "%", null), "TABLE_NAME", "TABLE_TYPE"))
                    .containsExactly("birds TABLE", "names VIEW");
            assertThat(cells(
                            meta.getColumns("d", null, "birds", "%"),
                            "COLUMN_NAME",
                            "DATA_TYPE",
                            "IS_NULLABLE",
                            "IS_AUTOINCREMENT"))
                    .containsExactly(
                            "id " + Types.INTEGER + " NO YES",
                            "name " + Types.VARCHAR + " NO NO",
                            "kg " + Types.DECIMAL + " YES NO",
                            "seen " + Types.TIMESTAMP + " YES NO");
            assertThat(cells(meta.getColumns("d", null, "birds", "name"), "COLUMN_SIZE", "REMARKS"))
                    .containsExactly("20 common");
            assertThat(cells(meta.getPrimaryKeys("d", null, "birds"), "COLUMN_NAME"))
                    .containsExactly("id");
            assertThat(cells(meta.getIndexInfo("d", null, "birds", true, true), "INDEX_NAME"))
                    .containsExactly("PRIMARY");
            assertThat(cells(meta.getImportedKeys("d", null, "birds"), "FK_NAME"))
                    .isEmpty();
            assertThat(cells(meta.getExportedKeys("d", null, "birds"), "FK_NAME"))
                    .isEmpty();
            assertThat(cells(meta.getProcedures("d", null, "%"), "PROCEDURE_NAME"))
                    .isEmpty();
            assertThat(cells(meta.getFunctions("d", null, "%"), "FUNCTION_NAME"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("drivers")
    void aTransactionGoesBackToASavepoint(String driver) throws Exception {
        server.execute("TRUNCATE TABLE birds");
        try (Connection connection = connect(driver);
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO birds (name, kg, seen) VALUES (?, ?, ?)")) {
            connection.setAutoCommit(false);
            insert.setBigDecimal(2, new BigDecimal("1.25"));
            insert.setObject(3, LocalDateTime.parse("2031-05-01T10:00:00.250"));
            for (String name : List.of("l'été", "wren")) {
                insert.setString(1, name);
                insert.addBatch();
            }
            insert.executeBatch();
            Savepoint both = connection.setSavepoint();
            SqlCalls client = () -> connection;
            client.execute("DELETE FROM birds WHERE name = 'wren'", "UPDATE birds SET kg = 0");
            connection.rollback(both);
            assertThat(client.update("UPDATE birds SET kg = kg * 2")).isEqualTo(2);
            connection.commit();
            assertThat(client.error("ROLLBACK TO gone").getErrorCode()).isEqualTo(1305);
        }
        assertThat(server.rows("SELECT name, kg, CAST(seen AS STRING) FROM birds ORDER BY id"))
                .containsExactly("l'été|2.50|2031-05-01 10:00:00.250", "wren|2.50|2031-05-01 10:00:00.250");
    }

    @Test
    void aPoolResetsTheConnectionsThatComeBack() throws SQLException {
        server.execute("TRUNCATE TABLE birds");
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl("jdbc:mysql://127.0.0.1:" + server.port() + "/d");
        config.setUsername("root");
        config.setMaximumPoolSize(1);
        try (HikariDataSource pool = new HikariDataSource(config)) {
            try (Connection careless = pool.getConnection()) {
                careless.setAutoCommit(false);
                ((SqlCalls) () -> careless).execute("INSERT INTO birds (name) VALUES ('lost')");
            }
            try (Connection reader = pool.getConnection()) {
                reader.setReadOnly(true);
            }
            try (Connection writer = pool.getConnection()) {
                ((SqlCalls) () -> writer).execute("INSERT INTO birds (name) VALUES ('kept')");
            }
        }
        assertThat(server.rows("SELECT * FROM names")).containsExactly("kept");
    }

    private static Connection connect(String driver) throws Exception {
        String[] parts = driver.split(":", -1);
        String url = "://127.0.0.1:%s/d?user=root&%s".formatted(server.port(), parts[1]);
        if (!parts[0].equals("8.4")) {
            return DriverManager.getConnection("jdbc:" + parts[0] + url);
        }
        Driver loaded = (Driver) older.loadClass("com.mysql.cj.jdbc.NonRegisteringDriver")
                .getConstructor()
                .newInstance();
        return loaded.connect("jdbc:mysql" + url, new Properties());
    }

    private static List<String> cells(ResultSet rows, String... labels) throws SQLException {
        try (rows) {
            List<String> lines = new ArrayList<>();
            while (rows.next()) {
                List<String> cells = new ArrayList<>();
                for (String label : labels) {
                    cells.add(rows.getString(label));
                }
                lines.add(String.join(" ", cells));
            }
            return lines;
        }
    }
}
