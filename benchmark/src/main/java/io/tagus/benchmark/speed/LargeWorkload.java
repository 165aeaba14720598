package io.tagus.benchmark.speed;

import io.tagus.benchmark.speed.Figure.Goal;
import io.tagus.benchmark.support.Jdbc;
import io.tagus.benchmark.support.Medians;
import io.tagus.benchmark.tpch.Loaders;
import io.tagus.benchmark.tpch.TpchQuery;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** TPC-H at ten times the run's scale: its queries, and a view that joins and sums its two largest tables. */
record LargeWorkload(Bench bench, Peers peers) {
    private static final int NEW_ROWS = 1000;
    private static final String VIEW = """
            SELECT o_orderdate, COUNT(*) AS items, SUM(l_extendedprice) AS revenue
            FROM lineitem JOIN orders ON l_orderkey = o_orderkey GROUP BY o_orderdate""";

    void run() throws Exception {
        List<Double> small = TpchPasses.run(bench.rounds(), peers.tagus().root(), peers.duckDb())
                .tagus();
        try (TagusServer tagus =
                new TagusServer(bench.folder().resolve("large"), "--set=backend_memory_limit_mb=4096")) {
            Loaders.loadWithChangelogs(tagus.root(), bench.data(10), TpchQuery.all());
            try (Connection files = SameFiles.open(tagus)) {
                bench.report(
                        "TPC-H at ten times the scale",
                        "s",
                        TpchPasses.run(1, tagus.root(), files).tagus(),
                        "The smaller scale",
                        List.of(Medians.of(small)),
                        Goal.atMost(12));
                joinView(tagus.root(), postgresRefresh(files));
            }
        }
    }

    private void joinView(Connection tagus, double postgresMillis) throws Exception {
        TimedView view = TimedView.create(tagus, "daily", VIEW);
        AtomicInteger line = new AtomicInteger(10);
        List<List<Double>> times =
                bench.inTurns(() -> view.refreshAfter("""
                        INSERT INTO lineitem SELECT o_orderkey, %s, 1, 1, 1, o_totalprice, 0, 0, 'N', 'O', o_orderdate, o_orderdate,
                            o_orderdate, 'NONE', 'AIR', '' FROM orders ORDER BY o_orderkey DESC LIMIT %s
                        """.formatted(line.incrementAndGet(), NEW_ROWS)), view::rebuild);
        String workload = "Join view, 1,000 new rows, ten times the scale";
        bench.report(workload, "ms", times.get(0), "Its rebuild", times.get(1), Goal.atMost(0.05));
        bench.report(workload, "ms", times.get(0), "PostgreSQL's REFRESH", List.of(postgresMillis), Goal.NONE);
    }

    /** PostgreSQL gets only the columns that the view reads, which favours it. */
    private double postgresRefresh(Connection files) throws Exception {
        Connection postgres = peers.emptyPostgres();
        Jdbc.execute(
                postgres,
                "CREATE UNLOGGED TABLE lineitem (l_orderkey BIGINT, l_extendedprice DECIMAL(15,2))",
                "CREATE UNLOGGED TABLE orders (o_orderkey BIGINT, o_orderdate DATE)");
        Path file = bench.folder().resolve("columns.csv");
        for (String rows :
                List.of("l_orderkey, l_extendedprice FROM lineitem", "o_orderkey, o_orderdate FROM orders")) {
            Jdbc.execute(
                    files,
                    "COPY (SELECT %s) TO %s (DELIMITER '|', HEADER false)".formatted(rows, Loaders.quoted(file)));
            Peers.copy(postgres, rows.substring(rows.lastIndexOf(' ') + 1), file);
        }
        Jdbc.execute(postgres, "VACUUM ANALYZE", "CREATE MATERIALIZED VIEW daily AS " + VIEW + " WITH NO DATA");
        double millis = Jdbc.millis(postgres, "REFRESH MATERIALIZED VIEW daily");
        Jdbc.expect(
                "The number of items in PostgreSQL's view",
                Jdbc.number(postgres, "SELECT SUM(items) FROM daily"),
                Jdbc.number(files, "SELECT COUNT(*) FROM lineitem"));
        return millis;
    }
}
