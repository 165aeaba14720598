package io.tagus.be.api.query;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import org.jspecify.annotations.Nullable;

/** The pieces of DuckDB's SQL on which the planner and the backends agree. */
public final class DuckDbSql {
    /** Starts the text of an error that {@link #raise} made. The code's name, a colon and the message follow. */
    public static final String RAISED = "TAGUS:";

    private DuckDbSql() {}

    public static String type(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, BIGINT, FLOAT, DOUBLE, DATE ->
                type.kind().name();
            case INT -> "INTEGER";
            case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case DATETIME -> "TIMESTAMP";
            case CHAR, VARCHAR, STRING -> "VARCHAR";
        };
    }

    /** A constant of exactly the given type. */
    public static String literal(@Nullable Object value, ColumnType type) {
        return "CAST(" + (value == null ? "NULL" : text(ValueText.of(value))) + " AS " + type(type) + ")";
    }

    /** A text constant. DuckDB's parser stops at a NUL character, so that one is spelled out. */
    public static String text(String value) {
        String quoted = "'" + value.replace("'", "''") + "'";
        return value.indexOf('\0') < 0 ? quoted : "concat(" + quoted.replace("\0", "', chr(0), '") + ")";
    }

    /** An expression that fails the fragment with the given code, and the text that {@code messageSql} yields. */
    public static String raise(ErrorCode code, String messageSql) {
        return "error(concat('" + RAISED + code.name() + ":', " + messageSql + "))";
    }
}
