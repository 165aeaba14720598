package io.tagus.fe.server.query;

import com.google.common.reflect.Reflection;
import io.tagus.be.api.Backend;
import io.tagus.be.api.query.BatchStream;
import io.tagus.common.ErrorCode;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Wraps real backends, to watch their fragments and to break them off. Heartbeats go on as if all were well. */
final class FaultyBackends {
    private final Map<String, Integer> batchesBeforeFailure = new ConcurrentHashMap<>();
    private final List<String> started = new CopyOnWriteArrayList<>();
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger batches = new AtomicInteger();
    private final AtomicLong rows = new AtomicLong();

    Backend wrap(String name, Backend backend) {
        return Reflection.newProxy(Backend.class, (proxy, method, arguments) -> {
            if (method.getName().equals("execute")) {
                started.add(name);
            }
            try {
                Object result = method.invoke(backend, arguments);
                return result instanceof BatchStream stream ? watch(name, stream) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }

    void failAfter(String name, int batchCount) {
        batchesBeforeFailure.put(name, batchCount);
    }

    void reset() {
        batchesBeforeFailure.clear();
        started.clear();
        batches.set(0);
        rows.set(0);
    }

    /** The backend of each fragment, in the order in which they started. */
    List<String> started() {
        return List.copyOf(started);
    }

    int openFragments() {
        return open.get();
    }

    /** By the frontend and by peers. */
    long rowsPulled() {
        return rows.get();
    }

    int batchesPulled() {
        return batches.get();
    }

    private BatchStream watch(String name, BatchStream stream) {
        open.incrementAndGet();
        return new BatchStream() {
            private int pulled;
            private boolean closed;

            @Override
            public boolean next() {
                if (pulled++ >= batchesBeforeFailure.getOrDefault(name, Integer.MAX_VALUE)) {
                    throw ErrorCode.BACKEND_FAILED.error("%s broke off", name);
                }
                batches.incrementAndGet();
                boolean more = stream.next();
                rows.addAndGet(more ? stream.batch().getRowCount() : 0);
                return more;
            }

            @Override
            public VectorSchemaRoot batch() {
                return stream.batch();
            }

            @Override
            public synchronized void close() {
                stream.close();
                if (!closed) {
                    closed = true;
                    open.decrementAndGet();
                }
            }
        };
    }
}
