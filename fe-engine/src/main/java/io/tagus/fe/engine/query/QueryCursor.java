package io.tagus.fe.engine.query;

import io.tagus.be.api.query.RowCursor;
import io.tagus.common.TagusException;
import io.tagus.fe.engine.session.Execution;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A running query's rows. It has fetched the first, and holds no more than the batch that the next is in. */
final class QueryCursor implements RowCursor {
    private final Execution execution;
    private final RowCursor rows;
    private final Deque<Runnable> cleanups = new ArrayDeque<>();
    private @Nullable List<@Nullable Object> first;
    private boolean ended;

    private QueryCursor(Execution execution, RowCursor rows) {
        this.execution = execution;
        this.rows = rows;
    }

    /** @param release runs once, when the query ends in any way, also if it never starts */
    static QueryCursor open(Execution execution, Supplier<RowCursor> start, Runnable release) {
        Runnable undo = release;
        try {
            QueryCursor cursor = new QueryCursor(execution, start.get());
            cursor.onClose(release);
            undo = cursor::close;
            cursor.first = cursor.fetch();
            undo = () -> {};
            return cursor;
        } finally {
            undo.run();
        }
    }

    void onClose(Runnable cleanup) {
        cleanups.push(cleanup);
    }

    @Override
    public @Nullable List<@Nullable Object> next() {
        List<@Nullable Object> row = first;
        first = null;
        return row != null || ended ? row : fetch();
    }

    @Override
    public void close() {
        ended = true;
        try {
            rows.close();
        } finally {
            while (!cleanups.isEmpty()) {
                cleanups.pop().run();
            }
        }
    }

    private @Nullable List<@Nullable Object> fetch() {
        execution.checkCancelled();
        try {
            List<@Nullable Object> row = rows.next();
            ended = row == null;
            return row;
        } catch (TagusException e) {
            // A backend knows that it was interrupted, but only the statement knows why.
            execution.checkCancelled();
            throw e;
        }
    }
}
