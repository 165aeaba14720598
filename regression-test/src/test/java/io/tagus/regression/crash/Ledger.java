package io.tagus.regression.crash;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A table that one client writes numbered batches to, each across all tablets, so that any reader can tell at any
 * moment whether an answer is right. With unique keys, each batch replaces the one before.
 */
final class Ledger {
    private static final int ROWS = 12;

    private final String table;
    private final boolean uniqueKeys;
    private volatile int acknowledged;

    Ledger(String table, boolean uniqueKeys) {
        this.table = table;
        this.uniqueKeys = uniqueKeys;
    }

    void create(Sql sql) throws SQLException {
        sql.update("CREATE TABLE %s (id INT NOT NULL, batch INT) %s KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 3"
                .formatted(table, uniqueKeys ? "UNIQUE" : "DUPLICATE"));
    }

    /** A batch that fails is sent again by the next call, so one that was written in spite of its error shows twice. */
    void write(Sql sql) throws SQLException {
        int batch = acknowledged + 1;
        sql.update("INSERT INTO " + table + " VALUES "
                + IntStream.range(0, ROWS)
                        .mapToObj(id -> "(" + id + ", " + batch + ")")
                        .collect(joining(", ")));
        acknowledged = batch;
    }

    /** Whole batches, each once, up to at least the last that was acknowledged before the read. */
    void check(Sql sql) throws SQLException {
        int before = acknowledged;
        List<String> rows = sql.rows("SELECT MAX(batch), COUNT(*), SUM(batch), SUM(id) FROM " + table);
        int after = acknowledged;
        assertThat(rows)
                .as("%s, read between batches %s and %s", table, before, after)
                .singleElement()
                .isIn(IntStream.rangeClosed(before, after + 1)
                        .mapToObj(this::totals)
                        .toList());
    }

    private String totals(int last) {
        int batches = uniqueKeys ? 1 : last;
        int numbers = uniqueKeys ? last : last * (last + 1) / 2;
        return "%d %d %d %d".formatted(last, batches * ROWS, numbers * ROWS, batches * ROWS * (ROWS - 1) / 2);
    }
}
