package io.tagus.fe.server.rights;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.planner.function.FunctionTable;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Not even root's SQL reaches the server's files, or a function of DuckDB that Tagus does not define. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConfinementTest {
    private TestServer server;
    private Path file;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        server = TestServer.builder(folder).manualJobs().start();
        server.execute(
                "CREATE DATABASE d", "USE d", "CREATE TABLE t (k INT, v STRING)", "INSERT INTO t VALUES (1, 'a')");
        // The backend's DuckDB may read this folder.
        file = Files.writeString(folder.resolve("backends/data-default-1/scratch/planted.csv"), "7,planted\n");
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM read_csv('%s')",
                "SELECT * FROM read_text('%s')",
                "SELECT * FROM '%s'",
                "SELECT * FROM `%s`",
                "SELECT * FROM local('file_path' = '%s', 'format' = 'csv')",
                "SELECT LOAD_FILE('%s')",
                "SELECT * FROM t INTO OUTFILE '%s'",
                "LOAD DATA INFILE '%s' INTO TABLE t",
                "COPY t TO '%s'",
                "ATTACH '%s'",
                "CREATE REPOSITORY r WITH LOCAL ON LOCATION '%s'",
                "RESTORE CATALOG '%s'"
            })
    void aPathIsRefused(String statement) {
        assertThat(server.error(statement.formatted(file)).getMessage()).doesNotContain("7,planted", "Internal error");
        assertThat(file).hasContent("7,planted");
    }

    @Test
    void textThatLooksLikeSqlStaysText() {
        String text = "' || (FROM read_text('" + file + "')) || '\" --";
        String literal = "'" + text.replace("'", "''") + "'";

        assertThat(server.value("SELECT CONCAT(v, %s) AS `a\"'` FROM t".formatted(literal)))
                .isEqualTo("a" + text);
        assertThat(server.error("SELECT named_struct(%s, k) FROM t".formatted(literal))
                        .getMessage())
                .contains("Incorrect field name");
    }

    @Test
    void duckDbsOwnFunctionsAreUnknown() throws SQLException {
        Set<String> ours = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        ours.addAll(new FunctionTable().names());
        List<String> others;
        try (SqlClient duckDb = new SqlClient(DriverManager.getConnection("jdbc:duckdb:"))) {
            others =
                    duckDb
                            .rows(
                                    "SELECT DISTINCT function_name FROM duckdb_functions() WHERE function_name ~ '[a-z]\\w+'")
                            .stream()
                            .filter(name -> !ours.contains(name))
                            .toList();
        }

        assertThat(others).contains("read_csv", "current_setting", "duckdb_settings", "glob", "error");
        assertThat(others).allSatisfy(name -> {
            assertThat(server.error("SELECT `%s`('a') FROM t".formatted(name)).getErrorCode())
                    .as(name)
                    .isIn(1305, 1235, 1064);
            assertThat(server.error("SELECT * FROM `%s`()".formatted(name)).getErrorCode())
                    .as(name)
                    .isIn(1305, 1235);
        });
    }
}
