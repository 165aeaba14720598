package io.tagus.fe.server.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.engine.statement.ddl.RecycleBinStatements;
import io.tagus.fe.server.SqlClient;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is dropped without FORCE can be recovered, until its time is up. */
class RecycleBinTest extends ViewFixture {
    private static final long DAY = 86_400;
    private static final String ALL = "SELECT k, v FROM t ORDER BY k";
    private static final String TOTAL = "SELECT g, count(*) AS n, sum(v) AS total FROM t GROUP BY g";

    @Override
    String backends() {
        return "default=1,spare=1,leaving=1";
    }

    @BeforeEach
    void createTable() {

        pass(DAY);
        views.createPartitionedTable();
        server.execute("INSERT INTO t VALUES (1, 'a', 1), (11, 'a', 10)");
    }

    @Test
    void filesOutliveCollectionAndARestartAndGoWhenTheTimeIsUp() {
        List<String> files = filesOf("t");
        server.execute("DROP TABLE t");
        pass(DAY - 1);
        server.restart();
        views.compact();

        server.execute("RECOVER TABLE t");
        assertThat(server.rows(ALL)).containsExactly("1|1", "11|10");

        server.execute("DROP TABLE t");
        views.pass(DAY);
        assertThat(server.rows("SHOW CATALOG RECYCLE BIN")).isEmpty();
        refused("RECOVER TABLE t", "Unknown table 't' in the recycle bin");
        assertThat(storedFiles()).containsAll(files);
        pass(0);
        assertThat(storedFiles()).doesNotContainAnyElementsOf(files);
    }

    @Test
    void forceIsFinalAlsoForWhatWasDroppedFromIt() {
        List<String> files = filesOf("t");
        server.execute("ALTER TABLE t DROP PARTITION low, DROP PARTITION high FORCE");
        assertThat(server.column("SHOW CATALOG RECYCLE BIN", "Name")).containsExactly("low");

        server.execute("DROP TABLE t FORCE");
        views.compact();

        assertThat(server.rows("SHOW CATALOG RECYCLE BIN")).isEmpty();
        assertThat(storedFiles()).doesNotContainAnyElementsOf(files);
    }

    @Test
    void anIdChoosesAmongThoseOfOneName() {
        server.execute(
                "DROP TABLE t",
                "CREATE TABLE t AS SELECT 2 AS k, 2 AS v",
                "DROP TABLE t",
                "CREATE TABLE t (k INT)",
                "DROP TABLE t");
        List<String> ids = server.column("SHOW CATALOG RECYCLE BIN WHERE Name = 't' AND Type = 'Table'", "TableId");

        server.execute("DROP CATALOG RECYCLE BIN WHERE 'TableId' = " + ids.get(2), "RECOVER TABLE t AS second");
        refused("RECOVER TABLE t AS second", "already exists");
        server.execute("RECOVER TABLE t " + ids.get(0));

        assertThat(server.rows("SELECT * FROM second PARTITION (second)")).containsExactly("2|2");
        assertThat(server.rows(ALL)).containsExactly("1|1", "11|10");
    }

    @Test
    void aDatabaseComesBackWithItsViewsAndStreamsWhereTheyWere() {
        server.execute(
                "CREATE VIEW plain AS SELECT k FROM t",
                "CREATE STREAM s ON TABLE t",
                ViewServer.createView("mv", "INCREMENTAL", TOTAL),
                "CREATE TABLE earlier (k INT)",
                "DROP TABLE earlier");
        views.refresh("mv", "COMPLETE");
        server.execute(
                "INSERT INTO t VALUES (2, 'a', 100)", "DROP DATABASE " + database, "CREATE DATABASE " + database);
        server.restart();

        server.execute(
                "RECOVER DATABASE " + database + " AS back",
                "USE back",
                "RECOVER TABLE earlier",
                "REFRESH MATERIALIZED VIEW mv INCREMENTAL SYNC");

        assertThat(server.rows("SELECT * FROM plain")).containsExactlyInAnyOrder("1", "2", "11");
        assertThat(server.rows("SELECT k FROM s")).containsExactly("2");
        assertThat(server.rows("SELECT * FROM mv")).containsExactly("a|3|111");
    }

    @Test
    void aStreamKeepsItsOffsetsThoughItAndItsTableAreDroppedApart() {
        server.execute(
                "CREATE DATABASE readers",
                "CREATE STREAM readers.s ON TABLE " + database + ".t",
                "INSERT INTO t VALUES (2, 'a', 2)",
                "DROP DATABASE readers",
                "DROP TABLE t",
                "RECOVER DATABASE readers",
                "RECOVER TABLE t");

        assertThat(server.rows("SELECT k FROM readers.s")).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPartitionThatIsRecoveredBeforeItsStreamKeepsTheOffset(boolean streamDroppedFirst) {
        String readers = database + "_readers";
        String dropStream = "DROP DATABASE " + readers;
        String dropPartition = "ALTER TABLE t DROP PARTITION low";
        server.execute(
                "CREATE DATABASE " + readers,
                "CREATE STREAM %s.s ON TABLE %s.t".formatted(readers, database),
                "INSERT INTO t VALUES (2, 'a', 2)",
                streamDroppedFirst ? dropStream : dropPartition,
                streamDroppedFirst ? dropPartition : dropStream,
                "RECOVER PARTITION low FROM t");
        server.restart();

        server.execute("RECOVER DATABASE " + readers);

        assertThat(server.rows("SELECT k FROM " + readers + ".s")).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRecoveredPartitionReachesViewsOnceAndStreamsNotAgain(boolean refreshedWithout) {
        server.execute("CREATE STREAM s ON TABLE t", ViewServer.createView("mv", "INCREMENTAL FALLBACK", TOTAL));
        views.refresh("mv", "COMPLETE");
        server.execute("INSERT INTO t VALUES (2, 'a', 100)", "ALTER TABLE t DROP PARTITION low");
        if (refreshedWithout) {
            views.refresh("mv", "AUTO");
        }

        server.execute("RECOVER PARTITION LOW AS first FROM t");
        views.refresh("mv", "AUTO");

        assertThat(server.rows("SELECT * FROM mv")).containsExactly("a|3|111");
        assertThat(server.rows("SELECT k FROM s")).containsExactly("2");
    }

    @Test
    void aPartitionMustStillFitItsTable() {
        server.execute(
                "CREATE TABLE u (k INT, v INT) DUPLICATE KEY(k) PARTITION BY LIST(k) (PARTITION one VALUES IN (1), PARTITION rest)",
                "INSERT INTO u VALUES (1, 1), (2, 2)",
                "ALTER TABLE u DROP PARTITION one, DROP PARTITION rest",
                "ALTER TABLE u ADD PARTITION pair VALUES IN (1, 2)");
        refused("RECOVER PARTITION one FROM u", "pair");
        refused("RECOVER PARTITION rest FROM u", "may hold values");

        server.execute("ALTER TABLE u DROP PARTITION pair, MODIFY v STRING");
        server.restart();
        refused("RECOVER PARTITION one FROM u", "column 'v'");

        server.execute("ALTER TABLE u MODIFY v BIGINT, ADD w INT DEFAULT 7", "RECOVER PARTITION rest FROM u");
        refused("RECOVER PARTITION one FROM u", "may hold rows");
        assertThat(server.rows("SELECT * FROM u ORDER BY k")).containsExactly("2|2|7");
    }

    @Test
    void aTableRejoinsItsColocationGroupIfItStillFits() {
        String create = "CREATE TABLE %s (k INT) DISTRIBUTED BY HASH(k) BUCKETS %s PROPERTIES ('colocate_with' = 'g')";
        server.execute(create.formatted("a", 2), "DROP TABLE a", "RECOVER TABLE a");
        assertThat(server.rows("SHOW CREATE TABLE a").get(0)).contains("colocate_with");

        server.execute("DROP TABLE a", create.formatted("b", 3), "RECOVER TABLE a");
        assertThat(server.rows("SHOW WARNINGS").get(0)).contains("outside its colocation group");
        assertThat(server.rows("SHOW CREATE TABLE a").get(0)).doesNotContain("colocate_with");
    }

    @Test
    void recoveringGivesNoRightThatTheUserLacked() {
        server.execute(
                "DROP TABLE t", "CREATE USER ana", "GRANT SELECT_PRIV, CREATE_PRIV ON " + database + ".mine TO ana");
        try (SqlClient ana = server.client("ana", "")) {
            ana.execute("USE " + database);
            assertThat(ana.rows("SHOW CATALOG RECYCLE BIN")).isEmpty();
            assertThat(ana.error("RECOVER TABLE t AS mine").getMessage()).contains("ALTER_PRIV");
            assertThat(ana.error("DROP CATALOG RECYCLE BIN WHERE 'DbId' = 1").getMessage())
                    .contains("ADMIN_PRIV");

            server.execute("GRANT ALTER_PRIV ON " + database + ".t TO ana");
            assertThat(ana.error("RECOVER TABLE t AS mine").getMessage()).containsIgnoringCase("SELECT_PRIV");
        }
    }

    @Test
    void aBackendLeavesWithoutWaitingForTheBin() {
        String create = "CREATE TABLE %s PROPERTIES ('replication_allocation' = '%s') AS SELECT 1 AS k";
        server.execute(
                create.formatted("once", "tag.location.leaving: 1"),
                create.formatted("twice", "tag.location.leaving: 1, tag.location.spare: 1"),
                "DROP TABLE once, twice",
                "ALTER SYSTEM DROPP BACKEND '" + node("leaving").id() + "'");

        refused("RECOVER TABLE once", "left the cluster");
        server.execute("RECOVER TABLE twice");
        assertThat(server.rows("SELECT * FROM twice")).containsExactly("1");
    }

    @Test
    void aReplicaThatLostItsFilesInTheBinIsNotTakenForComplete() {
        List<String> files = filesOf("t");
        server.execute("DROP TABLE t");
        server.core()
                .cluster()
                .backend(node("default"))
                .delete(server.core().cluster().authority(), files);
        server.restart();

        server.execute("RECOVER TABLE t");

        assertThat(server.column("SHOW REPLICA STATUS FROM t", "Status"))
                .hasSize(2)
                .doesNotContain("OK");
    }

    private void pass(long seconds) {
        views.pass(seconds);
        server.core().jobs().runNow(RecycleBinStatements.JOB);
        views.compact();
    }

    private void refused(String sql, String reason) {
        assertThat(server.error(sql).getMessage()).contains(reason);
    }

    private Node node(String group) {
        return views.state().nodes().stream()
                .filter(node -> node.group().equals(group))
                .findFirst()
                .orElseThrow();
    }

    private List<String> storedFiles() {
        return List.copyOf(server.core().cluster().backend(node("default")).listFiles());
    }

    private List<String> filesOf(String table) {
        CatalogState state = views.state();
        return state.partitions(state.table(database, table)).stream()
                .flatMap(partition -> state.tablets(partition).stream())
                .flatMap(tablet -> tablet.localFiles().stream())
                .map(Contents.File::id)
                .toList();
    }
}
