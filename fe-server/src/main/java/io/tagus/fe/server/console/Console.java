package io.tagus.fe.server.console;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import io.tagus.common.TagusException;
import io.tagus.fe.engine.Answer;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.planner.context.OutputColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Each section is a statement that runs as the user, so the page shows nothing that SQL would not. */
public final class Console {
    private static final String STREAMS = """
            SELECT CONCAT(DB_NAME, '.', STREAM_NAME) AS Stream, BASE_TABLE_NAME AS `Table`,
                CASE WHEN stale AND PENDING_PARTITIONS = 0 THEN 'no table' WHEN stale THEN 'expired'
                    WHEN PENDING_PARTITIONS = 0 THEN 'idle' ELSE 'pending' END AS State,
                PENDING_PARTITIONS AS `Pending partitions`, LAG_SECONDS AS `Lag, s`, SECONDS_LEFT AS `Expires in, s`
            FROM information_schema.table_stream_backlog
                JOIN (SELECT DB_NAME, STREAM_NAME, IS_STALE AS stale FROM information_schema.table_streams) s USING (DB_NAME, STREAM_NAME)
            ORDER BY SECONDS_LEFT IS NULL, SECONDS_LEFT, 1 LIMIT 100
            """;
    private static final String REFRESHES = """
            SELECT CONCAT(MvDatabaseName, '.', MvName) AS `View`, Status AS State, CreateTime AS Queued,
                CAST(NULLIF(DurationMs, '\\\\N') AS BIGINT) AS `Time, ms`,
                COALESCE(NULLIF(IvmRefreshMethod, '\\\\N'), NULLIF(RefreshMode, '\\\\N')) AS `Work`, NULLIF(ErrorMsg, '\\\\N') AS Error
            FROM tasks('type' = 'mv') ORDER BY CAST(TaskId AS BIGINT) DESC LIMIT 20
            """;
    private static final String CACHE = """
            SELECT BACKEND_ID AS Backend, '%s' AS Cache, USED_BYTES >> 20 AS `Used, MB`, TOTAL_BYTES >> 20 AS `Size, MB`,
                HIT_COUNT AS Hits, MISS_COUNT AS Misses FROM information_schema.%s
            """;
    private static final String CACHES = String.join(
                    " UNION ALL ",
                    CACHE.formatted("block", "file_cache"),
                    CACHE.formatted("hot", "hot_cache"),
                    CACHE.formatted("lookup", "lookup_cache"))
            + " ORDER BY 1, 2";
    /** A query id ends in a count. */
    private static final String QUERIES = """
            SELECT USER_NAME AS `User`, STATE AS State, DURATION_MS AS `Time, ms`, RESOURCE_GROUPS AS `Groups`,
                LEFT(SQL_TEXT, 300) AS `Statement`
            FROM information_schema.query_log ORDER BY LENGTH(QUERY_ID) DESC, QUERY_ID DESC LIMIT 20
            """;

    private record Section(String title, String sql, UnaryOperator<Grid> shape, String empty) {}

    private static final List<Section> SECTIONS = List.of(
            new Section("Backends", "SHOW BACKENDS ORDER BY Tag, BackendId", Console::backends, "There is none."),
            new Section("Replicas", ReplicaMap.QUERY, ReplicaMap::of, "There is no table that you may see."),
            new Section(
                    "Moves",
                    "SHOW PROC '/cluster_balance/running_tablets' LIMIT 50",
                    Console::moves,
                    "No replica is moving."),
            new Section("Streams", STREAMS, grid -> grid, "There is none that you may see."),
            new Section("Refreshes", REFRESHES, grid -> grid, "There is none that you may see."),
            new Section("Caches", CACHES, grid -> grid, "They are shown to users with NODE_PRIV or ADMIN_PRIV."),
            new Section("Recent statements", QUERIES, grid -> grid, "There is none."));

    private final Engine engine;
    private final String style;

    public Console(Engine engine) {
        this.engine = engine;
        try {
            this.style =
                    Resources.toString(Resources.getResource(Console.class, "console.css"), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Lets the browser use the page's own style, and nothing else. */
    public String securityPolicy() {
        byte[] hash = Hashing.sha256().hashString(style, StandardCharsets.UTF_8).asBytes();
        return "default-src 'none'; style-src 'sha256-%s'; frame-ancestors 'none'"
                .formatted(Base64.getEncoder().encodeToString(hash));
    }

    /** A section that fails, as for lack of a right, says why. */
    public String html(Session session) {
        Page page = new Page();
        for (Section section : SECTIONS) {
            try {
                page.add(section.title, section.shape.apply(run(session, section.sql)), section.empty);
            } catch (TagusException e) {
                page.add(section.title, e.getMessage());
            }
        }
        return page.html(session.userName(), style);
    }

    private Grid run(Session session, String sql) {
        try (Answer answer = engine.inspect(session, sql)) {
            List<List<@Nullable Object>> rows = new ArrayList<>();
            for (List<@Nullable Object> row = answer.nextRow(); row != null; row = answer.nextRow()) {
                rows.add(row);
            }
            return Grid.of(
                    ((Result.Rows) answer.result())
                            .columns().stream().map(OutputColumn::name).toList(),
                    rows);
        }
    }

    private static Grid backends(Grid all) {
        Grid shown = all.pick(
                "Tag:Group",
                "Alive:State",
                "BackendId:Backend",
                "Host",
                "BePort:Port",
                "NodeRole:Role",
                "TabletNum:Replicas",
                "DataUsedCapacity:Data",
                "AvailCapacity:Free",
                "RunningTasks:Tasks",
                "ErrMsg:Error");
        List<List<Grid.Cell>> rows = new ArrayList<>();
        for (List<Grid.Cell> row : shown.rows()) {
            List<Grid.Cell> cells = new ArrayList<>(row);
            cells.set(
                    0,
                    new Grid.Cell(
                            row.get(0).text().replaceFirst("\\{\"location\" : \"([^\"]*)\".*", "$1"), Grid.Look.PLAIN));
            cells.set(
                    1,
                    row.get(1).text().equals("true")
                            ? new Grid.Cell("alive", Grid.Look.GOOD)
                            : new Grid.Cell("dead", Grid.Look.BAD));
            rows.add(cells);
        }
        return new Grid(shown.headings(), rows);
    }

    private static Grid moves(Grid all) {
        return all.pick(
                "DbName:Database",
                "TableName:Table",
                "TabletId:Tablet",
                "Action",
                "SrcBe:From",
                "DestBe:To",
                "Progress",
                "Started",
                "Reason");
    }
}
