package io.tagus.be.node.write;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.node.duck.Sql;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.util.List;

/** The SELECT that checks a write's rows, converts them to the table's columns, and routes them. */
final class StageSql {
    /** The column that holds a record's number, in a request that has them. */
    static final String RECORD = "record";
    /** Random distribution moves on to the next bucket after this many rows, so that a small write makes one file. */
    private static final int RANDOM_RUN_ROWS = 65_536;

    private final StageRequest request;
    private final RoutingSql routing;

    StageSql(StageRequest request) {
        this.request = request;
        this.routing = new RoutingSql(
                request.routing(),
                request.columns().stream().map(column -> column.field().type()).toList());
    }

    /**
     * Yields the table's columns as {@code c0, c1, ...}, then {@link #RECORD} and {@link ParquetWriter#SLOT}.
     *
     * @param rows the fragment's SELECT
     * @param firstRandomBucket where random distribution starts
     */
    String select(String rows, int firstRandomBucket) {
        List<StageRequest.Column> columns = request.columns();
        int width = request.rows().columns().size();
        String record = isNumbered() ? "s" + request.recordNumber().getAsInt() : "0";
        String signed = "SELECT *, %s AS %s, %s AS deletion FROM (%s) _rows(%s)"
                .formatted(record, RECORD, deletion(record), rows, Sql.list(width, i -> "s" + i));
        String converted = "SELECT %s, %s, deletion FROM (%s)"
                .formatted(Sql.list(columns.size(), i -> value(i) + " AS c" + i), RECORD, signed);
        String spread = routing.isRandom()
                ? "%s + %s // %s"
                        .formatted(firstRandomBucket, isNumbered() ? RECORD : "row_number() OVER ()", RANDOM_RUN_ROWS)
                : routing.hash();
        return "SELECT %s, %s, CAST((%s) * 2 + CAST(deletion AS INTEGER) AS BIGINT) AS %s FROM (SELECT *, %s AS spread FROM (%s))"
                .formatted(
                        Sql.list(columns.size(), i -> "c" + i),
                        RECORD,
                        routing.tabletNumber("spread", place(RECORD, "")),
                        ParquetWriter.SLOT,
                        spread,
                        converted);
    }

    long tabletId(long slot) {
        return routing.tabletId(slot / 2);
    }

    /** Each tablet has two slots: one for its rows, and one for the keys to delete. */
    static boolean holdsDeletions(long slot) {
        return slot % 2 == 1;
    }

    private String deletion(String record) {
        if (request.deleteSign().isEmpty()) {
            return "false";
        }
        String sign =
                convert(request.deleteSign().getAsInt(), ColumnType.BOOLEAN, true, place(record, ", delete sign"));
        return "coalesce(" + sign + ", false)";
    }

    private String value(int index) {
        StageRequest.Column column = request.columns().get(index);
        ColumnType type = column.field().type();
        String place = place(RECORD, ", column '" + column.name() + "'");
        String value = column.source() instanceof StageRequest.FromFragment source
                ? convert(source.index(), type, column.nullable(), place)
                : DuckDbSql.literal(((StageRequest.Constant) column.source()).value(), type);
        if (!column.nullable()) {
            value = "coalesce(%s, %s)"
                    .formatted(
                            value, DuckDbSql.raise(ErrorCode.NULL_NOT_ALLOWED, place + ", 'the value cannot be NULL'"));
        }
        boolean ignoredInDeletions = request.deleteSign().isPresent()
                && index >= request.keyCount()
                && !request.routing().partitionColumns().contains(index);
        return ignoredInDeletions ? "CASE WHEN NOT deletion THEN " + value + " END" : value;
    }

    private String convert(int source, ColumnType to, boolean nullable, String place) {
        ColumnType from = request.rows().columns().get(source);
        String converted = ConversionSql.convert("s" + source, from, to, place);
        boolean emptyIsNull =
                isNumbered() && nullable && from.kind().isText() && !to.kind().isText();
        return emptyIsNull ? "CASE WHEN s" + source + " <> '' THEN " + converted + " END" : converted;
    }

    /** SQL for the words that start a row's error. */
    private String place(String record, String column) {
        String where = "table '" + request.table() + "'" + column + ": ";
        return isNumbered()
                ? "concat('Cannot load the record on line ', %s, %s)"
                        .formatted(record, DuckDbSql.text(" into " + where))
                : DuckDbSql.text("Insert has filtered data in strict mode: " + where);
    }

    private boolean isNumbered() {
        return request.recordNumber().isPresent();
    }
}
