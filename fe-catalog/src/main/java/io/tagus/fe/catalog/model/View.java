package io.tagus.fe.catalog.model;

import io.tagus.common.type.ColumnType;
import java.util.List;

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

    /** A column of the view. */
    public record Output(String name, ColumnType type, boolean nullable, String comment) {}
}
