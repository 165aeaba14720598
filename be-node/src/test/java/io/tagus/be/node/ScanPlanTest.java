package io.tagus.be.node;

import static io.tagus.common.type.ColumnType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagus.be.api.Backend;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.Stamp;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.write.KeyLookup;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.be.node.query.FragmentSql;
import io.tagus.be.node.scan.ParquetSql;
import io.tagus.be.node.scan.ScanSql;
import io.tagus.be.node.store.FileStore;
import io.tagus.common.type.ColumnType;
import java.io.IOException;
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
    private static Input.Changes deletions;

    @BeforeAll
    static void writeATinyAndALargeFile(@TempDir Path folder) {
        List<TabletFiles> tablets = new ArrayList<>();
        try (TestBackends backends = new TestBackends(folder)) {
            for (int rows : List.of(1, 50_000)) {
                Fragment source = Requests.sql("SELECT range, range FROM range(" + rows + ")", BIGINT, BIGINT);
                tablets.addAll(Requests.committed(
                        backends.get(1).stage(Requests.insert(source, Requests.columns(TYPES), Requests.ONE_TABLET))));
            }
            deletions = deleteTwoRows(backends.get(1), tablets.get(1));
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

    @Test
    void beforeImagesAreNarrowedByPositionAndCountedExactly() throws SQLException, IOException {
        String select = scans.changes(deletions);
        assertThat(explain(select)).contains("\"Join Type\": \"SEMI\"", "file_row_number = ");
        assertThat(new ObjectMapper()
                        .readTree(explain("SELECT sum(c1) FROM (" + select + ")"))
                        .at("/0/children/0/extra_info/Estimated Cardinality")
                        .asText())
                .isEqualTo("2");
    }

    private static Input.Changes deleteTwoRows(Backend backend, TabletFiles tablet) {
        Fragment keys = Requests.sql("VALUES (7, 0), (49000, 0)", BIGINT, BIGINT);
        DataFile probe = Requests.committed(
                        backend.stage(Requests.insert(keys, Requests.columns(TYPES), Requests.ONE_TABLET)))
                .get(0)
                .segments()
                .get(0)
                .file();
        List<Field> fields = List.copyOf(Requests.fields(TYPES));
        WrittenDeletes found = backend.resolve(
                        new KeyLookup(Requests.OPERATION, tablet, fields.subList(0, 1), List.of(probe)))
                .orElseThrow();
        DeleteFile deletes = new DeleteFile(found.file(), new Stamp(2, 0), found.segmentIds());
        return new Input.Changes(
                fields,
                List.of(new Input.ChangeRange(
                        new TabletFiles(1, tablet.segments(), List.of(deletes), List.of()), 1, 2)));
    }

    private static String plan(String sql) throws SQLException {
        return explain(FragmentSql.select(
                new Fragment(sql, Map.of("t", table), List.of(BIGINT)), input -> scans.liveRows(table)));
    }

    private static String explain(String select) throws SQLException {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement();
                ResultSet plan = statement.executeQuery("EXPLAIN (FORMAT json) " + select)) {
            plan.next();
            return plan.getString(2);
        }
    }
}
