package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What makes a table a materialized view. The table holds the name, the rights and the rows, and owns this entity, the
 * view's tasks and its internal streams.
 *
 * @param ownerId the user with whose rights and resource groups it is refreshed
 * @param incremental whether its storage and streams allow a refresh by delta
 * @param baseline what its rows stand for; null until the first refresh
 */
public record MaterializedView(
        long id,
        long tableId,
        long ownerId,
        Definition definition,
        boolean incremental,
        @Nullable Baseline baseline) implements Entity {

    /** How a refresh is asked for. */
    public enum Method {
        AUTO,
        COMPLETE,
        INCREMENTAL,
        INCREMENTAL_FALLBACK;

        /** As statements spell it. */
        public String sql() {
            return name().replace('_', ' ');
        }
    }

    /**
     * What CREATE said.
     *
     * @param sql the query as the user wrote it
     * @param defaultDatabase where its unqualified names are looked up; empty if there was none
     * @param timeZone the creating session's, in which every refresh evaluates the query
     * @param columnNames empty to take the query's
     * @param keyColumns empty if there was no KEY clause
     * @param hashColumns empty unless it is distributed by hash
     * @param properties those that are the view's own, not its storage's
     */
    public record Definition(
            String sql,
            String defaultDatabase,
            String timeZone,
            List<String> columnNames,
            List<String> keyColumns,
            List<String> hashColumns,
            Map<String, String> properties,
            boolean deferred,
            Method method) {}

    /**
     * What the last successful refresh read.
     *
     * @param plainViews the plain views that the query went through
     */
    public record Baseline(List<Input> inputs, List<PlainView> plainViews) {}

    /** A plain view as a refresh found it, with a digest of its definition. */
    public record PlainView(long viewId, String digest) {}

    /**
     * A table as a refresh found it. Any write raises {@code tso}, and the loss of a partition's rows lowers {@code
     * writtenPartitions}, so an equal value means equal rows.
     *
     * @param tso that of its last commit
     * @param writtenPartitions how many of its partitions had ever been written
     */
    public record Input(long tableId, long tso, int writtenPartitions) {}

    @Override
    public List<Long> owners() {
        return List.of(tableId);
    }

    public MaterializedView withBaseline(Baseline next) {
        return new MaterializedView(id, tableId, ownerId, definition, incremental, next);
    }
}
