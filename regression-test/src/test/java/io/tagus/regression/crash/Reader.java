package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;

/** Reads an append-only table over and over. It must see whole statements, each once, and never fewer than before. */
final class Reader implements Client {
    private final String table;
    private long seen;

    Reader(String table) {
        this.table = table;
    }

    /** How many statements the table holds. */
    static long statementsIn(Sql sql, String table) throws SQLException {
        List<String> sizes =
                sql.rows("SELECT COUNT(*), COUNT(DISTINCT id) FROM " + table + " GROUP BY writer, version");
        assertThat(sizes)
                .as("rows of each statement in %s", table)
                .allMatch((Writer.ROWS_PER_STATEMENT + " " + Writer.ROWS_PER_STATEMENT)::equals);
        return sizes.size();
    }

    @Override
    public void step(Sql sql) throws SQLException {
        long now = statementsIn(sql, table);
        assertThat(now).as("statements in %s", table).isGreaterThanOrEqualTo(seen);
        seen = now;
    }

    @Override
    public void verify(Sql reader) throws SQLException {
        step(reader);
    }
}
