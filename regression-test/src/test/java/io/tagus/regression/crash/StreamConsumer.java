package io.tagus.regression.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;

/** Moves a table's pending changes from its stream to its log. The writers check that each is in exactly one. */
final class StreamConsumer implements Client {
    private final String table;
    private long acknowledgedRows;

    StreamConsumer(String table) {
        this.table = table;
    }

    @Override
    public void step(Sql sql) throws SQLException {
        acknowledgedRows += sql.update("INSERT INTO " + table + "_log"
                + " SELECT writer, id, version, __DORIS_STREAM_CHANGE_TYPE_COL__ FROM " + table + "_stream");
    }

    @Override
    public void verify(Sql reader) throws SQLException {
        long logged = Long.parseLong(
                reader.rows("SELECT COUNT(*) FROM " + table + "_log").get(0));
        assertThat(logged).as("rows of %s_log", table).isGreaterThanOrEqualTo(acknowledgedRows);
        acknowledgedRows = logged;
    }
}
