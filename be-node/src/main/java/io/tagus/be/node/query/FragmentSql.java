package io.tagus.be.node.query;

import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.node.duck.Sql;
import io.tagus.common.type.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Joins a fragment's SQL and its inputs into one SELECT, whose columns are {@code c0, c1, ...} of the stated types. */
public final class FragmentSql {
    private FragmentSql() {}

    /**
     * Inputs are never materialized: DuckDB would otherwise read one that is used twice in full, with no filter or
     * projection reaching its files.
     *
     * @param inputSql gives the SELECT that reads an input
     */
    public static String select(Fragment fragment, Function<Input, String> inputSql) {
        Map<String, Input> inputs = new TreeMap<>(fragment.inputs());
        String with = inputs.entrySet().stream()
                .map(input ->
                        "\"%s\" AS NOT MATERIALIZED (%s)".formatted(input.getKey(), inputSql.apply(input.getValue())))
                .collect(Collectors.joining(",\n"));
        List<ColumnType> types = fragment.columns();
        return "%sSELECT %s FROM (%s) _result(%s)"
                .formatted(
                        inputs.isEmpty() ? "" : "WITH " + with + "\n",
                        Sql.list(types.size(), i -> Sql.cast("r" + i, types.get(i)) + " AS c" + i),
                        fragment.sql(),
                        Sql.list(types.size(), i -> "r" + i));
    }
}
