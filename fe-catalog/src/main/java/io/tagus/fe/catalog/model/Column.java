package io.tagus.fe.catalog.model;

import io.tagus.common.type.ColumnType;
import io.tagus.common.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table. Names ignore letter case.
 *
 * @param fieldId its Parquet field id, from 1
 * @param defaultText the default as text, or null if there is none. Rows older than the column read as this, also if
 *     {@code defaultsToNow}
 * @param defaultsToNow whether the default is the time of the write
 * @param hidden left out of {@code *}, of DESCRIBE and of an INSERT without a column list
 */
public record Column(
        int fieldId,
        String name,
        ColumnType type,
        boolean nullable,
        @Nullable String defaultText,
        boolean defaultsToNow,
        boolean hidden,
        String comment) {

    /** A visible column with no default and no comment. */
    public static Column of(int fieldId, String name, ColumnType type, boolean nullable) {
        return new Column(fieldId, name, type, nullable, null, false, false, "");
    }

    public @Nullable Object defaultValue() {
        return defaultText == null ? null : Values.convert(defaultText, type);
    }
}
