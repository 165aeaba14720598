package io.tagus.fe.planner.context;

import io.tagus.common.type.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a result.
 *
 * @param name its alias, its name as written, or the source text of its expression
 * @param origin the table column that it shows unchanged, if any
 */
public record OutputColumn(
        String name,
        ColumnType type,
        boolean nullable,
        @Nullable Origin origin) {
    /** A column of a table. */
    public record Origin(String database, String table, String column) {}

    public static OutputColumn of(String name, ColumnType type) {
        return new OutputColumn(name, type, true, null);
    }
}
