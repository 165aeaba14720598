package io.tagus.fe.engine.view;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Sequencer;
import io.tagus.fe.catalog.model.MaterializedView;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.catalog.stream.RefreshTasks;
import io.tagus.fe.cluster.table.TableCreator;
import io.tagus.fe.engine.query.Queries;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.session.Sessions;
import io.tagus.fe.engine.write.Writes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Runs a task as a statement of the view's owner, and records in the task why it failed, if it did. */
public final class Refresher {
    private static final Logger LOG = LogManager.getLogger(Refresher.class);
    private static final int MOST_SYNCS = 10;

    /** What all refreshes of a server share. */
    public record Services(
            Sequencer sequencer, Sessions sessions, Queries queries, Writes writes, TableCreator tables) {}

    private final Services services;
    private final Sequencer sequencer;
    /** By task id. */
    private final Map<Long, Execution> running = new ConcurrentHashMap<>();

    public Refresher(Services services) {
        this.services = services;
        this.sequencer = services.sequencer();
    }

    public void run(RefreshTask task) {
        try {
            CatalogState state = sequencer.current();
            state.find(Table.class, task.tableId())
                    .ifPresent(storage -> runAsOwner(StoredView.of(state, storage.id()), state, task));
        } catch (TagusException e) {
            if (e.code().kind() == ErrorCode.Kind.INTERNAL) {
                LOG.error("Refresh task {} failed", task.queuedTso(), e);
            }
            fail(task, null, List.of(), e.getMessage());
        } catch (RuntimeException | Error e) {
            LOG.error("Refresh task {} failed", task.queuedTso(), e);
            fail(
                    task,
                    null,
                    List.of(),
                    "Internal error (%s). See the server's log."
                            .formatted(e.getClass().getSimpleName()));
        }
    }

    /** Stops the work of a task that can no longer commit, if it is running. */
    public void stop(RefreshTask task, String why) {
        Optional.ofNullable(running.get(task.id())).ifPresent(execution -> execution.cancel(why));
    }

    private void runAsOwner(StoredView stored, CatalogState state, RefreshTask task) {
        String name = stored.storage().name();
        User owner = state.find(User.class, stored.view().ownerId())
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "The user who created materialized view '%s' has been dropped, and a refresh runs with that "
                                + "user's rights. Drop the view and create it again.",
                        name));
        String text = "REFRESH MATERIALIZED VIEW %s.%s %s"
                .formatted(stored.database().name(), name, task.method().sql());
        try (Session session = stored.session(services.sessions(), owner);
                Execution execution = session.start(text)) {
            running.put(task.id(), execution);
            Refresh refresh = null;
            try {
                start(task, execution);
                refresh = new Refresh(services, execution, task, bind(task, execution));
                refresh.run();
            } catch (RefreshFailure failure) {
                execution.failed(ErrorCode.INVALID.error("%s", failure.describe(name)));
                fail(
                        task,
                        failure.reason(),
                        refresh == null ? List.of() : refresh.rebuilding(),
                        failure.describe(name));
            } catch (TagusException e) {
                execution.failed(e);
                if (refresh != null) {
                    fail(task, refresh.reason(), List.of(), e.getMessage());
                }
                throw e;
            } catch (RuntimeException | Error e) {
                execution.failed(ErrorCode.INTERNAL.error(
                        "Internal error (%s)", e.getClass().getSimpleName()));
                throw e;
            } finally {
                running.remove(task.id());
            }
        }
    }

    /** The catalog is read after the start, because a commit before it finds the task waiting and queues no other. */
    private void start(RefreshTask task, Execution execution) {
        sequencer.commit(draft -> {
            RefreshTasks.start(task.id(), execution.queryId()).applyTo(draft);
            MaterializedView view = StoredView.of(draft.state(), task.tableId()).view();
            Baselines.invalidation(draft.state(), view).ifPresent(why -> draft.put(view.invalidated(why)));
        });
        execution.renewSnapshot();
    }

    /** The view in a catalog value in which it has the partitions that it should. */
    private BoundView bind(RefreshTask task, Execution execution) throws RefreshFailure {
        for (int attempt = 0; attempt < MOST_SYNCS; attempt++) {
            BoundView bound =
                    BoundView.of(services.queries(), execution, StoredView.of(execution.state(), task.tableId()));
            PartitionSync sync = new PartitionSync(
                    services.tables(),
                    execution.access(),
                    task.tableId(),
                    bound.staleness().partitions());
            if (!sync.isNeeded(execution.state())) {
                return bound;
            }
            sequencer.commit(sync);
            execution.renewSnapshot();
        }
        throw ErrorCode.CONFLICT.error(
                "The partitions that the view follows kept changing during the refresh. Run it again.");
    }

    private void fail(RefreshTask task, RefreshTask.@Nullable Reason reason, List<String> rebuilding, String message) {
        try {
            sequencer.commit(RefreshTasks.fail(task.id(), reason, rebuilding, message));
        } catch (TagusException e) {
            LOG.error("Could not record that refresh task {} failed", task.queuedTso(), e);
        }
    }
}
