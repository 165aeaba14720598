package io.tagus.fe.engine.view;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.stream.MaterializedViews;
import io.tagus.fe.catalog.stream.RefreshTasks;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.session.Sessions;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.engine.write.Writes;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Runs a task as a statement of the view's owner, and records in the task why it failed, if it did. */
public final class Refresher {
    private static final Logger LOG = LogManager.getLogger(Refresher.class);

    private final Sequencer sequencer;
    private final Sessions sessions;
    private final Queries queries;
    private final Writes writes;

    public Refresher(Sequencer sequencer, Sessions sessions, Queries queries, Writes writes) {
        this.sequencer = sequencer;
        this.sessions = sessions;
        this.queries = queries;
        this.writes = writes;
    }

    public void run(RefreshTask task) {
        try {
            CatalogState state = sequencer.current();
            state.find(Table.class, task.tableId()).ifPresent(storage -> runAsOwner(state, storage, task));
        } catch (TagusException e) {
            if (e.code().kind() == ErrorCode.Kind.INTERNAL) {
                LOG.error("Refresh task {} failed", task.queuedTso(), e);
            }
            fail(task, null, e.getMessage());
        } catch (RuntimeException | Error e) {
            LOG.error("Refresh task {} failed", task.queuedTso(), e);
            fail(
                    task,
                    null,
                    "Internal error (%s). See the server's log."
                            .formatted(e.getClass().getSimpleName()));
        }
    }

    private void runAsOwner(CatalogState state, Table storage, RefreshTask task) {
        MaterializedView view = MaterializedViews.of(state, storage).orElseThrow();
        User owner = state.find(User.class, view.ownerId())
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "The user who created materialized view '%s' has been dropped, and a refresh runs with that "
                                + "user's rights. Drop the view and create it again.",
                        storage.name()));
        String database = view.definition().defaultDatabase();
        String text = "REFRESH MATERIALIZED VIEW %s.%s %s"
                .formatted(
                        state.databaseOf(storage).name(),
                        storage.name(),
                        task.method().sql());
        try (Session session = sessions.background(owner, database.isEmpty() ? null : database);
                Execution execution = session.start(text)) {
            try {
                session.variables()
                        .set(SystemVariables.TIME_ZONE, view.definition().timeZone());
                sequencer.commit(RefreshTasks.start(task.id(), execution.queryId()));
                new Refresh(sequencer, queries, writes, execution, task).run();
            } catch (RefreshFailure failure) {
                String message = failure.describe(storage.name());
                execution.failed(ErrorCode.INVALID.error("%s", message));
                fail(task, failure.reason(), message);
            } catch (TagusException e) {
                execution.failed(e);
                throw e;
            }
        }
    }

    private void fail(RefreshTask task, RefreshTask.@Nullable Reason reason, String message) {
        try {
            sequencer.commit(RefreshTasks.fail(task.id(), reason, message));
        } catch (TagusException e) {
            LOG.error("Could not record that refresh task {} failed", task.queuedTso(), e);
        }
    }
}
