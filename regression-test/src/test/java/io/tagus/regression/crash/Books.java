package io.tagus.regression.crash;

import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Two tables with a stream and a log each, a view, and the clients that work on them. */
final class Books {
    private static final String TOTALS =
            "SELECT writer, COUNT(*) AS n, SUM(version) AS total FROM crash.accounts GROUP BY writer";

    private Books() {}

    static void create(Sql root, String allocation) throws SQLException {
        root.update("CREATE DATABASE crash PROPERTIES ('replication_allocation' = '" + allocation + "')");
        createTable(root, "crash.events", "DUPLICATE", "");
        createTable(root, "crash.accounts", "UNIQUE", ", 'changelog.need_historical_value' = 'true'");
        root.update("CREATE MATERIALIZED VIEW crash.totals BUILD DEFERRED REFRESH INCREMENTAL ON MANUAL"
                + " DISTRIBUTED BY RANDOM BUCKETS 2 AS " + TOTALS);
    }

    static List<Client> clients(Random random, Client... more) {
        Stream<Client> usual = Stream.of(
                new Writer("crash.events", 1, false, random.nextLong()),
                new Writer("crash.events", 2, false, random.nextLong()),
                new Writer("crash.accounts", 1, true, random.nextLong()),
                new Writer("crash.accounts", 2, true, random.nextLong()),
                new StreamConsumer("crash.events"),
                new StreamConsumer("crash.accounts"),
                new ViewRefresher("crash.totals", TOTALS));
        return Stream.concat(usual, Stream.of(more)).toList();
    }

    private static void createTable(Sql root, String table, String model, String properties) throws SQLException {
        root.update("""
                CREATE TABLE %s (writer INT NOT NULL, side INT NOT NULL, id INT NOT NULL, version INT)
                %s KEY(writer, side, id)
                PARTITION BY LIST (side) (PARTITION even VALUES IN ('0'), PARTITION odd VALUES IN ('1'))
                DISTRIBUTED BY HASH(id) BUCKETS 2 PROPERTIES ('changelog.enable' = 'true'%s)
                """.formatted(table, model, properties));
        root.update("CREATE STREAM %s_stream ON TABLE %s PROPERTIES ('type' = 'detail')".formatted(table, table));
        root.update("CREATE TABLE " + table + "_log (writer INT, id INT, version INT, kind VARCHAR(16))"
                + " DISTRIBUTED BY HASH(id) BUCKETS 2");
    }
}
