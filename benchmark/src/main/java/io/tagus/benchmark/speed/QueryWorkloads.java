package io.tagus.benchmark.speed;

import io.tagus.benchmark.speed.Figure.Goal;
import io.tagus.benchmark.support.Answer;
import io.tagus.benchmark.support.Jdbc;
import io.tagus.benchmark.tpch.TpchQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** TPC-H at the run's scale. */
record QueryWorkloads(Bench bench, Peers peers) {
    private static final int ROW_STORE_SECONDS = 20;
    /** What PostgreSQL and MariaDB report for a statement that ran out of time. */
    private static final Set<String> TIMED_OUT = Set.of("57014", "70100");

    void againstDuckDb() throws Exception {
        TpchPasses hot = TpchPasses.run(bench.rounds(), peers.tagus().root(), peers.duckDb());
        bench.report("TPC-H, total of 22", "s", hot.tagus(), "DuckDB", hot.duckDb(), Goal.atMost(1.3));
    }

    void withoutTheCache() throws Exception {
        TagusServer uncached = peers.restartTagus("--set=hot_cache_size_mb=0");
        try (Connection files = SameFiles.open(uncached)) {
            TpchPasses cold = TpchPasses.run(bench.rounds(), uncached.root(), files);
            bench.report(
                    "TPC-H, hot cache off",
                    "s",
                    cold.tagus(),
                    "DuckDB on the same files",
                    cold.duckDb(),
                    Goal.atMost(1.2));
        }
        peers.restartTagus();
    }

    /** These are slow enough for one pass to tell. Loading and indexing has left their buffers warm. */
    void againstRowStores() throws Exception {
        List<Double> ours = TpchPasses.run(bench.rounds(), peers.tagus().root(), peers.duckDb())
                .tagus();
        Connection postgres = peers.indexedPostgres();
        Jdbc.execute(postgres, "SET statement_timeout = '" + ROW_STORE_SECONDS + "s'");
        bench.report(
                "TPC-H, total of 22",
                "s",
                ours,
                "PostgreSQL",
                List.of(onePass("PostgreSQL", postgres)),
                Goal.atMost(0.2));
        Connection mariaDb = peers.indexedMariaDb();
        Jdbc.execute(mariaDb, "SET max_statement_time = " + ROW_STORE_SECONDS);
        bench.report(
                "TPC-H, total of 22", "s", ours, "MariaDB", List.of(onePass("MariaDB", mariaDb)), Goal.atMost(0.2));
        Jdbc.execute(mariaDb, "SET max_statement_time = 0");
    }

    /** It changes Tagus's and DuckDB's rows, so it comes after all other workloads that read them. */
    void afterUpserts() throws Exception {
        Connection tagus = peers.tagus().root();
        for (Connection engine : List.of(tagus, peers.duckDb())) {
            Jdbc.execute(
                    engine,
                    "UPDATE lineitem SET l_quantity = l_quantity + 1 WHERE l_orderkey % 101 = 1",
                    "UPDATE orders SET o_totalprice = o_totalprice + 1 WHERE o_orderkey % 101 = 1");
        }
        Jdbc.execute(peers.duckDb(), "CHECKPOINT");
        TpchPasses changed = TpchPasses.run(bench.rounds(), tagus, peers.duckDb());
        bench.report(
                "TPC-H, after 1% of rows are replaced",
                "s", changed.tagus(), "DuckDB", changed.duckDb(), Goal.atMost(1.5));
    }

    /** A query that is stopped counts for the time that it had. */
    private double onePass(String engine, Connection connection) throws Exception {
        double seconds = 0;
        List<Integer> stopped = new ArrayList<>();
        for (TpchQuery query : TpchQuery.all()) {
            Answer expected = Answer.of(peers.duckDb(), query.sql());
            long start = System.nanoTime();
            try {
                Answer actual = Answer.of(connection, withoutColumnLists(query.sql()));
                seconds += (System.nanoTime() - start) / 1e9;
                TpchPasses.check(engine, query, actual, expected);
            } catch (SQLException e) {
                if (!TIMED_OUT.contains(String.valueOf(e.getSQLState()))) {
                    throw e;
                }
                seconds += ROW_STORE_SECONDS;
                stopped.add(query.number());
            }
        }
        if (!stopped.isEmpty()) {
            bench.notes()
                    .accept("%s was stopped after %s s in queries %s.".formatted(engine, ROW_STORE_SECONDS, stopped));
        }
        return seconds;
    }

    /** MariaDB cannot name a derived table's columns, as Q13 does. */
    private static String withoutColumnLists(String sql) {
        return sql.replace("count(o_orderkey)", "count(o_orderkey) AS c_count").replace(" (c_custkey, c_count)", "");
    }
}
