package io.tagus.fe.engine.system;

import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes names, values, types and partition bounds so that the parser reads them back. */
public final class SqlText {
    private SqlText() {}

    public static String name(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static String names(List<Column> columns) {
        return columns.stream().map(column -> name(column.name())).collect(Collectors.joining(", "));
    }

    /** In single quotes, as MySQL's tools expect of defaults and comments. */
    public static String string(String text) {
        return "'" + escaped(text).replace("'", "''") + "'";
    }

    /** In double quotes, as properties and bounds are usually written. */
    public static String quoted(@Nullable String text) {
        return text == null ? "NULL" : "\"" + escaped(text).replace("\"", "\\\"") + "\"";
    }

    /** STRING goes by its alias {@code text}, which MySQL's drivers know. */
    public static String type(ColumnType type) {
        return type.kind() == TypeKind.STRING ? "text" : type.toString();
    }

    /** A column's default, without quotes; null if it has none. */
    public static @Nullable String defaultOf(Column column) {
        return column.defaultsToNow() ? now(column.type()) : column.defaultText();
    }

    /** The time of a write, for a column of the type. */
    public static String now(ColumnType type) {
        if (type.kind() == TypeKind.DATE) {
            return "CURRENT_DATE";
        }
        return type.scale() == 0 ? "CURRENT_TIMESTAMP" : "CURRENT_TIMESTAMP(" + type.scale() + ")";
    }

    /** What follows VALUES; empty for a partition that takes the rest. */
    public static String bounds(Bounds bounds) {
        if (bounds instanceof Bounds.Range range) {
            List<String> upper = range.upper();
            String end = upper == null ? "(MAXVALUE)" : tuple(upper);
            return range.lower().isEmpty() ? "LESS THAN " + end : "[" + tuple(range.lower()) + ", " + end + ")";
        }
        if (bounds instanceof Bounds.Listed listed) {
            return listed.tuples().stream()
                    .map(tuple -> tuple.size() == 1 ? quoted(tuple.get(0)) : tuple(tuple))
                    .collect(Collectors.joining(", ", "IN (", ")"));
        }
        return "";
    }

    private static String tuple(List<? extends @Nullable String> values) {
        return values.stream().map(SqlText::quoted).collect(Collectors.joining(", ", "(", ")"));
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\\\")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\0", "\\0");
    }
}
