package io.tagus.fe.server.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The programs that users connect with. Run by {@code mvn test -Pclients}. */
@Tag("clients")
@Timeout(120)
class OutsideClientsTest {
    private static final String PASSWORD = "open sesame";

    private static TestCertificate keys;
    private static TestServer server;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path data, @TempDir Path keyFolder) throws Exception {
        keys = TestCertificate.in(keyFolder);
        server = keys.server(data).start();
        server.execute(
                "CREATE DATABASE d",
                "CREATE TABLE d.t (id INT, name VARCHAR(20), price DECIMAL(6,2)) UNIQUE KEY(id) "
                        + "DISTRIBUTED BY HASH(id) BUCKETS 1 PROPERTIES ('replication_num' = '1')",
                "CREATE USER ana IDENTIFIED BY '" + PASSWORD + "'",
                "GRANT ALL ON d.* TO ana");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    static List<String> programs() {
        return List.of("mariadb", requireNonNull(System.getenv("MYSQL9"), "Set MYSQL9 to MySQL 9's mysql program"));
    }

    @ParameterizedTest
    @MethodSource("programs")
    void aCommandLineClientLoadsAndQueries(String program) throws Exception {
        Path file = Files.writeString(folder.resolve("t.tsv"), "1\tÉvora\t2.5\n2\t\\N\t10\n");
        String script = """
                use d
                TRUNCATE TABLE t;
                LOAD DATA LOCAL INFILE '%s' INTO TABLE t;
                SELECT * FROM t ORDER BY id;
                status
                """.formatted(file);
        // In a script, mysql 9 reads its own commands only with --commands, which mariadb lacks.
        assertThat(cli(program, script, "-uana", "-p" + PASSWORD, "--local-infile", "--loose-commands"))
                .contains("id\tname\tprice\n1\tÉvora\t2.50\n2\tNULL\t10.00\n", "5.7.99", "Uptime:")
                .doesNotContain("ERROR");
    }

    @ParameterizedTest
    @MethodSource("programs")
    void aCommandLineClientNeedsTheRightPassword(String program) throws Exception {
        assertThat(cli(program, "SELECT 6 * 7;", "-uroot")).endsWith("42\n");
        assertThat(cli(program, "SELECT 1;", "-uana", "-pwrong")).contains("ERROR 1045 (28000)");
    }

    @Test
    void mariadbLogsInWithTheNativePlugin() throws Exception {
        assertThat(cli("mariadb", "SELECT 6 * 7;", "-uana", "-p" + PASSWORD, "--default-auth=mysql_native_password"))
                .endsWith("42\n");
    }

    @Test
    void pyMysqlWorksInItsDefaultTransactions() throws Exception {
        String script = """
                import sys, pymysql
                db = pymysql.connect(host="127.0.0.1", port=int(sys.argv[1]), user="ana", password=sys.argv[2], database="d")
                cursor = db.cursor()
                cursor.execute("INSERT INTO t VALUES (%s, %s, %s)", (8, "undone", 1))
                db.rollback()
                cursor.executemany("INSERT INTO t VALUES (%s, %s, %s)", [(9, "it's", 1.5), (10, None, 2)])
                db.commit()
                cursor.execute("SELECT * FROM t WHERE id >= 8 ORDER BY id")
                print(cursor.fetchall(), db.get_autocommit())
                """;
        assertThat(run(List.of("/usr/bin/python3", "-", String.valueOf(server.port()), PASSWORD), script))
                .isEqualTo("((9, \"it's\", Decimal('1.50')), (10, None, Decimal('2.00'))) False\n");
    }

    @ParameterizedTest
    @MethodSource("programs")
    void aCommandLineClientVerifiesTheCertificate(String program) throws Exception {
        String verify = program.equals("mariadb") ? "--ssl-verify-server-cert" : "--ssl-mode=VERIFY_IDENTITY";
        assertThat(cli(
                        program,
                        "status",
                        "-uana",
                        "-p" + PASSWORD,
                        "--loose-commands",
                        verify,
                        "--ssl-ca=" + keys.certificate()))
                .contains("Cipher in use is TLS_");
    }

    @ParameterizedTest
    @MethodSource("programs")
    void aDumpIsRestored(String program) throws Exception {
        server.execute(
                "DROP DATABASE IF EXISTS kept",
                "CREATE DATABASE kept",
                "CREATE TABLE kept.notes (id INT AUTO_INCREMENT PRIMARY KEY, note TEXT, at DATETIME(3), ok BOOLEAN, x DOUBLE)",
                "CREATE TABLE kept.sums (day DATE NOT NULL, n DECIMAL(9,2) SUM) AUTO PARTITION BY RANGE (date_trunc(day, 'year')) ()",
                "CREATE VIEW kept.latest AS SELECT MAX(id) AS id FROM kept.notes",
                "INSERT INTO kept.notes VALUES (7, 'it''s\\n\\\\ é \"', '2031-01-02 03:04:05.678', true, 1e-7), (NULL, NULL, NULL, NULL, NULL)",
                "INSERT INTO kept.sums VALUES ('2031-01-01', 1.5), ('2031-01-01', 2), ('2032-01-01', -1)");
        Supplier<List<List<String>>> contents = () -> Stream.of("notes", "sums", "latest")
                .map(table -> server.rows("SELECT * FROM kept." + table + " ORDER BY 1"))
                .toList();
        List<List<String>> before = contents.get();
        for (String consistency : List.of("--lock-tables", "--single-transaction")) {
            Path dump = folder.resolve("dump.sql");
            List<String> options = new ArrayList<>(
                    List.of("-uroot", consistency, "--no-tablespaces", "--result-file=" + dump, "--databases", "kept"));
            if (!program.equals("mariadb")) {
                options.add("--skip-masking-policies");
            }
            assertThat(cli(
                            program.equals("mariadb") ? "mariadb-dump" : program + "dump",
                            "",
                            options.toArray(String[]::new)))
                    .isEmpty();
            server.execute("DROP DATABASE kept");
            assertThat(cli(program, Files.readString(dump), "-uroot")).isEmpty();
            assertThat(contents.get()).isEqualTo(before);
        }
    }

    @Test
    void sqlAlchemyCreatesAndReflectsATable() throws Exception {
        String script = """
                import sys, warnings
                from sqlalchemy import *
                warnings.filterwarnings("ignore", "Unknown schema content")
                engine = create_engine("mysql+pymysql://root@127.0.0.1:%s/d" % sys.argv[1])
                made = Table("made", MetaData(), Column("id", Integer, primary_key=True), Column("name", String(20), nullable=False))
                made.create(engine)
                with engine.begin() as db:
                    print(db.execute(made.insert().values(name="ana")).inserted_primary_key[0])
                found = Table("made", MetaData(), autoload_with=engine)
                print([(c.name, str(c.type), c.nullable, c.primary_key) for c in found.columns])
                with engine.connect() as db:
                    print(db.execute(select(found)).all(), inspect(engine).has_table("missing"))
                """;
        assertThat(run(List.of("/usr/bin/python3", "-", String.valueOf(server.port())), script))
                .isEqualTo("""
                1
                [('id', 'INTEGER', False, True), ('name', 'VARCHAR(20)', False, False)]
                [(1, 'ana')] False
                """);
    }

    private String cli(String program, String script, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                program, "--no-defaults", "-h127.0.0.1", "-P" + server.port(), "--default-character-set=utf8mb4"));
        command.addAll(List.of(options));
        return run(command, script);
    }

    private String run(List<String> command, String input) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .redirectInput(Files.writeString(folder.resolve("input"), input).toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return process.waitFor() == 0 ? output : output + "Exit status " + process.exitValue();
    }
}
