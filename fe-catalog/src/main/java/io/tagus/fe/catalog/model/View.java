package io.tagus.fe.catalog.model;

import io.tagus.common.type.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plain view.
 *
 * @param columns as they were when the view was created
 * @param sql the query as the user wrote it
 * @param defaultDatabase where the query's unqualified names are looked up; empty if there was none
 */
public record View(
        long id, long databaseId, String name, String comment, List<Output> columns, String sql, String defaultDatabase)
        implements Relation {

    /**
     * A column of the view.
     *
     * @param source what the query calls it, by which it is found when a {@code *} has come to mean other columns. Older catalogs store none, and go by its place
     */
    public record Output(
            String name,
            ColumnType type,
            boolean nullable,
            String comment,
            @Nullable String source) {}
}
