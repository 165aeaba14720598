package io.tagus.be.node.write;

import io.tagus.be.api.write.StageRequest;
import io.tagus.be.api.write.Staged;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Task;
import io.tagus.common.ErrorCode;

/**
 * A write's rows, with the numbers of its {@link StageRequest.Counter}, if it has one.
 *
 * @param select yields the fragment's columns, then {@link #NUMBER}, which is NULL where a row has its own value
 */
record CountedRows(String select, Staged.Numbers numbers) {
    static final String NUMBER = "counted";

    static CountedRows of(Task task, StageRequest request, String rows) {
        for (StageRequest.Column column : request.columns()) {
            if (column.source() instanceof StageRequest.Counter counter) {
                return count(task, request, rows, counter);
            }
        }
        return new CountedRows(rows, Staged.Numbers.NONE);
    }

    private static CountedRows count(Task task, StageRequest request, String rows, StageRequest.Counter counter) {
        String table = task.keep("FROM (%s) _rows(%s)"
                .formatted(rows, Sql.list(request.rows().columns().size(), i -> "s" + i)));
        String given = counter.given().isPresent() ? "s" + counter.given().getAsInt() : "NULL";
        String lacking =
                "(coalesce(CAST(%s AS VARCHAR), '') IN (''%s))".formatted(given, counter.countsZero() ? ", '0'" : "");
        long[] found = task.list(
                        "SELECT coalesce(max(TRY_CAST(%s AS BIGINT)), 0), count(*) FILTER %s FROM %s"
                                .formatted(given, lacking, table),
                        row -> new long[] {row.getLong(1), row.getLong(2)})
                .get(0);
        long last = Math.max(counter.after(), found[0]);
        long wanted = found[1];
        if (wanted > Long.MAX_VALUE - last) {
            throw ErrorCode.OUT_OF_RANGE.error(
                    "The AUTO_INCREMENT column of table '%s' has reached the largest BIGINT. Give the rows values of their own.",
                    request.table());
        }
        String order = request.recordNumber().isPresent()
                ? "s" + request.recordNumber().getAsInt()
                : "rowid";
        return new CountedRows(
                "SELECT *, CASE WHEN %1$s THEN %2$s + count(*) FILTER %1$s OVER (ORDER BY %3$s) END AS %4$s FROM %5$s ORDER BY %3$s"
                        .formatted(lacking, last, order, NUMBER, table),
                new Staged.Numbers(wanted == 0 ? 0 : last + 1, last + wanted));
    }
}
