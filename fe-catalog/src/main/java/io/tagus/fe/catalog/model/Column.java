package io.tagus.fe.catalog.model;

import io.tagus.common.type.Aggregation;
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
 * @param aggregation for a value column of an aggregate-key table; otherwise null
 * @param nowOnUpdate whether an update that gives it no value sets it to the time of the write
 */
public record Column(
        int fieldId,
        String name,
        ColumnType type,
        boolean nullable,
        @Nullable String defaultText,
        boolean defaultsToNow,
        boolean hidden,
        String comment,
        @Nullable Aggregation aggregation,
        boolean nowOnUpdate) {
    /** A column whose values are only ever what a write gives it. */
    public Column(
            int fieldId,
            String name,
            ColumnType type,
            boolean nullable,
            @Nullable String defaultText,
            boolean defaultsToNow,
            boolean hidden,
            String comment) {
        this(fieldId, name, type, nullable, defaultText, defaultsToNow, hidden, comment, null, false);
    }

    /** A visible column with no default and no comment. */
    public static Column of(int fieldId, String name, ColumnType type, boolean nullable) {
        return new Column(fieldId, name, type, nullable, null, false, false, "");
    }

    public @Nullable Object defaultValue() {
        return defaultText == null ? null : Values.convert(defaultText, type);
    }

    public Column withName(String next) {
        return new Column(
                fieldId, next, type, nullable, defaultText, defaultsToNow, hidden, comment, aggregation, nowOnUpdate);
    }

    public Column withDefaultText(String next) {
        return new Column(
                fieldId, name, type, nullable, next, defaultsToNow, hidden, comment, aggregation, nowOnUpdate);
    }

    public Column asHidden() {
        return new Column(
                fieldId, name, type, nullable, defaultText, defaultsToNow, true, comment, aggregation, nowOnUpdate);
    }
}
