package io.tagus.fe.server.port;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** A thread for each connection or request, on which its statements run. */
public final class Workers implements Executor, AutoCloseable {
    static final long STOP_SECONDS = 20;

    private static final Logger LOG = LogManager.getLogger(Workers.class);

    /** Parsing and planning recurse over expressions. A stack costs memory only as deep as it is used. */
    private static final long STACK_BYTES = 16 << 20;

    private final String name;
    private final ExecutorService threads;

    public Workers(String name) {
        this.name = name;
        AtomicInteger count = new AtomicInteger();
        this.threads = Executors.newCachedThreadPool(work -> {
            Thread thread = new Thread(null, work, name + "-" + count.incrementAndGet(), STACK_BYTES);
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Once closed, it drops the work. */
    @Override
    public void execute(Runnable work) {
        try {
            threads.execute(work);
        } catch (RejectedExecutionException stopped) {
            LOG.debug("No {} thread is started after the stop", name, stopped);
        }
    }

    /** Waits for the work that runs. */
    @Override
    public void close() {
        threads.shutdown();
        try {
            if (!threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("Stopping while {} threads still run statements", name);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
