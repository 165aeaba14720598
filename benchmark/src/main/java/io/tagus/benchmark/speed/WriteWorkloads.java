package io.tagus.benchmark.speed;

import io.tagus.benchmark.speed.Figure.Goal;
import io.tagus.benchmark.support.Jdbc;
import io.tagus.benchmark.tpch.Loaders;
import io.tagus.benchmark.tpch.TpchData;
import io.trino.tpch.TpchTable;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;

/** Loads and small inserts. */
record WriteWorkloads(Bench bench, Peers peers) {
    private static final int CONNECTIONS = 32;
    private static final int STRETCHES = 10;

    void load() throws Exception {
        TpchData data = bench.data(1);
        String create = "CREATE TABLE lineitem (%s)".formatted(TpchData.columns(TpchTable.LINE_ITEM));
        String drop = "DROP TABLE IF EXISTS lineitem";
        String check = "SELECT SUM(l_orderkey + l_quantity) FROM lineitem";
        try (TagusServer tagus = new TagusServer(bench.folder().resolve("load"));
                Connection duckDb = DriverManager.getConnection(
                        "jdbc:duckdb:" + bench.folder().resolve("load.duckdb"))) {
            List<List<Double>> times = bench.inTurns(
                    () -> {
                        Jdbc.execute(
                                tagus.root(),
                                drop + " FORCE",
                                create + " DUPLICATE KEY (l_orderkey) DISTRIBUTED BY HASH (l_orderkey) BUCKETS 8");
                        return Jdbc.millis(tagus.root(), Loaders.loadData(data, TpchTable.LINE_ITEM)) / 1e3;
                    },
                    () -> {
                        Jdbc.execute(duckDb, drop, create);
                        return Jdbc.millis(duckDb, Loaders.copy(data, TpchTable.LINE_ITEM), "CHECKPOINT") / 1e3;
                    });
            long checksum = Jdbc.number(duckDb, check);
            Jdbc.expect("The checksum of lineitem", Jdbc.number(tagus.root(), check), checksum);
            Jdbc.expect("The checksum of MariaDB's lineitem", Jdbc.number(peers.mariaDb(), check), checksum);
            bench.report("CSV load of lineitem", "s", times.get(0), "DuckDB's COPY", times.get(1), Goal.atMost(2));
            bench.report(
                    "CSV load of lineitem",
                    "s",
                    times.get(0),
                    "MariaDB's LOAD DATA",
                    List.of(peers.mariaDbLoadMillis() / 1e3),
                    Goal.atMost(1));
        }
    }

    void insert() throws Exception {
        try (TagusServer tagus = new TagusServer(bench.folder().resolve("inserts"))) {
            Jdbc.execute(
                    tagus.root(),
                    "CREATE TABLE events (id BIGINT NOT NULL, note VARCHAR(20)) DUPLICATE KEY (id) DISTRIBUTED BY RANDOM BUCKETS 4");
            AtomicLong ids = new AtomicLong();
            Clients.Call call = statement ->
                    statement.execute("INSERT INTO events VALUES (%s, 'seen')".formatted(ids.incrementAndGet()));
            Clients many = new Clients(tagus::connect, CONNECTIONS);
            List<List<Double>> rates = bench.inTurns(
                    () -> many.rate(bench.spell(), call),
                    () -> new Clients(tagus::connect, 1).rate(bench.spell(), call));
            bench.report(
                    "One-row inserts, 32 connections",
                    "/s",
                    rates.get(0),
                    "One connection",
                    rates.get(1),
                    Goal.atLeast(8));

            List<String> stretches = new ArrayList<>();
            for (int i = 0; i < STRETCHES; i++) {
                stretches.add("%s/s, %s files, %s MB"
                        .formatted(
                                Figure.digits(many.rate(bench.steady().dividedBy(STRETCHES), call)),
                                total(tagus.folder().resolve("backends"), file -> 1),
                                total(tagus.folder().resolve("catalog"), File::length) >> 20));
            }
            bench.notes()
                    .accept("Inserts for %s s. After each tenth, the rate, the files and the catalog's size: %s."
                            .formatted(bench.steady().toSeconds(), String.join("; ", stretches)));
            Jdbc.expect(
                    "The number of inserted rows", Jdbc.number(tagus.root(), "SELECT COUNT(*) FROM events"), ids.get());
            Jdbc.expect(
                    "The number of inserted ids",
                    Jdbc.number(tagus.root(), "SELECT COUNT(DISTINCT id) FROM events"),
                    ids.get());
        }
    }

    /** Unlike a walk, this takes no offence at files that go meanwhile. */
    private static long total(Path path, ToLongFunction<File> measure) {
        File[] entries = path.toFile().listFiles();
        return entries == null
                ? measure.applyAsLong(path.toFile())
                : Arrays.stream(entries)
                        .mapToLong(entry -> total(entry.toPath(), measure))
                        .sum();
    }
}
