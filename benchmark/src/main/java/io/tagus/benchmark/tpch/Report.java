package io.tagus.benchmark.tpch;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * What a run measured.
 *
 * @param faults wrong answers and failed queries; a run with any has no totals
 */
record Report(Times load, List<Query> queries, List<String> faults) {
    /** Milliseconds for the same work on each engine. */
    record Times(double tagus, double duckDb) {
        Times plus(Times other) {
            return new Times(tagus + other.tagus, duckDb + other.duckDb);
        }
    }

    /** One query's first run, and the median of the runs after it. */
    record Query(int number, int rows, Times first, Times median) {}

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add(String.format(Locale.ROOT, "%-12s %6s %10s %10s %6s", "", "rows", "Tagus ms", "DuckDB ms", "ratio"));
        queries.forEach(query -> lines.add(line("Q" + query.number(), Integer.toString(query.rows()), query.median())));
        if (faults.isEmpty()) {
            lines.add(line("total", "", total(Query::median)));
            lines.add(line("first runs", "", total(Query::first)));
            lines.add(line("load", "", load));
            lines.add("All " + queries.size() + " answers equal DuckDB's.");
        }
        faults.forEach(fault -> lines.add("WRONG " + fault));
        return lines;
    }

    private Times total(Function<Query, Times> times) {
        return queries.stream().map(times).reduce(new Times(0, 0), Times::plus);
    }

    private static String line(String name, String rows, Times times) {
        return String.format(
                Locale.ROOT,
                "%-12s %6s %10.1f %10.1f %6.2f",
                name,
                rows,
                times.tagus(),
                times.duckDb(),
                times.tagus() / times.duckDb());
    }
}
