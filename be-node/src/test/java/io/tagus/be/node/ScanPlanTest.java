package io.tagus.be.node;

import static io.tagus.common.type.ColumnType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.node.query.FragmentSql;
import io.tagus.be.node.scan.ParquetSql;
import io.tagus.be.node.scan.ScanSql;
import io.tagus.be.node.store.FileStore;
import io.tagus.common.type.ColumnType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What DuckDB makes of a scan's SQL. A loss here gives the same rows, several times slower. */
class ScanPlanTest {
    private static final List<ColumnType> TYPES = List.of(BIGINT, BIGINT);

    private static ScanSql scans;
    private static Input.Scan table;

    @BeforeAll
    static void writeATinyAndALargeFile(@TempDir Path folder) {
        List<TabletFiles> tablets = new ArrayList<>();
        try (TestBackends backends = new TestBackends(folder)) {
            for (int rows : List.of(1, 50_000)) {
                Fragment source = Requests.sql("SELECT range, range FROM range(" + rows + ")", BIGINT, BIGINT);
                tablets.addAll(Requests.committed(
                        backends.get(1).stage(Requests.insert(source, Requests.columns(TYPES), Requests.ONE_TABLET))));
            }
            scans = new ScanSql(new ParquetSql(new FileStore(backends.folder(1), new Random(1))));
        }
        table = new Input.Scan(List.copyOf(Requests.fields(TYPES)), tablets);
    }

    @Test
    void theOptimizerKnowsTheRowsOfAllFiles() throws SQLException {
        assertThat(plan("SELECT c0 FROM t")).contains("\"Estimated Cardinality\": \"50001\"");
    }

    @Test
    void filtersAndProjectionsReachTheFilesOfAnInputThatIsReadTwice() throws SQLException {
        assertThat(plan("SELECT c0 FROM t WHERE c0 = 7 UNION ALL SELECT c1 FROM t WHERE c1 = 9"))
                .containsPattern("\"Filters\": \"\\(?f1 ?= ?7")
                .containsPattern("\"Filters\": \"\\(?f2 ?= ?9")
                .doesNotContain("CTE");
    }

    private static String plan(String sql) throws SQLException {
        String select = FragmentSql.select(
                new Fragment(sql, Map.of("t", table), List.of(BIGINT)), input -> scans.liveRows(table));
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement();
                ResultSet plan = statement.executeQuery("EXPLAIN (FORMAT json) " + select)) {
            plan.next();
            return plan.getString(2);
        }
    }
}
