package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;

/** Refreshes an aggregate view. A delta that is applied twice, or never, leaves its sums wrong for good. */
record ViewRefresher(String view, String query) implements Client {
    @Override
    public void step(Sql sql) throws SQLException {
        sql.update("REFRESH MATERIALIZED VIEW " + view + " INCREMENTAL SYNC");
    }

    @Override
    public void verify(Sql reader) throws SQLException {
        step(reader);
        assertThat(reader.rows("SELECT * FROM " + view)).as(view).isEqualTo(reader.rows(query));
    }
}
