package io.tagus.fe.engine;

import io.tagus.be.api.query.ValueSink;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The result of a statement while it is being delivered. The statement, and its snapshot, last until it is closed. */
public final class Answer implements AutoCloseable {
    private final Execution execution;
    private final Result result;
    private boolean settled;

    private Answer(Execution execution, Result result) {
        this.execution = execution;
        this.result = result;
        this.settled = result instanceof Result.Ok;
    }

    /** Runs a statement. If it fails, its execution has been closed. */
    static Answer of(Execution execution, Supplier<Result> statement) {
        try {
            return new Answer(execution, statement.get());
        } catch (RuntimeException | Error e) {
            try (execution) {
                throw record(execution, e);
            }
        }
    }

    /** Its rows, if it has any, are read through {@link #nextRow}. */
    public Result result() {
        return result;
    }

    /** Null at the end. */
    public @Nullable List<@Nullable Object> nextRow() {
        List<@Nullable Object> row = new ArrayList<>();
        return nextRow(row::add) ? row : null;
    }

    /** Gives the next row's values to a sink. Returns false at the end. */
    public boolean nextRow(ValueSink sink) {
        checkCancelled();
        try {
            settled = !(result instanceof Result.Rows rows && rows.cursor().next(sink));
            return !settled;
        } catch (RuntimeException | Error e) {
            throw settle(e);
        }
    }

    /** Lets the session run other statements, until {@link #resume}. */
    public void suspend() {
        execution.suspend();
    }

    public void resume() {
        execution.resume();
    }

    public void onCancel(Runnable action) {
        execution.onCancel(action);
    }

    public void checkCancelled() {
        try {
            execution.checkCancelled();
        } catch (TagusException e) {
            throw settle(e);
        }
    }

    @Override
    public void close() {
        try (execution) {
            if (!settled) {
                execution.failed(ErrorCode.INTERRUPTED.error("The client did not read the whole result"));
            }
            if (result instanceof Result.Rows rows) {
                rows.cursor().close();
            }
        }
    }

    private TagusException settle(Throwable failure) {
        settled = true;
        return record(execution, failure);
    }

    private static TagusException record(Execution execution, Throwable failure) {
        Throwable cause = failure;
        // Work that is cancelled fails in many ways. Only a commit whose outcome is unknown says more than the cancel.
        if (!(failure instanceof TagusException error && error.code() == ErrorCode.STORAGE)) {
            try {
                execution.checkCancelled();
            } catch (TagusException cancelled) {
                cause = cancelled;
            }
        }
        Failures.logIfInternal(cause, execution.queryId());
        TagusException error = Failures.forClient(cause);
        execution.failed(error);
        return error;
    }
}
