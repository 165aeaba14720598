package io.tagus.be.node.query;

import io.tagus.be.api.BackendDirectory;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.api.query.BatchStream;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Input;
import io.tagus.be.api.query.PeerFailure;
import io.tagus.be.node.duck.Futures;
import io.tagus.be.node.duck.Sql;
import io.tagus.be.node.duck.Task;
import io.tagus.common.TagusException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Gathers the rows of other fragments in a temporary table, which spills to disk if it must. */
public final class Exchanges {
    private static final Logger LOG = LogManager.getLogger(Exchanges.class);

    private final BackendAddress self;
    private final BackendDirectory directory;
    private final Executor background;
    private final AtomicLong pulls = new AtomicLong();

    public Exchanges(BackendAddress self, BackendDirectory directory, Executor background) {
        this.self = self;
        this.directory = directory;
        this.background = background;
    }

    /**
     * Runs the sources at the same time, and returns the SELECT that reads all their rows.
     *
     * @param localSql gives the SELECT of a source that runs on this backend
     */
    String select(Task task, Input.Exchange exchange, Function<Fragment, String> localSql) {
        List<Pull> remote = new ArrayList<>();
        List<Fragment> local = new ArrayList<>();
        for (Input.Source source : exchange.sources()) {
            if (source.backend().equals(self)) {
                local.add(source.fragment());
            } else {
                Pull pull = new Pull(source, task.queryId());
                task.onClose(pull::close);
                task.onCancel(pull::cancel);
                remote.add(pull);
            }
        }
        String table = task.newTableName();
        task.run(Sql.createTable(table, exchange.sources().get(0).fragment().columns()));
        local.forEach(fragment -> task.run("INSERT INTO " + table + " " + localSql.apply(fragment)));
        for (Pull pull : remote) {
            try (BatchStream batches = pull.await()) {
                PeerStream.insert(task, table, batches);
            } catch (TagusException e) {
                // A backend that is stopping cancels its tasks, and its peers are not to blame for that.
                task.checkCancelled();
                throw PeerFailure.of(pull.address, e);
            }
        }
        return "SELECT * FROM " + table;
    }

    /** One fragment on one peer. It has an id of its own, so that stopping it does not stop a retry of the query. */
    private final class Pull {
        private final BackendAddress address;
        private final String id;
        private final CompletableFuture<BatchStream> opened;

        Pull(Input.Source source, String queryId) {
            this.address = source.backend();
            this.id = queryId + "/" + self + "/" + pulls.incrementAndGet();
            this.opened = CompletableFuture.supplyAsync(
                    () -> directory.at(address).execute(id, source.fragment()), background);
        }

        BatchStream await() {
            return Futures.join(opened);
        }

        void cancel() {
            try {
                directory.at(address).cancel(id);
            } catch (TagusException e) {
                LOG.debug("A peer could not be told to cancel {}", id, e);
            }
        }

        /** Stops the fragment, and closes its stream now or whenever it opens. */
        @SuppressWarnings("FutureReturnValueIgnored")
        void close() {
            if (!opened.isDone()) {
                // A frozen peer must not hold up the error that lets the query move on.
                background.execute(this::cancel);
            }
            opened.thenAccept(BatchStream::close);
        }
    }
}
