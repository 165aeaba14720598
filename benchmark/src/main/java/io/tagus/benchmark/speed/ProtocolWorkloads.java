package io.tagus.benchmark.speed;

import io.tagus.benchmark.server.Daemon;
import io.tagus.benchmark.server.HotCaches;
import io.tagus.benchmark.speed.Figure.Goal;
import io.tagus.benchmark.support.Jdbc;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Work that is mostly the way from the client to the rows, and back. */
record ProtocolWorkloads(Bench bench, Peers peers) {
    private static final int CONNECTIONS = 16;
    private static final int ORDERS = 1_500_000;
    private static final String KEYED_ROWS =
            "INSERT INTO keyed SELECT l_orderkey * 8 + l_linenumber, l_orderkey, l_comment FROM lineitem";

    void selectOne() throws Exception {
        Daemon mariaDb = peers.mariaDbServer();
        try (TagusServer tagus = new TagusServer(bench.folder().resolve("select"))) {
            Clients.Call call = statement -> {
                try (ResultSet one = statement.executeQuery("SELECT 1")) {
                    Jdbc.expect("SELECT 1", one.next() ? one.getInt(1) : 0, 1);
                }
            };
            new Clients(tagus::connect, CONNECTIONS).rate(bench.warmUp(), call);
            List<List<Double>> rates = bench.inTurns(
                    () -> new Clients(tagus::connect, CONNECTIONS).rate(bench.spell(), call),
                    () -> new Clients(mariaDb::connect, CONNECTIONS).rate(bench.spell(), call));
            bench.report("`SELECT 1`, 16 connections", "/s", rates.get(0), "MariaDB", rates.get(1), Goal.atLeast(0.5));
        }
    }

    void lookUp() throws Exception {
        Connection tagus = peers.tagus().root();
        Connection duckDb = peers.duckDb();
        Connection mariaDb = peers.mariaDb();
        String columns = "CREATE TABLE keyed (k BIGINT NOT NULL, v BIGINT, note VARCHAR(44), PRIMARY KEY (k))";
        Jdbc.execute(tagus, columns + " DISTRIBUTED BY HASH (k) BUCKETS 8", KEYED_ROWS);
        Jdbc.execute(duckDb, columns, KEYED_ROWS, "CHECKPOINT");
        Jdbc.execute(mariaDb, columns, KEYED_ROWS);
        lookUp(tagus, bench.warmUp(), 0);
        // Each round has other keys, so that no statement is one that was parsed before.
        AtomicInteger round = new AtomicInteger();
        List<List<Double>> times = bench.inTurns(
                () -> lookUp(tagus, bench.spell(), round.incrementAndGet()),
                () -> lookUp(duckDb, bench.spell(), round.get()),
                () -> lookUp(mariaDb, bench.spell(), round.get()));
        bench.report("Prepared lookup by key", "µs", times.get(0), "DuckDB, indexed", times.get(1), Goal.atMost(2));
        bench.report("Prepared lookup by key", "µs", times.get(0), "MariaDB", times.get(2), Goal.NONE);
    }

    /** Orders have the first 7 keys of every 32, and each has a first line. */
    private double lookUp(Connection engine, Duration spell, int seed) throws SQLException {
        Random random = new Random(seed);
        try (PreparedStatement lookup = engine.prepareStatement("SELECT v, note FROM keyed WHERE k = ?")) {
            long start = System.nanoTime();
            long count = 0;
            do {
                long order = random.nextInt(bench.scaled(ORDERS) / 8) * 32L + 1 + random.nextInt(7);
                lookup.setLong(1, order * 8 + 1);
                try (ResultSet row = lookup.executeQuery()) {
                    Jdbc.expect("A looked-up value", row.next() ? row.getLong(1) : 0, order);
                }
                count++;
            } while (System.nanoTime() - start < spell.toNanos());
            return (System.nanoTime() - start) / 1e3 / count;
        }
    }

    /** Tagus's heap and this program's are far smaller than the rows. */
    void largeResult() throws Exception {
        Connection tagus = peers.tagus().root();
        Connection mariaDb = peers.mariaDb();
        long sum = Jdbc.number(peers.duckDb(), "SELECT SUM(l_orderkey + LENGTH(l_comment)) FROM lineitem");
        List<List<Double>> rates = bench.inTurns(
                () -> {
                    double rate = readAll(tagus, sum);
                    HotCaches.awaitFilled(tagus);
                    return rate;
                },
                () -> readAll(mariaDb, sum));
        bench.report(
                "All rows of lineitem, streamed", "rows/s", rates.get(0), "MariaDB", rates.get(1), Goal.atLeast(1));
    }

    private static double readAll(Connection engine, long expectedSum) throws SQLException {
        long start = System.nanoTime();
        long count = 0;
        long sum = 0;
        try (Statement statement = engine.createStatement()) {
            statement.setFetchSize(Integer.MIN_VALUE);
            try (ResultSet rows = statement.executeQuery("SELECT * FROM lineitem")) {
                int last = rows.getMetaData().getColumnCount();
                for (; rows.next(); count++) {
                    sum += rows.getLong(1) + rows.getString(last).length();
                }
            }
        }
        Jdbc.expect("The checksum of lineitem", sum, expectedSum);
        return count / ((System.nanoTime() - start) / 1e9);
    }
}
