package io.tagus.be.api.query;

import io.tagus.be.api.file.Field;
import io.tagus.common.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The part of a query that one backend runs.
 *
 * @param sql one DuckDB SELECT made by the planner, never by a user. It may start with WITH. It reads each input, any
 *     number of times, as a table of the input's name with the columns {@code c0, c1, ...}
 * @param inputs by generated name
 * @param columns the types of the result's columns, which the SELECT yields as {@link DuckDbSql#type} maps them
 */
public record Fragment(String sql, Map<String, Input> inputs, List<ColumnType> columns) {
    /** One that yields just an input, which has these fields. */
    public static Fragment of(Input input, List<Field> fields) {
        return new Fragment(
                "FROM input0",
                Map.of("input0", input),
                fields.stream().map(Field::type).toList());
    }

    /** The same rows, with nested values and bitmaps as their text, which is how a {@link RowCursor} gives them. */
    public Fragment printed() {
        if (columns.stream().allMatch(type -> type.kind().isScalar())) {
            return this;
        }
        List<String> names = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (ColumnType type : columns) {
            String name = "p" + names.size();
            names.add(name);
            values.add(type.kind().isScalar() ? name : ValueSql.text(name, type));
        }
        return new Fragment(
                "SELECT %s FROM (%s) _printed(%s)".formatted(String.join(", ", values), sql, String.join(", ", names)),
                inputs,
                columns.stream()
                        .map(type -> type.kind().isScalar() ? type : ColumnType.STRING)
                        .toList());
    }

    /** A fragment that runs another on this one's rows, which take the place of the other's only input. */
    public Fragment then(Fragment next) {
        String names = IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).collect(Collectors.joining(", "));
        // The other's input may have the name of one of this fragment's, so it is declared in a scope of its own.
        String rest = next.sql;
        for (String input : next.inputs.keySet()) {
            rest = "WITH \"%s\" AS NOT MATERIALIZED (FROM _earlier) FROM (%s)".formatted(input, rest);
        }
        return new Fragment(
                "WITH _earlier(%s) AS NOT MATERIALIZED (%s) FROM (%s)".formatted(names, sql, rest),
                inputs,
                next.columns);
    }
}
