package io.tagus.fe.engine.system;

import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.common.type.ValueText;
import io.tagus.fe.planner.context.OutputColumn;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Declares the columns of system tables and SHOW statements, and fits values to them. */
public final class Columns {
    private Columns() {}

    /** Names between blanks. Each is text, unless it ends in {@code :int} or {@code :time}. */
    public static List<OutputColumn> of(String declaration) {
        return Arrays.stream(declaration.strip().split("\\s+"))
                .map(Columns::column)
                .toList();
    }

    /** A row whose values have the classes of their columns' types. */
    public static List<@Nullable Object> row(List<OutputColumn> columns, @Nullable Object... values) {
        if (values.length != columns.size()) {
            throw new IllegalArgumentException(values.length + " values for the columns " + columns);
        }
        List<@Nullable Object> row = new ArrayList<>(values.length);
        for (int i = 0; i < values.length; i++) {
            row.add(fit(values[i], columns.get(i).type().kind()));
        }
        return row;
    }

    /** An instant as a session in the zone reads it, to the second. */
    public static LocalDateTime time(long millis, ZoneId zone) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone).withNano(0);
    }

    private static OutputColumn column(String word) {
        if (word.endsWith(":int")) {
            return OutputColumn.of(word.replace(":int", ""), ColumnType.BIGINT);
        }
        return OutputColumn.of(
                word.replace(":time", ""), word.endsWith(":time") ? ColumnType.DATETIME : ColumnType.VARCHAR);
    }

    private static @Nullable Object fit(@Nullable Object value, TypeKind kind) {
        if (value != null && kind.isText()) {
            return value instanceof Boolean ? value.toString() : ValueText.of(value);
        }
        return value instanceof Integer number && kind.isInteger() ? (Object) number.longValue() : value;
    }
}
