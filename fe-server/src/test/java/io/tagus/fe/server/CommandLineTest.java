package io.tagus.fe.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    private static final Path HOME = Path.of("..").toAbsolutePath().normalize();

    @TempDir
    Path folder;

    @Test
    void theVersionIsTheBuilds() {
        StringWriter out = new StringWriter();

        assertThat(Main.commandLine().setOut(new PrintWriter(out)).execute("--version"))
                .isZero();
        assertThat(out.toString().strip()).matches("Tagus \\d+\\.\\d+\\.\\d+\\S*");
    }

    @Test
    void helpListsTheOptions() {
        StringWriter out = new StringWriter();
        assertThat(Main.commandLine().setOut(new PrintWriter(out)).execute("start", "--help"))
                .isZero();
        assertThat(out.toString()).contains("--data-dir", "--backends", "--search-nodes", "--set", "TAGUS_JAVA_OPTS");
    }

    @ParameterizedTest
    @CsvSource({"frontend, --http-port, --backends", "backend, --roles, --http-port"})
    void eachCommandHasItsOwnOptions(String command, String own, String foreign) {
        StringWriter out = new StringWriter();

        assertThat(Main.commandLine().setOut(new PrintWriter(out)).execute(command, "--help"))
                .isZero();

        assertThat(out.toString())
                .contains("--data-dir", "--port", "--bind", "--set", "cluster_token", own)
                .doesNotContain(foreign);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            frontend | --bind=127.0.0.1        | 1 | cluster_token is missing
            backend  | --bind=127.0.0.1        | 1 | cluster_token is missing
            backend  | --roles=mix             | 2 | data, search or data,search
            backend  | --cluster_token=hunter2 | 2 | Unknown option
            frontend | --backends=default=1    | 2 | Unknown option
            start    | --storage_s3_secret_key=hunter2 | 2 | Unknown option
            start    | --set=query_log_sise=1  | 1 | Did you mean 'query_log_size'?
            """)
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aSeparateProcessThatCannotStartSaysWhyInOneLine(String command, String argument, int status, String fragment)
            throws Exception {
        Process process = launch(command, argument);
        try {
            assertThat(process.inputReader(UTF_8).lines())
                    .singleElement()
                    .asString()
                    .contains(fragment)
                    .doesNotContain("hunter2");
            assertThat(process.waitFor()).isEqualTo(status);
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    @Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aBackendTakesItsTokenFromItsConfFileAndNeverPrintsIt() throws Exception {
        Files.createDirectory(folder.resolve("conf"));
        Files.writeString(folder.resolve("conf/be.conf"), "cluster_token = hunter2\n");
        Files.writeString(folder.resolve("conf/fe.conf"), "query_log_size = 11\n");
        Process backend = launch("backend", "--roles=data,search");
        try {
            BufferedReader out = backend.inputReader(UTF_8);
            assertThat(String.join("\n", out.lines().limit(4).toList()))
                    .contains("ADD BACKEND '127.0.0.1:")
                    .doesNotContain("hunter2");

            backend.toHandle().destroy();
            assertThat(out.lines()).containsExactly("Tagus has stopped.");
            assertThat(backend.waitFor()).isZero();
            assertThat(folder.resolve("data/backend-0/log/tagus.log"))
                    .content()
                    .contains("Listening on")
                    .doesNotContain("hunter2");
        } finally {
            backend.destroyForcibly();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --backends=default         | is not GROUP=COUNT
            --backends=a=1,a=2         | given twice
            --backends=../up=1         | Invalid tag value
            --search-nodes=default=999 | At most 64
            --http-port=70000          | from 0 to 65535
            --set=novalue              | KEY=VALUE
            --colour                   | Unknown option
            """)
    void aBadArgumentGetsOneLine(String argument, String fragment) {
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setErr(new PrintWriter(err))
                .execute("start", "--port=0", "--data-dir=" + folder, argument);
        assertThat(err.toString()).contains(fragment).hasLineCount(1);
        assertThat(status).isEqualTo(2);
    }

    @Test
    @Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void servesUntilSigtermAndKeepsASecondServerOut() throws Exception {
        Files.createDirectory(folder.resolve("conf"));
        Files.writeString(folder.resolve("conf/fe.conf"), "query_log_size = 11 \nqe_max_connection = 22\n");
        Process server = launch();
        try {
            BufferedReader out = server.inputReader(UTF_8);
            String hint = out.lines()
                    .filter(line -> line.contains("mysql -h127.0.0.1"))
                    .findFirst()
                    .orElseThrow();
            String url = "jdbc:mysql://127.0.0.1:" + hint.replaceAll(".*-P(\\d+).*", "$1");
            try (SqlClient root = new SqlClient(DriverManager.getConnection(url, "root", ""))) {
                assertThat(root.column("SHOW FRONTEND CONFIG LIKE 'query_log_size'", "Value"))
                        .containsExactly("11");
                assertThat(root.column("SHOW FRONTEND CONFIG LIKE 'qe_max_connection'", "Value"))
                        .containsExactly("33");

                Process second = launch();
                assertThat(second.inputReader(UTF_8).lines())
                        .singleElement()
                        .asString()
                        .contains("is in use");
                assertThat(second.waitFor()).isEqualTo(1);

                server.toHandle().destroy();
                assertThat(out.lines()).containsExactly("Tagus has stopped.");
                assertThat(server.waitFor()).isZero();
            }
            assertThat(folder.resolve("data/log/tagus.log")).content().contains("Listening on", "Stopped");
            assertThat(Files.getPosixFilePermissions(folder.resolve("data/log/audit.log")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        } finally {
            server.destroyForcibly();
        }
    }

    @Test
    void theShippedConfigurationShowsRealSettingsAtTheirDefaults() throws IOException {
        String shipped =
                Files.readString(HOME.resolve("conf/fe.conf")) + Files.readString(HOME.resolve("conf/be.conf"));
        assertThat(ConfigFiles.read(HOME.resolve("conf"), "fe.conf", "be.conf")).isEmpty();
        try (TestServer server = TestServer.builder(folder).start()) {
            assertThat(shipped.lines().filter(line -> line.matches("# \\w+ =.*")))
                    .isNotEmpty()
                    .isSubsetOf(server.core().settings().all().stream()
                            .map(setting -> ("# " + setting.name() + " = " + setting.defaultValue()).strip())
                            .toList());
        }
    }

    private Process launch() throws IOException {
        return launch("start", "--set=qe_max_connection=33");
    }

    private Process launch(String command, String argument) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-Dtagus.home=" + folder,
                        "-Dlog4j2.configurationFile=" + HOME.resolve("conf/log4j2.xml"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        command,
                        "--port=0",
                        argument)
                .redirectErrorStream(true)
                .start();
    }
}
