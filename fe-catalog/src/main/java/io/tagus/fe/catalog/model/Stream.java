package io.tagus.fe.catalog.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over a table's changelog. It owns an offset for each partition, and outlives its table.
 *
 * @param viewId for an internal stream, the table of the materialized view that reads it and with which it goes
 */
public record Stream(
        long id,
        long databaseId,
        String name,
        String comment,
        long tableId,
        Type type,
        boolean showInitialRows,
        @Nullable Long viewId)
        implements Relation {

    /** Which rows a stream makes of the changes. */
    public enum Type {
        MIN_DELTA,
        APPEND_ONLY,
        DETAIL
    }

    @Override
    public List<Long> owners() {
        return viewId == null ? List.of(databaseId) : List.of(databaseId, viewId);
    }
}
