package io.tagus.fe.server.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeldMomentTest {
    @ParameterizedTest
    @CsvSource({"LOCK TABLES t READ, UNLOCK TABLES", "START TRANSACTION WITH CONSISTENT SNAPSHOT, COMMIT"})
    void aSessionReadsOneMomentWhileOthersWrite(String hold, String release, @TempDir Path folder) {
        try (TestServer server = TestServer.builder(folder).manualJobs().start()) {
            server.execute(
                    "CREATE DATABASE d",
                    "USE d",
                    "CREATE TABLE t (n INT)",
                    "INSERT INTO t VALUES (1)",
                    "CREATE USER dump",
                    "GRANT ALL ON d.* TO dump");
            try (SqlClient dump = server.client("dump", "")) {
                dump.execute("USE d", hold);
                server.execute("INSERT OVERWRITE TABLE t VALUES (2)");
                server.core().jobs().runNow("collection");
                assertThat(dump.value("SELECT n FROM t")).isEqualTo("1");
                assertThat(dump.error("INSERT INTO t VALUES (3)").getMessage()).contains("Run " + release + " first");
                dump.execute(release);
                assertThat(dump.value("SELECT n FROM t")).isEqualTo("2");

                assertThat(dump.error("LOCK TABLES t WRITE").getMessage()).contains("not supported");
                dump.execute(hold);
                server.execute("REVOKE ALL ON d.* FROM dump");
                assertThat(dump.error("SELECT n FROM t").getMessage()).contains("denied");
            }
        }
    }
}
