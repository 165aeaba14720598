package io.tagus.benchmark.tpch;

import io.tagus.benchmark.server.HotCaches;
import io.tagus.benchmark.server.ServerProcess;
import io.tagus.benchmark.support.Answer;
import io.tagus.benchmark.support.Jdbc;
import io.tagus.benchmark.support.Medians;
import io.tagus.benchmark.support.Scratch;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Makes each TPC-H query an incremental view. In each round it changes orders and lineitem, and then times each view's
 * strict refresh and its rebuild. After the refresh, the view must equal its query.
 *
 * @param runs how many rounds are timed after the first
 * @param fraction the share of the orders that a round deletes, with their line items; it inserts as many
 * @param scattered whether those are spread over the table, or have neighbouring keys as in TPC-H's refresh functions
 * @param only the queries' numbers; empty for all
 */
record ViewsBenchmark(
        Path workFolder,
        double scale,
        int runs,
        double fraction,
        boolean scattered,
        Set<Integer> only,
        Consumer<String> progress) {
    /** Orders use the first 8 of every 32 keys, so a key plus 8 is free. */
    private static final int FREE_KEY = 8;

    private static final long KEYS_AT_SCALE_ONE = 6_000_000;

    /**
     * @param work what the refreshes did: INCREMENTAL, or NONE if the query reads neither table
     * @param wholeRounds in how many timed rounds the refresh ran the whole query
     * @param ratio the median of each round's own, in which a slow spell of the machine cancels out
     */
    record Result(
            int number, String work, long wholeRounds, double refreshMillis, double rebuildMillis, double ratio) {}

    private record Round(String work, boolean whole, double refreshMillis, double rebuildMillis) {}

    /** @throws IllegalStateException if a view differs from its query, or was rebuilt */
    List<Result> run() throws IOException, SQLException, InterruptedException {
        TpchData data = new TpchData(workFolder.resolve("scale-" + scale), scale);
        progress.accept("Preparing the data in " + data.folder());
        data.generate();
        List<TpchQuery> queries = TpchQuery.all().stream()
                .filter(query -> only.isEmpty() || only.contains(query.number()))
                .toList();
        try (Scratch scratch = new Scratch(workFolder);
                ServerProcess server =
                        new ServerProcess(scratch.folder(), workFolder.resolve("server.log"), "default=1");
                Connection root = server.connect("root", "")) {
            progress.accept("Loading");
            Loaders.loadWithChangelogs(root, data, queries);
            for (TpchQuery query : queries) {
                Jdbc.execute(
                        root,
                        "CREATE MATERIALIZED VIEW q%s BUILD DEFERRED REFRESH INCREMENTAL AS %s"
                                .formatted(query.number(), query.sql()));
                Jdbc.execute(root, "REFRESH MATERIALIZED VIEW q" + query.number() + " COMPLETE SYNC");
            }
            Map<Integer, List<Round>> rounds = new TreeMap<>();
            for (int round = 0; round <= runs; round++) {
                progress.accept("Round " + round);
                change(root, round);
                // Otherwise the first refreshes would read files, and the rebuilds after them the cache.
                HotCaches.follow(
                        root, "SELECT (SELECT MAX(l_orderkey) FROM lineitem), (SELECT MAX(o_orderkey) FROM orders)");
                for (TpchQuery query : queries) {
                    rounds.computeIfAbsent(query.number(), number -> new ArrayList<>())
                            .add(measure(root, query));
                }
            }
            return rounds.entrySet().stream()
                    .map(query -> result(query.getKey(), query.getValue()))
                    .toList();
        }
    }

    /** The new orders are copies of others than those that go, so that no total stays as it was. */
    private void change(Connection root, int round) throws SQLException {
        for (TpchTable<?> table : List.of(TpchTable.ORDERS, TpchTable.LINE_ITEM)) {
            List<String> columns =
                    table.getColumns().stream().map(TpchColumn::getColumnName).toList();
            String name = table.getTableName();
            String key = columns.get(0);
            String others = String.join(", ", columns.subList(1, columns.size()));
            Jdbc.execute(
                    root,
                    "INSERT INTO %s (%s, %s) SELECT %2$s + %s, %3$s FROM %1$s WHERE %s"
                            .formatted(name, key, others, FREE_KEY, slice(key, 2 * round + 1)));
            Jdbc.execute(root, "DELETE FROM %s WHERE %s".formatted(name, slice(key, 2 * round)));
        }
    }

    private String slice(String key, int number) {
        long width = (long) (KEYS_AT_SCALE_ONE * scale * fraction);
        return scattered
                ? "(%s DIV 32) %% %s = %s".formatted(key, Math.round(1 / fraction), number)
                : "%s >= %s AND %1$s < %s".formatted(key, number * width, (number + 1) * width);
    }

    private static Round measure(Connection root, TpchQuery query) throws SQLException {
        String view = "q" + query.number();
        // This also leaves the tables as warm for the refresh as the refresh leaves them for the rebuild.
        Answer expected = Answer.of(root, query.sql());
        double refresh = Jdbc.millis(root, "REFRESH MATERIALIZED VIEW " + view + " INCREMENTAL SYNC");
        String lastTask =
                "SELECT IvmRefreshMethod, IvmWholeQueryReason FROM tasks('type'='mv') WHERE MvName = '%s' ORDER BY TaskId DESC LIMIT 1";
        List<Object> task = Answer.of(root, lastTask.formatted(view)).rows().get(0);
        String work = task.get(0).toString();
        boolean whole = !task.get(1).equals("\\N");
        if (!work.equals("INCREMENTAL") && !work.equals("NONE")) {
            throw new IllegalStateException("The refresh of " + view + " was " + work);
        }
        if (!counted(Answer.of(root, "SELECT * FROM " + view)).equals(counted(expected))) {
            throw new IllegalStateException("After a refresh, " + view + " differs from its query");
        }
        return new Round(
                work, whole, refresh, Jdbc.millis(root, "REFRESH MATERIALIZED VIEW " + view + " COMPLETE SYNC"));
    }

    private static Map<List<Object>, Long> counted(Answer answer) {
        return answer.rows().stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    private static Result result(int number, List<Round> rounds) {
        List<Round> timed = rounds.subList(1, rounds.size());
        return new Result(
                number,
                timed.get(0).work(),
                timed.stream().filter(Round::whole).count(),
                Medians.of(timed, Round::refreshMillis),
                Medians.of(timed, Round::rebuildMillis),
                Medians.of(timed, round -> round.refreshMillis() / round.rebuildMillis()));
    }
}
