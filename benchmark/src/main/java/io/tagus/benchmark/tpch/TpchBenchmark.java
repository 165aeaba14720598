package io.tagus.benchmark.tpch;

import io.tagus.benchmark.server.ServerProcess;
import io.tagus.benchmark.support.Answer;
import io.tagus.benchmark.support.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * Loads TPC-H into a fresh Tagus and a fresh DuckDB, and runs each query on the two in turns, so that both meet the
 * same noise. Every run's answer is checked.
 *
 * @param runs how many times each query is timed after its first run
 */
record TpchBenchmark(Path workFolder, double scale, int runs, int backendsPerGroup, Consumer<String> progress) {
    Report run() throws IOException, SQLException, InterruptedException {
        TpchData data = new TpchData(workFolder.resolve("scale-" + scale), scale);
        progress.accept("Preparing the data in " + data.folder());
        data.generate();
        List<TpchQuery> queries = TpchQuery.all();
        String backends = "%s=%s,%s=%2$s".formatted(Loaders.OTHER_GROUP, backendsPerGroup, Loaders.READER_GROUP);
        try (Scratch databases = new Scratch(workFolder);
                ServerProcess server = new ServerProcess(
                        databases.folder().resolve("tagus"), workFolder.resolve("server.log"), backends);
                Connection root = server.connect("root", "");
                Connection duckDb = DriverManager.getConnection(
                        "jdbc:duckdb:" + databases.folder().resolve("tpch.duckdb"))) {
            progress.accept("Loading");
            long start = System.nanoTime();
            Loaders.loadTagus(root, data, queries);
            long between = System.nanoTime();
            Loaders.loadDuckDb(duckDb, data, queries);
            Report.Times load = times(start, between, System.nanoTime());

            progress.accept("Querying");
            try (Connection reader = server.connect(Loaders.READER, Loaders.READER_PASSWORD)) {
                reader.setCatalog(Loaders.DATABASE);
                List<Report.Query> measured = new ArrayList<>();
                List<String> faults = new ArrayList<>();
                for (TpchQuery query : queries) {
                    measure(query, reader, duckDb, faults).ifPresent(measured::add);
                }
                return new Report(load, measured, faults);
            }
        }
    }

    private Optional<Report.Query> measure(TpchQuery query, Connection tagus, Connection duckDb, List<String> faults)
            throws SQLException {
        List<Report.Times> times = new ArrayList<>();
        int rows = 0;
        for (int run = 0; run <= runs; run++) {
            long start = System.nanoTime();
            Answer actual;
            try {
                actual = Answer.of(tagus, query.sql());
            } catch (SQLException e) {
                faults.add("Q" + query.number() + " failed: " + e.getMessage());
                return Optional.empty();
            }
            long between = System.nanoTime();
            Answer expected = Answer.of(duckDb, query.sql());
            times.add(times(start, between, System.nanoTime()));
            rows = expected.rows().size();
            Optional<String> difference = actual.differenceFrom(expected, query.orderedBy());
            if (difference.isPresent()) {
                faults.add("Q" + query.number() + ": " + difference.get());
                return Optional.empty();
            }
        }
        List<Report.Times> later = times.subList(1, times.size());
        Report.Times median = new Report.Times(median(later, Report.Times::tagus), median(later, Report.Times::duckDb));
        return Optional.of(new Report.Query(query.number(), rows, times.get(0), median));
    }

    private static Report.Times times(long start, long between, long end) {
        return new Report.Times((between - start) / 1e6, (end - between) / 1e6);
    }

    static <T> double median(List<T> runs, ToDoubleFunction<T> time) {
        double[] sorted = runs.stream().mapToDouble(time).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
