package io.tagus.be.node.write;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.write.Fold;
import io.tagus.be.api.write.Routing;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.node.duck.Sql;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.util.ArrayList;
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
        String number = request.routing().growth() == null
                ? routing.tabletNumber("spread", place(""))
                : routing.tabletNumberOrNull("spread");
        return route(numbered(rows), firstRandomBucket, number, "");
    }

    /** The distinct values that need a partition, as text, from a table of routed rows. */
    String unrouted(String table, Routing.Growth growth) {
        String unit = growth.unit();
        String values = Sql.list(request.routing().partitionColumns(), index -> {
            ColumnType type = request.columns().get(index).field().type();
            String value = unit == null
                    ? "c" + index
                    : Sql.cast("date_trunc(%s, c%s)".formatted(DuckDbSql.text(unit), index), type);
            return ConversionSql.convert(value, type, ColumnType.STRING, place(""));
        });
        return "SELECT DISTINCT %s FROM %s WHERE %s IS NULL ORDER BY ALL LIMIT %s"
                .formatted(values, table, ParquetWriter.SLOT, growth.most());
    }

    /** The fragment's rows, each with a {@code fault}: why its values do not fit their columns, or NULL. */
    String checked(String rows) {
        List<String> faults = new ArrayList<>();
        String deletion = "false";
        if (request.deleteSign().isPresent()) {
            int sign = request.deleteSign().getAsInt();
            faults.add(fault(sign, ColumnType.BOOLEAN, true, place(", delete sign")));
            deletion = deletion();
        }
        for (int i = 0; i < request.columns().size(); i++) {
            String fault = fault(request.columns().get(i));
            faults.add(ignoredInDeletions(i) ? "CASE WHEN NOT %s THEN %s END".formatted(deletion, fault) : fault);
        }
        return "SELECT *, CAST(coalesce(%s) AS VARCHAR) AS fault FROM (%s)"
                .formatted(String.join(", ", faults), numbered(rows));
    }

    /** Like {@link #select}, for the sound rows in a table of {@link #checked} ones. A row that no partition takes has a {@code fault}. */
    String routed(String checked, int firstRandomBucket) {
        String number = routing.tabletNumberOrNull("spread");
        String fault =
                ", CASE WHEN %s IS NULL THEN concat(%s) END AS fault".formatted(number, routing.refusal(place("")));
        return route(
                "SELECT * EXCLUDE (fault) FROM " + checked + " WHERE fault IS NULL", firstRandomBucket, number, fault);
    }

    private String numbered(String rows) {
        String record = isNumbered() ? "s" + request.recordNumber().getAsInt() : "0";
        return "SELECT *, %s AS %s FROM (%s) _rows(%s)"
                .formatted(
                        record, RECORD, rows, Sql.list(request.rows().columns().size(), i -> "s" + i));
    }

    private String route(String numbered, int firstRandomBucket, String tabletNumber, String moreColumns) {
        List<StageRequest.Column> columns = request.columns();
        String signed = "SELECT *, %s AS deletion FROM (%s)".formatted(deletion(), numbered);
        String converted = "SELECT %s, %s, deletion FROM (%s)"
                .formatted(Sql.list(columns.size(), i -> value(i) + " AS c" + i), RECORD, signed);
        String spread = routing.isRandom()
                ? "%s + %s // %s"
                        .formatted(firstRandomBucket, isNumbered() ? RECORD : "row_number() OVER ()", RANDOM_RUN_ROWS)
                : routing.hash();
        return "SELECT %s, %s, CAST((%s) * 2 + CAST(deletion AS INTEGER) AS BIGINT) AS %s%s FROM (SELECT *, %s AS spread FROM (%s))"
                .formatted(
                        Sql.columns(columns.size()),
                        RECORD,
                        tabletNumber,
                        ParquetWriter.SLOT,
                        moreColumns,
                        spread,
                        converted);
    }

    long tabletId(long slot) {
        return routing.tabletId(slot / 2);
    }

    /** SQL for the slot of a tablet's rows. */
    String slotOf(String tabletId) {
        return routing.numberOf(tabletId) + " * 2";
    }

    /** Each tablet has two slots: one for its rows, and one for the keys to delete. */
    static boolean holdsDeletions(long slot) {
        return slot % 2 == 1;
    }

    private String deletion() {
        if (request.deleteSign().isEmpty()) {
            return "false";
        }
        String sign = convert(request.deleteSign().getAsInt(), ColumnType.BOOLEAN, true, place(", delete sign"));
        return "coalesce(" + sign + ", false)";
    }

    private String value(int index) {
        StageRequest.Column column = request.columns().get(index);
        ColumnType type = column.field().type();
        String place = place(", column '" + column.name() + "'");
        String value;
        if (column.source() instanceof StageRequest.FromFragment source) {
            value = convert(source.index(), type, column.nullable(), place);
        } else if (column.source() instanceof StageRequest.Counter counter) {
            value = "CASE WHEN %s IS NULL THEN %s ELSE %s END"
                    .formatted(
                            CountedRows.NUMBER,
                            counter.given().isPresent()
                                    ? convert(counter.given().getAsInt(), type, false, place)
                                    : "NULL",
                            ConversionSql.convert(CountedRows.NUMBER, ColumnType.BIGINT, type, place));
        } else {
            value = DuckDbSql.literal(((StageRequest.Constant) column.source()).value(), type);
        }
        if (!column.nullable()) {
            value = "coalesce(%s, %s)"
                    .formatted(
                            value, DuckDbSql.raise(ErrorCode.NULL_NOT_ALLOWED, place + ", 'the value cannot be NULL'"));
        }
        return ignoredInDeletions(index) ? "CASE WHEN NOT deletion THEN " + value + " END" : value;
    }

    private boolean ignoredInDeletions(int index) {
        return request.deleteSign().isPresent()
                && index >= request.keyCount()
                && request.columns().get(index).fold() != Fold.RANK
                && !request.routing().partitionColumns().contains(index);
    }

    private String fault(StageRequest.Column column) {
        String place = place(", column '" + column.name() + "'");
        String missing = "concat(" + place + ", 'the value cannot be NULL')";
        if (column.source() instanceof StageRequest.FromFragment source) {
            String fault = fault(source.index(), column.field().type(), column.nullable(), place);
            return column.nullable()
                    ? fault
                    : "CASE WHEN s%s IS NULL THEN %s ELSE %s END".formatted(source.index(), missing, fault);
        }
        if (column.source() instanceof StageRequest.Counter counter) {
            return counter.given().isEmpty()
                    ? "NULL"
                    : "CASE WHEN %s IS NULL THEN %s END"
                            .formatted(
                                    CountedRows.NUMBER,
                                    fault(
                                            counter.given().getAsInt(),
                                            column.field().type(),
                                            false,
                                            place));
        }
        return column.nullable() || ((StageRequest.Constant) column.source()).value() != null ? "NULL" : missing;
    }

    private String fault(int source, ColumnType to, boolean nullable, String place) {
        return unlessEmpty(
                source,
                to,
                nullable,
                ConversionSql.fault("s" + source, request.rows().columns().get(source), to, place));
    }

    private String convert(int source, ColumnType to, boolean nullable, String place) {
        ColumnType from = request.rows().columns().get(source);
        return unlessEmpty(source, to, nullable, ConversionSql.convert("s" + source, from, to, place));
    }

    /** In a loaded file, an empty field is NULL for a nullable column that is not text. */
    private String unlessEmpty(int source, ColumnType to, boolean nullable, String converted) {
        ColumnType from = request.rows().columns().get(source);
        boolean emptyIsNull =
                isNumbered() && nullable && from.kind().isText() && !to.kind().isText();
        return emptyIsNull ? "CASE WHEN s" + source + " <> '' THEN " + converted + " END" : converted;
    }

    /** SQL for the words that start a row's error. */
    private String place(String column) {
        String where = "table '" + request.table() + "'" + column + ": ";
        return isNumbered()
                ? "concat('Cannot load %s ', %s, %s)".formatted(recordName(), RECORD, DuckDbSql.text(" into " + where))
                : DuckDbSql.text("Insert has filtered data in strict mode: " + where);
    }

    private String recordName() {
        for (Input input : request.rows().inputs().values()) {
            if (input instanceof Input.Parquet) {
                return "row";
            }
            if (input instanceof Input.Text text && text.reading().json() != null) {
                return "JSON record";
            }
        }
        return "the record on line";
    }

    private boolean isNumbered() {
        return request.recordNumber().isPresent();
    }
}
