package io.tagus.fe.engine.query;

import io.tagus.be.api.query.RowCursor;
import io.tagus.be.api.query.ValueSink;
import io.tagus.common.TagusException;
import io.tagus.fe.engine.session.Execution;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A running query's rows. The first of them are read before any is given out, since only until then can the query
 * start again elsewhere. So a backend's death never fails a small result. The rest are read a batch at a time.
 */
final class QueryCursor implements RowCursor {
    private static final long HELD_BACK_BYTES = 2 << 20;
    /** About what a row's list, or a value without its text, takes on the heap. */
    private static final long OBJECT_BYTES = 32;

    private final Execution execution;
    private final RowCursor rows;
    private final Runnable release;
    private final Queue<List<@Nullable Object>> heldBack = new ArrayDeque<>();
    private boolean ended;
    private boolean closed;

    private QueryCursor(Execution execution, RowCursor rows, Runnable release) {
        this.execution = execution;
        this.rows = rows;
        this.release = release;
    }

    /** @param release runs once, when the query ends in any way, also if it never starts */
    static QueryCursor open(Execution execution, Supplier<RowCursor> start, Runnable release) {
        Runnable undo = release;
        try {
            QueryCursor cursor = new QueryCursor(execution, start.get(), release);
            undo = cursor::close;
            cursor.readAhead();
            undo = () -> {};
            return cursor;
        } finally {
            undo.run();
        }
    }

    @Override
    public @Nullable List<@Nullable Object> next() {
        List<@Nullable Object> row = heldBack.poll();
        return (row != null || ended) ? row : fetch();
    }

    @Override
    public boolean next(ValueSink sink) {
        return (heldBack.isEmpty() && !ended) ? fetch(sink) : RowCursor.super.next(sink);
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        ended = true;
        heldBack.clear();
        try {
            rows.close();
        } finally {
            release.run();
        }
    }

    private void readAhead() {
        long bytes = 0;
        while (!ended && bytes < HELD_BACK_BYTES) {
            List<@Nullable Object> row = fetch();
            if (row != null) {
                heldBack.add(row);
                bytes += bytesOf(row);
            }
        }
    }

    private static long bytesOf(List<@Nullable Object> row) {
        long bytes = OBJECT_BYTES;
        for (Object value : row) {
            bytes += OBJECT_BYTES + (value instanceof String text ? text.length() : 0);
        }
        return bytes;
    }

    private @Nullable List<@Nullable Object> fetch() {
        List<@Nullable Object> row = new ArrayList<>();
        return fetch(row::add) ? row : null;
    }

    private boolean fetch(ValueSink sink) {
        execution.checkCancelled();
        try {
            ended = !rows.next(sink);
            return !ended;
        } catch (TagusException e) {
            // A backend knows that it was interrupted, but only the statement knows why.
            execution.checkCancelled();
            throw e;
        }
    }
}
