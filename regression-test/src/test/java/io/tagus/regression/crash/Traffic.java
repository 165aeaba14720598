package io.tagus.regression.crash;

import static org.awaitility.Awaitility.await;

import io.tagus.regression.server.ServerProcess;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Clients that read and write without a pause until it is closed, which rethrows the first failure. */
final class Traffic implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final ServerProcess server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> runs = new ArrayList<>();
    private final List<AtomicInteger> successes = new ArrayList<>();
    private volatile boolean closed;

    private interface Step {
        boolean succeeds(Sql sql) throws SQLException;
    }

    Traffic(ServerProcess server) {
        this.server = server;
    }

    /** No read may fail. */
    void read(String user, List<Ledger> ledgers) {
        repeat(user, sql -> {
            for (Ledger ledger : ledgers) {
                ledger.check(sql);
            }
            return true;
        });
    }

    /** No write may fail. */
    void write(String user, List<Ledger> ledgers) {
        ledgers.forEach(ledger -> repeat(user, sql -> {
            ledger.write(sql);
            return true;
        }));
    }

    /** A write may fail for want of a backend, and is then sent again. */
    void writeWithRetries(String user, List<Ledger> ledgers) {
        ledgers.forEach(ledger -> repeat(user, sql -> {
            try {
                ledger.write(sql);
                return true;
            } catch (SQLException e) {
                if (!String.valueOf(e.getMessage()).matches("(?is).*backend.*")) {
                    throw e;
                }
                return false;
            }
        }));
    }

    /** Returns once each client has succeeded a few more times, or one has failed. */
    void awaitProgress() {
        for (AtomicInteger count : successes) {
            int wanted = count.get() + 3;
            await().atMost(PATIENCE)
                    .until(() -> count.get() >= wanted || runs.stream().anyMatch(Future::isDone));
        }
    }

    @Override
    public void close() throws ExecutionException {
        closed = true;
        threads.shutdown();
        try {
            for (Future<?> run : runs) {
                run.get();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ExecutionException(e);
        }
    }

    private void repeat(String user, Step step) {
        AtomicInteger count = new AtomicInteger();
        successes.add(count);
        runs.add(threads.submit(() -> {
            try (Sql sql = new Sql(server.connect(user))) {
                while (!closed) {
                    if (step.succeeds(sql)) {
                        count.incrementAndGet();
                    }
                }
            }
            return null;
        }));
    }
}
