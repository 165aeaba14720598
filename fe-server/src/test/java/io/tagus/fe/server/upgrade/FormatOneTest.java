package io.tagus.fe.server.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A data folder in the first stored format opens whole. {@code format-1.sql} says what is in it. */
class FormatOneTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(FormatOneTest.class.getResourceAsStream("format-1.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = folder.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        server = TestServer.builder(folder)
                .backends("default=1,cold=1")
                .manualJobs()
                .start();
        server.execute("USE shop");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void everyTypeReadsBackAndIsStillInItsBucket() {
        assertThat(server.rows("SELECT * FROM kinds PARTITION (iberia) WHERE b = true AND l = -4 AND m = -5.125"
                        + " AND d = '2030-01-02' AND dt = '2030-01-02 03:04:05.678' AND v = 'maçã'"))
                .containsExactly("1|-1|2|3|-4|-5.125|2030-01-02|2030-01-02 03:04:05.678|pt|maçã|0.5|1.0E100|none");
        assertThat(server.rows("SELECT c, i, str FROM kinds PARTITION (rest)")).containsExactly("fr|NULL|NULL");
        assertThat(server.error("INSERT INTO kinds WITH LABEL first_rows (i) VALUES (1)")
                        .getMessage())
                .contains("has already been used");
    }

    @Test
    void aUserKeepsItsPasswordRoleAndGroup() {
        try (SqlClient clerk = server.client("clerk", "test-only")) {
            assertThat(clerk.rows("SELECT id FROM shop.low_stock ORDER BY id")).containsExactly("1", "12");
            assertThat(clerk.rows("SELECT RESOURCE_GROUPS FROM information_schema.query_log"
                            + " WHERE SQL_TEXT LIKE 'SELECT id FROM shop.low_stock%'"))
                    .containsExactly("cold");
        }
    }

    @Test
    void foldedAndFreshChangesAreStillPending() {
        assertThat(server.rows("SELECT id, n, __DORIS_STREAM_CHANGE_TYPE_COL__ FROM moves ORDER BY id, n"))
                .containsExactly("1|10|UPDATE_BEFORE", "1|15|UPDATE_AFTER", "2|20|DELETE", "12|5|APPEND");
        assertThat(server.rows("SELECT * FROM shelves ORDER BY shelf")).containsExactly("a|2|30", "b|1|30");

        server.execute("REFRESH MATERIALIZED VIEW shelves INCREMENTAL SYNC");

        assertThat(server.rows("SELECT * FROM shelves ORDER BY shelf")).containsExactly("a|1|15", "b|2|35");
        assertThat(server.rows("SELECT IvmRefreshMethod FROM tasks('type' = 'mv') ORDER BY TaskId"))
                .containsExactly("COMPLETE", "INCREMENTAL");
    }

    @Test
    void aKeepAliveTsoIsKept() {
        CatalogState state = server.core().sequencer().current();
        assertThat(state.ownedBy(state.relation("shop", "kept").id(), StreamOffset.class))
                .singleElement()
                .satisfies(offset -> assertThat(offset.keepAliveTso()).isGreaterThan(offset.tso()));
    }
}
