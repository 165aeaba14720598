package io.tagus.fe.engine.statement.show;

import io.tagus.common.type.ColumnType;
import io.tagus.common.type.ValueText;
import io.tagus.fe.engine.system.Columns;
import io.tagus.fe.engine.system.LikePattern;
import io.tagus.fe.planner.context.OutputColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns of a SHOW statement, and its rows as they are added. */
public final class Report {
    private final List<OutputColumn> columns;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();
    private int likeColumn;
    private boolean likeIsCaseSensitive;

    private Report(List<OutputColumn> columns) {
        this.columns = List.copyOf(columns);
    }

    /** Columns of text. */
    public static Report of(String... names) {
        return of(Arrays.stream(names)
                .map(name -> OutputColumn.of(name, ColumnType.VARCHAR))
                .toList());
    }

    public static Report of(List<OutputColumn> columns) {
        return new Report(columns);
    }

    /** Adds a row. A text column takes any value, and an integer column any whole number. */
    public Report add(@Nullable Object... values) {
        rows.add(Columns.row(columns, values));
        return this;
    }

    /** Sets the column that LIKE tests. Otherwise that is the first, in any letter case. */
    public Report likeOn(int column, boolean caseSensitive) {
        likeColumn = column;
        likeIsCaseSensitive = caseSensitive;
        return this;
    }

    List<OutputColumn> columns() {
        return columns;
    }

    List<List<@Nullable Object>> rowsLike(@Nullable String pattern) {
        if (pattern == null) {
            return rows;
        }
        LikePattern like = new LikePattern(pattern, likeIsCaseSensitive);
        return rows.stream()
                .filter(row -> {
                    Object value = row.get(likeColumn);
                    return value != null && like.matches(ValueText.of(value));
                })
                .toList();
    }
}
