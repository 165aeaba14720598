package io.tagus.fe.server.mysql;

import io.tagus.common.ErrorCode;
import io.tagus.fe.engine.Answer;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.server.mysql.Replies.Status;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A connection's results that wait to be fetched, by prepared statement. Each is still a running query, with its files pinned. */
final class Cursors implements AutoCloseable {
    private static final int MOST_OPEN = 16;
    private static final int CURSOR_EXISTS = 0x40;
    private static final int LAST_ROW_SENT = 0x80;

    /** @param next has been read ahead, if there is one, so that the last row can be marked as such */
    private record Cursor(Answer answer, RowEncoder next, boolean hasNext) {}

    private final Session session;
    private final Link link;
    private final Map<Long, Cursor> open = new HashMap<>();

    Cursors(Session session, Link link) {
        this.session = session;
        this.link = link;
    }

    /** Sends the columns of a result, and takes over its answer. */
    void open(long statementId, Answer answer, List<OutputColumn> columns) {
        try {
            if (open.size() == MOST_OPEN) {
                throw ErrorCode.LIMIT_EXCEEDED.error(
                        "A connection may have %s open cursors. Close some results.", MOST_OPEN);
            }
            RowEncoder row = new BinaryRow(columns);
            open.put(statementId, new Cursor(answer, row, answer.nextRow(row)));
        } catch (RuntimeException | Error e) {
            answer.close();
            throw e;
        }
        answer.onCancel(link.wire()::wake);
        answer.suspend();
        link.replies().resultHeader(columns, status(CURSOR_EXISTS));
    }

    /** Sends up to so many rows. The last row, or an error, closes the cursor. */
    void fetch(long statementId, long count, Duration timeout) throws ConnectionClosed {
        Cursor cursor = open.remove(statementId);
        if (cursor == null) {
            throw ErrorCode.INVALID.error("The statement (%s) has no open cursor. Execute it again.", statementId);
        }
        Answer answer = cursor.answer;
        boolean more = false;
        try {
            answer.resume();
            boolean hasRow = cursor.hasNext;
            for (long sent = 0; hasRow && sent < count; sent++, hasRow = answer.nextRow(cursor.next)) {
                link.sendRow(cursor.next, timeout, answer::checkCancelled);
            }
            if (hasRow) {
                open.put(statementId, cursor);
                more = true;
            }
        } finally {
            if (more) {
                answer.suspend();
            } else {
                answer.close();
            }
        }
        link.replies().eof(status(more ? CURSOR_EXISTS : LAST_ROW_SENT));
    }

    void close(long statementId) {
        Cursor cursor = open.remove(statementId);
        if (cursor != null) {
            cursor.answer.close();
        }
    }

    @Override
    public void close() {
        List.copyOf(open.keySet()).forEach(this::close);
    }

    private Status status(int flag) {
        return new Status(Status.of(session).flags() | flag, 0);
    }
}
