package io.tagus.fe.server.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code @incr}, {@code changelog()} and time travel, and what operations on a table do to its streams. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TableHistoryTest {
    private static final String RECORDS =
            "SELECT __DORIS_CHANGELOG_OP__, c.* FROM changelog(%s) c ORDER BY __DORIS_CHANGELOG_TSO__, __DORIS_CHANGELOG_LSN__, k";

    private Path folder;
    private ViewServer server;
    private TestServer sql;
    private String database;

    @BeforeAll
    void start(@TempDir Path temporary) {
        folder = temporary;
        server = new ViewServer(folder, "default=1,other=1");
        sql = server.sql();
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @BeforeEach
    void createTable() {
        database = server.freshDatabase();
        server.createPartitionedTable();
        sql.execute("INSERT INTO t VALUES (1, 'a', 1), (11, NULL, 11)");
    }

    @Test
    void changelogPairsEachWriteWithItsOldValuesAndIgnoresTheTtl() {
        sql.execute("UPDATE t SET g = NULL, v = 2 WHERE k = 1", "DELETE FROM t WHERE k = 11");
        server.compact();
        server.pass(ViewServer.TTL_SECONDS + 1);
        assertThat(sql.rows(RECORDS.formatted("'table' = 't'")))
                .containsExactly(
                        "0|1|a|1|NULL|NULL", "0|11|NULL|11|NULL|NULL", "1|1|NULL|2|a|1", "2|11|NULL|11|NULL|11");
        String tablet =
                sql.column("SHOW TABLETS FROM t PARTITION (high)", "TabletId").get(0);
        assertThat(sql.rows(RECORDS.formatted("'table' = 't', 'tablet' = '" + tablet + "'")))
                .hasSize(2)
                .isEqualTo(
                        sql.rows(RECORDS.formatted("'db' = '" + database + "', 'table' = 't', 'partition' = 'high'")));
    }

    @Test
    void withoutBeforeImagesNoOldValueShows() {
        sql.execute(
                "CREATE TABLE thin (k INT, v BOOLEAN NOT NULL) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES ("
                        + ViewServer.CHANGELOG + ")",
                "INSERT INTO thin VALUES (1, true)",
                "DELETE FROM thin WHERE k = 1");
        assertThat(sql.rows(RECORDS.formatted("'table' = 'thin'"))).containsExactly("0|1|1", "2|1|NULL");
        assertThat(sql.rows("SELECT * FROM thin@incr('incrementType' = 'append_only')"))
                .containsExactly("1|1");
        assertThat(error("SELECT * FROM thin@incr()"))
                .contains("MIN_DELTA INCR query requires base table to enable changelog.need_historical_value=true");
        assertThat(error("SELECT * FROM thin FOR VERSION AS OF 1")).contains("need_historical_value");
    }

    @Test
    void theChangesOfAnIncrementalViewHaveItsVisibleColumns() {
        sql.execute(
                "CREATE MATERIALIZED VIEW totals BUILD DEFERRED REFRESH INCREMENTAL DISTRIBUTED BY RANDOM BUCKETS 1 PROPERTIES ("
                        + ViewServer.CHANGELOG + ") AS SELECT SUM(v) AS total, g FROM t GROUP BY g",
                "REFRESH MATERIALIZED VIEW totals COMPLETE SYNC",
                "UPDATE t SET v = 2 WHERE k = 1",
                "REFRESH MATERIALIZED VIEW totals INCREMENTAL SYNC");

        assertThat(sql.rows("SELECT * FROM changelog('table' = 'totals') WHERE __DORIS_CHANGELOG_OP__ = 1"))
                .containsExactly("2|a|1|a");
        assertThat(sql.rows("SELECT * FROM totals@incr()")).containsExactlyInAnyOrder("2|a", "11|NULL");
    }

    @Test
    void timesAreInTheSessionsZoneAndAnEndIsLeftOut() {
        server.pass(10);
        sql.execute("INSERT INTO t VALUES (2, 'b', 2)");
        try (SqlClient east = sql.client("root", "")) {
            east.execute("USE " + database, "SET time_zone = '+08:00'");
            String now = east.value("SELECT NOW()");
            assertThat(east.rows("SELECT k FROM t@incr('startTimestamp' = '" + now + "')"))
                    .containsExactly("2");
            assertThat(east.rows("SELECT k FROM t@incr('endTimestamp' = '" + now + "') PARTITION (low) x"))
                    .containsExactly("1");
            assertThat(east.value("SELECT COUNT(*) FROM t FOR TIME AS OF '" + now + "'"))
                    .isEqualTo("3");
            assertThat(east.value("SELECT COUNT(*) FROM t FOR TIME AS OF '9999-12-31 23:59:59.5'"))
                    .isEqualTo("3");
        }
    }

    @Test
    void anExpiredStartFailsNetChangesAndIsSkippedAloudByTheOthers() {
        String start = "'startTimestamp' = '" + sql.value("SELECT NOW()") + "'";
        server.pass(ViewServer.TTL_SECONDS + 1);
        sql.execute("INSERT INTO t VALUES (2, 'b', 2)");
        assertThat(sql.rows("SELECT k FROM t@incr()")).containsExactly("2");
        assertThat(error("SELECT k FROM t@incr(" + start + ")")).contains("Changelog offset has expired");
        assertThat(sql.rows("SELECT k FROM t@incr('incrementType' = 'DETAIL', " + start + ")"))
                .containsExactly("2");
        assertThat(sql.column("SHOW WARNINGS", "Message"))
                .hasSize(2)
                .allMatch(text -> text.contains("skipped changes"));
    }

    @Test
    void expiredChangesOfAnIdleTableLeaveTheDisk() throws IOException {
        sql.execute("UPDATE t SET v = 2 WHERE k = 1", "INSERT INTO t VALUES (12, 'b', 12)");
        server.compact();
        // Too few files to be worth a compaction, were it not for the TTL.
        sql.execute(
                "ADMIN SET FRONTEND CONFIG ('compaction_min_files' = '8')",
                "DELETE FROM t WHERE k = 11",
                "ALTER TABLE t SET ('disable_auto_compaction' = 'true')");
        try {
            List<String> history = contents()
                    .flatMap(contents -> contents.files().stream())
                    .map(Contents.File::id)
                    .toList();
            assertThat(contents().flatMap(contents -> contents.changes().stream()))
                    .hasSize(2);
            server.pass(ViewServer.TTL_SECONDS + 1);
            server.compact();
            assertThat(filesOnDisk()).containsAll(history);

            sql.execute("ALTER TABLE t SET ('disable_auto_compaction' = 'false')");
            server.compact();
            List<Contents.File> left =
                    contents().flatMap(contents -> contents.files().stream()).toList();
            assertThat(left).extracting(Contents.File::rows).containsExactly(1L, 1L);
            assertThat(filesOnDisk())
                    .filteredOn(history::contains)
                    .isSubsetOf(left.stream().map(Contents.File::id).toList());
            assertThat(sql.rows(RECORDS.formatted("'table' = 't'"))).isEmpty();
            assertThat(sql.rows("SELECT k, v FROM t ORDER BY k")).containsExactly("1|2", "12|12");
        } finally {
            sql.execute("ADMIN SET FRONTEND CONFIG ('compaction_min_files' = '2')");
        }
    }

    @Test
    void aStreamIsBoundByIdAndReadsAReplacedPartitionFromItsStart() {
        sql.execute(
                "CREATE STREAM s ON TABLE t",
                "INSERT INTO t VALUES (2, 'lost', 2), (12, 'kept', 12)",
                "ALTER TABLE t ADD TEMPORARY PARTITION next VALUES LESS THAN ('10')",
                "INSERT INTO t TEMPORARY PARTITION (next) VALUES (3, 'new', 3)");
        assertThat(sql.rows("SELECT g FROM s ORDER BY k")).containsExactly("lost", "kept");
        sql.execute(
                "ALTER TABLE t REPLACE PARTITION (low) WITH TEMPORARY PARTITION (next)",
                "ALTER TABLE t RENAME PARTITION high top",
                "CREATE TABLE u LIKE t",
                "ALTER TABLE t REPLACE WITH TABLE u",
                "INSERT INTO t VALUES (4, 'other', 4)");
        assertThat(sql.rows("SELECT g FROM s ORDER BY k")).containsExactly("new", "kept");
        assertThat(sql.rows("SELECT k FROM s@snapshot()")).containsExactly("11");
        assertThat(sql.column("DESC s", "Field")).containsExactly("k", "g", "v");
        assertThat(
                        sql.rows(
                                "SELECT UNIT FROM information_schema.table_stream_consumption WHERE DB_NAME = DATABASE() ORDER BY 1"))
                .containsExactly("low", "top");
    }

    @Test
    void aSnapshotScansTheLiveRowsOnceWhateverItsOffsets() {
        sql.execute("INSERT INTO t VALUES (12, 'b', 12)", "CREATE STREAM s ON TABLE t", "UPDATE t SET v = 0");
        assertThat(sql.rows("EXPLAIN SELECT * FROM s@snapshot()"))
                .filteredOn(line -> line.contains("SCAN " + database))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t@incr()",
                "t FOR VERSION AS OF 9223372036854775807",
                "changelog('table' = 't')",
                "s",
                "s@snapshot()",
                "s@reset()"
            })
    void everyReadNeedsTheRightAndAReplicaInTheUsersGroups(String source) {
        String user = "reader_" + database;
        sql.execute(
                "CREATE STREAM s ON TABLE t",
                "INSERT INTO t VALUES (2, 'b', 2)",
                "CREATE USER " + user,
                "GRANT LOAD_PRIV ON " + database + ".t TO " + user);
        try (SqlClient reader = sql.client(user, "")) {
            String query = "SELECT k FROM " + source;
            reader.execute("USE " + database);
            assertThat(reader.error(query).getMessage()).contains("denied");
            assertThat(reader.error("UPDATE t SET v = x.v FROM " + source + " x WHERE x.k = t.k")
                            .getMessage())
                    .contains("denied");
            sql.execute("GRANT SELECT_PRIV ON " + database + ".* TO " + user);
            assertThat(reader.rows(query)).isNotEmpty();
            sql.execute("SET PROPERTY FOR '" + user + "' 'resource_tags.location' = 'other'");
            assertThat(reader.error(query).getMessage()).contains("other");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ALTER TABLE t MODIFY COLUMN v BIGINT          | Not allowed to perform current operation on Table With changelog
            ALTER TABLE t RENAME COLUMN v w               | Not allowed to perform current operation on Table With changelog
            ALTER TABLE t ORDER BY (k, v, g)              | Not allowed to perform current operation on Table With changelog
            CREATE MATERIALIZED VIEW m AS SELECT * FROM t@incr() | A materialized view over @incr
            BUILD INDEX i ON t                            | Not allowed to perform current operation on Table With changelog
            SELECT * FROM t@incr('since' = '1')           | Unsupported parameter in incr query
            SELECT * FROM t@incr('incrementType' = 'all') | Unsupported incrementType
            SELECT * FROM t FOR TIME AS OF '2031-02-30 00:00:00' | Invalid time
            SELECT * FROM t@incr() FOR VERSION AS OF 1    | either @incr() or
            SELECT * FROM changelog('db' = 'd')           | needs "table"
            SELECT * FROM changelog('table' = 't', 'tablet' = '1') | SHOW TABLETS
            SELECT * FROM changelog('table' = 'plain')    | changelog is not enabled for table=plain
            SELECT * FROM plain@incr()                    | INCR query requires changelog enabled on base table.
            SELECT * FROM plain FOR VERSION AS OF 1       | requires changelog
            CREATE TEMPORARY TABLE x (k INT) PROPERTIES ('changelog.enable' = 'true') | Cannot create temporary table with changelog enable
            CREATE TABLE x (k INT, v INT) UNIQUE KEY(k) CLUSTER BY (v) PROPERTIES ('changelog.enable' = 'true') | tables with cluster keys do not support changelog
            CREATE TABLE x (k BIGINT AUTO_INCREMENT) PROPERTIES ('changelog.enable' = 'true') | AUTO_INCREMENT column does not support changelog
            CREATE TABLE x (v INT, k INT PRIMARY KEY) PROPERTIES ('changelog.enable' = 'true') | Put the columns of the PRIMARY KEY first
            CREATE TABLE x (k INT, v INT SUM) AGGREGATE KEY(k) PROPERTIES ('changelog.enable' = 'true') | Only duplicate and mow table model support changelog
            """)
    void badStatementsAreRefusedByName(String statement, String fragment) {
        sql.execute("CREATE TABLE plain (k INT) PROPERTIES ('replication_num' = '1')");
        assertThat(error(statement)).contains(fragment);
    }

    private String error(String statement) {
        return String.valueOf(sql.error(statement).getMessage());
    }

    private Stream<Contents> contents() {
        CatalogState state = server.state();
        return state.partitions(state.table(database, "t")).stream()
                .flatMap(partition -> state.tablets(partition).stream())
                .map(Tablet::contents);
    }

    private List<String> filesOnDisk() throws IOException {
        try (Stream<Path> paths = Files.walk(folder.resolve("backends"))) {
            return paths.map(path -> path.getFileName().toString()).toList();
        }
    }
}
