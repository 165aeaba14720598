package io.tagus.be.node.duck;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.common.type.ColumnType;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Small pieces of SQL text. */
public final class Sql {
    private Sql() {}

    /** The items' texts, with commas between them. */
    public static <T> String list(List<T> items, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(", "));
    }

    /** The texts for 0 up to {@code count}, with commas between them. */
    public static String list(int count, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(Collectors.joining(", "));
    }

    /** The names {@code c0, c1, ...} of so many columns. */
    public static String columns(int count) {
        return IntStream.range(0, count).mapToObj(i -> "c" + i).collect(Collectors.joining(", "));
    }

    /** Whether two rows have the same {@code c0, c1, ...} up to a count. NULL equals NULL. */
    public static String sameKey(int count, String left, String right) {
        return IntStream.range(0, count)
                .mapToObj(i -> "(%s.c%s IS NOT DISTINCT FROM %s.c%2$s)".formatted(left, i, right))
                .collect(Collectors.joining(" AND "));
    }

    public static String path(Path path) {
        return DuckDbSql.text(path.toString());
    }

    public static String cast(String expression, ColumnType type) {
        return "CAST(" + expression + " AS " + DuckDbSql.type(type) + ")";
    }

    /** A SELECT of no rows, with the columns {@code c0, c1, ...}. */
    public static String noRows(List<ColumnType> types) {
        return "SELECT " + list(types.size(), i -> cast("NULL", types.get(i)) + " AS c" + i) + " WHERE false";
    }

    /** Creates a temporary table with the columns {@code c0, c1, ...}. */
    public static String createTable(String name, List<ColumnType> types) {
        return "CREATE TEMP TABLE " + name + " ("
                + list(types.size(), i -> "c" + i + " " + DuckDbSql.type(types.get(i))) + ")";
    }
}
