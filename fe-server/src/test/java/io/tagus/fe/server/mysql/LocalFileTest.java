package io.tagus.fe.server.mysql;

import static io.tagus.fe.server.mysql.RawClient.describe;
import static io.tagus.fe.server.mysql.RawClient.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The exchange of LOAD DATA LOCAL, which must leave both sides in step however it ends. */
class LocalFileTest {
    private static final String LOAD = "LOAD DATA LOCAL INFILE 'rows.tsv' INTO TABLE d.t";

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder).start();
        server.execute(
                "CREATE DATABASE d",
                "CREATE TABLE d.t (id INT, note STRING) DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1 "
                        + "PROPERTIES ('replication_num' = '1')");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void empty() {
        server.execute("TRUNCATE TABLE d.t");
    }

    @Test
    void relaysAFileLargerThanItsBuffers(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("big.tsv"), ("7\t" + "n".repeat(200) + "\n").repeat(50_000));
        assertThat(server.update(LOAD.replace("rows.tsv", file.toString()))).isEqualTo(50_000);
    }

    @Test
    void joinsPacketsThatCutALineAndGoesOnToTheNextStatement() throws IOException {
        try (RawClient client = RawClient.root(server.port())) {
            assertThat(describe(client.query(LOAD + "; INSERT INTO d.t VALUES (3, 'after')")))
                    .endsWith("rows.tsv");
            client.send(text("1\tone\n2\tt"));
            client.send(text("wo\n"));
            client.send(text(""));
            assertThat(describe(client.read())).isEqualTo("OK");
            assertThat(describe(client.read())).isEqualTo("OK");
        }
        assertThat(server.rows("SELECT * FROM d.t ORDER BY id")).containsExactly("1|one", "2|two", "3|after");
    }

    @Test
    void asksForNoFileWhenTheStatementCannotRun() throws IOException {
        try (RawClient client = RawClient.root(server.port())) {
            assertThat(describe(client.query(LOAD + "_missing"))).startsWith("1146");
            assertThat(client.ping()).isEqualTo("OK");
        }
    }

    @Test
    void staysInStepWhenARowIsBad() throws IOException {
        try (RawClient client = RawClient.root(server.port())) {
            client.query(LOAD);
            client.send(text("1\tone\nseven\ttwo\n"));
            client.send(text(""));
            assertThat(describe(client.read())).matches("(?s)1\\d{3} #.*");
            assertThat(client.ping()).isEqualTo("OK");
        }
        assertThat(server.rows("SELECT * FROM d.t")).isEmpty();
    }

    @Test
    void discardsTheRestOfTheFileAfterAKill() throws IOException {
        try (RawClient client = RawClient.root(server.port())) {
            client.query(LOAD);
            client.send(text("1\tone\n"));
            server.execute("KILL QUERY " + client.connectionId());
            await().until(() -> server.core()
                    .sessions()
                    .find(client.connectionId())
                    .orElseThrow()
                    .running()
                    .isEmpty());

            // Enough packets for their numbers to wrap through 0, which would start a command.
            for (int i = 0; i < 300; i++) {
                client.send(text("\3DROP TABLE d.t"));
            }
            client.send(text(""));
            assertThat(describe(client.read())).startsWith("1317");
            assertThat(client.ping()).isEqualTo("OK");
        }
        assertThat(server.rows("SELECT * FROM d.t")).isEmpty();
    }

    @Test
    void loadsNothingOfAFileThatIsCutShort() throws IOException {
        long id;
        try (RawClient client = RawClient.root(server.port())) {
            id = client.connectionId();
            client.query(LOAD);
            client.send(text("1\tone\n"));
        }
        await().until(() -> server.core().sessions().find(id).isEmpty());
        assertThat(server.rows("SELECT * FROM d.t")).isEmpty();
    }

    @Test
    void tellsAClientThatSendsNoFilesHowToAllowIt() throws SQLException {
        try (SqlClient client = new SqlClient(server.connect("root", "", ""))) {
            assertThat(client.error(LOAD).getMessage()).contains("allowLoadLocalInfile");
        }
    }
}
