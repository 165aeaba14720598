package io.tagus.be.node.write;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.be.api.write.Fold;
import io.tagus.be.api.write.RowMerge;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.node.duck.Sql;
import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Makes one row of the rows with the same key. They have a table's columns as {@code c0, c1, ...}, keys first. */
record FoldSql(String table, List<RowMerge.Column> columns, int keyCount) {
    static FoldSql of(StageRequest request) {
        return new FoldSql(
                request.table(),
                request.columns().stream()
                        .map(column ->
                                new RowMerge.Column(column.name(), column.field(), column.nullable(), column.fold()))
                        .toList(),
                request.keyCount());
    }

    /** The rows of one statement, folded, from a table of routed rows. */
    String ofStatement(String rows, String order) {
        if (columns.stream().anyMatch(column -> column.fold().readsEarlier() && column.fold() != Fold.KEEP)) {
            return "SELECT %s, any_value(%s) AS %2$s FROM %s GROUP BY %s"
                    .formatted(values(order), ParquetWriter.SLOT, rows, keys());
        }
        String last = rank().stream()
                .mapToObj(rank ->
                        "SELECT rowid FROM %s QUALIFY row_number() OVER (PARTITION BY %s ORDER BY c%s DESC NULLS LAST, %s DESC) = 1"
                                .formatted(rows, keys(), rank, order))
                .findFirst()
                .orElse("SELECT arg_max(rowid, %s) FROM %s GROUP BY %s".formatted(order, rows, keys()));
        return "SELECT * FROM %s WHERE rowid IN (%s)".formatted(rows, last);
    }

    /** @param order a number that is higher for a later row */
    String select(String rows, String order) {
        return "SELECT %s FROM (%s) GROUP BY %s".formatted(values(order), rows, keys());
    }

    /** A SELECT that has a row if a partial update follows a deletion of its key: it could not tell which columns to keep. */
    Optional<String> deletionsUndone(String rows, String order) {
        return columns.stream().anyMatch(column -> column.fold() == Fold.KEEP)
                ? Optional.of(
                        "SELECT 1 FROM %s GROUP BY %s HAVING min(%s) FILTER (%s %% 2 = 1) < max(%3$s) FILTER (%4$s %% 2 = 0) LIMIT 1"
                                .formatted(rows, keys(), order, ParquetWriter.SLOT))
                : Optional.empty();
    }

    private OptionalInt rank() {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).fold() == Fold.RANK)
                .findFirst();
    }

    private String keys() {
        return Sql.columns(keyCount);
    }

    private String values(String order) {
        return Sql.list(
                columns.size(), i -> i < keyCount ? "c" + i : value("c" + i, columns.get(i), order) + " AS c" + i);
    }

    private String value(String name, RowMerge.Column column, String order) {
        return switch (column.fold()) {
            case REPLACE, RANK -> "arg_max_null(%s, %s)".formatted(name, order);
            case REPLACE_IF_NOT_NULL -> "arg_max(%s, %s)".formatted(name, order);
            case KEEP -> "arg_min_null(%s, %s)".formatted(name, order);
            case MIN -> "min(" + name + ")";
            case MAX -> "max(" + name + ")";
            case SUM -> sum("sum(" + name + ")", column);
            case BITMAP_UNION ->
                "list_sort(list_distinct(flatten(list(%s) FILTER (%1$s IS NOT NULL))))".formatted(name);
        };
    }

    private String sum(String total, RowMerge.Column column) {
        ColumnType type = column.field().type();
        String cast = "TRY_CAST(%s AS %s)".formatted(total, DuckDbSql.type(type));
        String fits = type.kind().isFloatingPoint() ? "isfinite(" + cast + ")" : cast + " IS NOT NULL";
        String message = "The SUM in column '%s' of table '%s' would be out of the range of %s. Nothing was written."
                .formatted(column.name(), table, type);
        return "CASE WHEN %s IS NULL OR %s THEN %s ELSE %s END"
                .formatted(total, fits, cast, DuckDbSql.raise(ErrorCode.OUT_OF_RANGE, DuckDbSql.text(message)));
    }
}
