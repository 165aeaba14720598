package io.tagus.fe.server.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.api.Backend;
import io.tagus.be.api.query.Fragment;
import io.tagus.fe.server.SqlClient;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.snapshot.MountFixture;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A plan is used again only by a statement that would have made the same one. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PlanCacheTest {
    private static final String TOTAL = "SELECT SUM(v) FROM t";

    private final List<Fragment> sent = new CopyOnWriteArrayList<>();
    private TestServer server;
    private int databases;
    private String database;

    @BeforeAll
    void start(@TempDir Path folder) {
        server = TestServer.builder(folder)
                .backends("default=1,other=1,spread=2")
                .searchNodes("default=1")
                .wrapBackends((name, backend) -> recording(backend))
                .set("compaction_min_files", "2")
                .manualJobs()
                .start();
    }

    @BeforeEach
    void useFreshDatabase() {
        database = "d" + ++databases;
        server.execute("CREATE DATABASE " + database, "USE " + database);
        create("t", "tag.location.default: 1, tag.location.other: 1", 1);
        server.execute("INSERT INTO t VALUES (1, 10), (2, 20)");
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void aPlanOutlastsWritesToOtherTablesAndNoneToItsOwn() {
        Fragment first = fragmentOf(TOTAL, "30");
        create("u", "tag.location.default: 1", 1);
        server.execute("INSERT INTO u VALUES (1, 1)");
        assertThat(fragmentOf(TOTAL, "30")).isSameAs(first);

        server.execute("INSERT INTO t VALUES (3, 1)");
        assertThat(server.value(TOTAL)).isEqualTo("31");
        List.of("compaction", "collection").forEach(server.core().jobs()::runNow);
        assertThat(server.value(TOTAL)).isEqualTo("31");
        server.execute("TRUNCATE TABLE t");
        assertThat(server.value(TOTAL)).isNull();
    }

    @Test
    void itFollowsWhatNamesMean() {
        server.execute("CREATE VIEW w AS SELECT * FROM t WHERE k = 1");
        assertThat(server.rows("SELECT * FROM w")).containsExactly("1|10");
        server.execute("ALTER VIEW w AS SELECT * FROM t WHERE k = 2");
        assertThat(server.rows("SELECT * FROM w")).containsExactly("2|20");

        String all = "SELECT * FROM t WHERE k < 2";
        assertThat(server.rows(all)).containsExactly("1|10");
        server.execute("ALTER TABLE t ADD COLUMN x INT DEFAULT '7'");
        assertThat(server.rows(all)).containsExactly("1|10|7");
        server.execute("SET show_hidden_columns = true");
        assertThat(server.query(all).get(0)).hasSizeGreaterThan(3);
        server.execute("SET show_hidden_columns = false");
        assertThat(server.rows(all)).containsExactly("1|10|7");

        useFreshDatabase();
        assertThat(server.rows(all)).containsExactly("1|10");
        server.execute("DROP TABLE t");
        assertThat(server.error(all).getMessage()).contains("does not exist");
    }

    @Test
    void aMountsPlanLastsUntilAnotherSnapshotTakesItsName() {
        String total = "SELECT SUM(v) FROM m";
        server.execute("CREATE REPOSITORY r WITH LOCAL ON LOCATION 'r'");
        mountAsM("first");
        Fragment first = fragmentOf(total, "30");
        server.execute("INSERT INTO t VALUES (3, 1)");
        assertThat(fragmentOf(total, "30")).isSameAs(first);

        server.execute("DROP TABLE m");
        mountAsM("second");

        assertThat(server.value(total)).isEqualTo("31");
    }

    @Test
    void itFollowsTheSession() {
        String facts = "SELECT FROM_UNIXTIME(v * 360), @@max_execution_time, @x FROM t WHERE k < 2";
        assertThat(server.rows(facts)).containsExactly("1970-01-01 01:00:00|0|NULL");
        String zoned = "SELECT FROM_UNIXTIME(v * 360), @@max_execution_time, CONNECTION_ID() FROM t WHERE k < 2";
        server.rows(zoned);
        try (SqlClient other = server.client("root", "")) {
            String id = other.value("SELECT CONNECTION_ID() + 0");
            other.execute("USE " + database);
            assertThat(other.rows(zoned)).containsExactly("1970-01-01 01:00:00|0|" + id);
            other.execute("SET time_zone = '+02:00'");
            assertThat(other.rows(zoned)).containsExactly("1970-01-01 03:00:00|0|" + id);
            other.execute("SET max_execution_time = 99000", "SET @x = 5");
            assertThat(other.rows(zoned)).containsExactly("1970-01-01 03:00:00|99000|" + id);
            assertThat(other.rows(facts)).containsExactly("1970-01-01 03:00:00|99000|5");
        }
        String now = "SELECT NOW(6) FROM t WHERE k < 2";
        assertThat(server.value(now)).isNotEqualTo(server.value(now));
    }

    @Test
    void rightsAndGroupsAreEachStatementsOwn() {
        server.execute("CREATE USER reader", "GRANT SELECT_PRIV ON " + database + ".t TO reader");
        try (SqlClient reader = server.client("reader", "")) {
            reader.execute("USE " + database);
            for (String group : List.of("default", "other")) {
                server.execute("SET PROPERTY FOR reader 'resource_tags.location' = '" + group + "'");
                assertThat(reader.value(TOTAL)).isEqualTo("30");
                assertThat(reader.column(
                                "SELECT * FROM information_schema.query_log WHERE SQL_TEXT = '" + TOTAL + "'",
                                "RESOURCE_GROUPS"))
                        .last()
                        .isEqualTo(group);
            }
            server.execute("SET PROPERTY FOR reader 'resource_tags.location' = 'spread'");
            assertThat(reader.error(TOTAL).getMessage()).contains("no queryable replicas");
            server.execute("REVOKE SELECT_PRIV ON " + database + ".t FROM reader");
            assertThat(reader.error(TOTAL).getMessage()).contains("Access denied");
        }
    }

    @Test
    void manyClientsShareAPlanThatSpansBackends() {
        create("s", "tag.location.spread: 1", 4);
        server.execute("INSERT INTO s VALUES (1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6)");
        String join = "SELECT COUNT(*), SUM(a.v * b.v) FROM %s.s a JOIN %1$s.s b ON a.k = b.k WHERE a.v > 1"
                .formatted(database);

        server.concurrently(4, (client, number) -> {
            for (int i = 0; i < 10; i++) {
                assertThat(client.rows(join)).containsExactly("5|90");
            }
        });
    }

    /** On several backends, some groups could be sent before another's product fails. */
    @ParameterizedTest
    @CsvSource({"default, true", "spread, false"})
    void aProductThatOutgrows64BitsIsStillExact(String group, boolean triesNarrow) {
        server.execute(
                "CREATE TABLE p (k INT, a DECIMAL(15,2), b DECIMAL(15,2)) DUPLICATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 4 "
                        + "PROPERTIES ('replication_allocation' = 'tag.location." + group + ": 1')",
                "INSERT INTO p VALUES (1, 1.5, 2), (2, 0.25, -4), (3, 1, 1), (4, NULL, 1), (5, 0, 0), (6, 0, 0)");
        String sums = "SELECT SUM(a * b), SUM(a * b * (1 + b)), MAX(a * b) FROM p";
        assertThat(fragmentOf(sums, "3.0000|14.000000|3.0000").sql().contains("DECIMAL(18,6)"))
                .isEqualTo(triesNarrow);

        server.execute("INSERT INTO p VALUES (1, 9999999999999.99, 1000)");
        String exact = "9999999999999993.0000|10009999999999990004.000000|9999999999999990.0000";
        assertThat(server.rows(sums)).containsExactly(exact);

        server.execute("INSERT INTO p VALUES (7, 0, 0)");
        assertThat(fragmentOf(sums, exact).sql()).doesNotContain("DECIMAL(18,6)");
    }

    private void create(String table, String allocation, int buckets) {
        server.execute(
                "CREATE TABLE %s (k INT, v INT) UNIQUE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS %s PROPERTIES ('replication_allocation' = '%s')"
                        .formatted(table, buckets, allocation));
    }

    private void mountAsM(String snapshot) {
        MountFixture.backUp(server, snapshot, "t");
        MountFixture.mount(server, snapshot, "t AS m", "tag.location.default: 1");
    }

    private Fragment fragmentOf(String query, String row) {
        sent.clear();
        assertThat(server.rows(query)).containsExactly(row);
        return sent.get(0);
    }

    private Backend recording(Backend real) {
        return (Backend) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Backend.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("execute")) {
                        sent.add((Fragment) arguments[1]);
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
