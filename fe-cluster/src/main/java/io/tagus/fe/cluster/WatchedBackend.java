package io.tagus.fe.cluster;

import io.tagus.be.api.Backend;
import io.tagus.be.api.query.BatchStream;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Node;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Makes each call to a backend, and each wait for a batch, end when a node that it needs is found dead. */
final class WatchedBackend implements InvocationHandler {
    private static final Logger LOG = LogManager.getLogger(WatchedBackend.class);

    private final Backend backend;
    private final Node node;
    private final List<Node> needed;
    private final Calls calls;

    private WatchedBackend(Backend backend, Node node, Collection<Node> peers, Calls calls) {
        this.backend = backend;
        this.node = node;
        this.needed = Stream.concat(Stream.of(node), peers.stream()).toList();
        this.calls = calls;
    }

    static Backend of(Backend backend, Node node, Collection<Node> peers, Calls calls) {
        return (Backend) Proxy.newProxyInstance(
                Backend.class.getClassLoader(),
                new Class<?>[] {Backend.class},
                new WatchedBackend(backend, node, peers, calls));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
        if (method.getDeclaringClass() == Object.class) {
            return call(method, arguments);
        }
        if (method.getName().equals("cancel")) {
            inBackground(() -> call(method, arguments));
            return null;
        }
        if (method.getName().equals("upload")) {
            return upload((String) arguments[0], (InputStream) arguments[1]);
        }
        Object result = calls.<@Nullable Object>whileAlive(node, needed, () -> call(method, arguments));
        return result instanceof BatchStream batches ? new WatchedStream(batches) : result;
    }

    private String upload(String operationId, InputStream bytes) {
        try (LentStream lent = new LentStream(bytes)) {
            return calls.whileAlive(node, needed, () -> backend.upload(operationId, lent));
        }
    }

    private @Nullable Object call(Method method, Object[] arguments) {
        try {
            return method.invoke(backend, arguments);
        } catch (InvocationTargetException | IllegalAccessException e) {
            throw e.getCause() instanceof RuntimeException failure
                    ? failure
                    : ErrorCode.INTERNAL.causedBy(e, "A call to backend %s failed", node.id());
        }
    }

    /** For what needs no answer, and must not wait for a frozen backend. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void inBackground(Runnable work) {
        calls.start(() -> {
            try {
                work.run();
            } catch (TagusException e) {
                LOG.debug("Backend {} could not be told to stop a query", node.id(), e);
            }
        });
    }

    private final class WatchedStream implements BatchStream {
        private final BatchStream batches;

        private boolean started;
        private boolean closed;

        WatchedStream(BatchStream batches) {
            this.batches = batches;
        }

        @Override
        public boolean next() {
            // The peers have sent all their rows by the time of the first batch.
            boolean more = calls.whileAlive(node, started ? List.of(node) : needed, this::pull);
            started = true;
            return more;
        }

        @Override
        public VectorSchemaRoot batch() {
            return batches.batch();
        }

        @Override
        public void close() {
            inBackground(this::release);
        }

        private synchronized boolean pull() {
            return !closed && batches.next();
        }

        /** Waits for a pull that its caller has given up, because that may still be filling the batch. */
        private synchronized void release() {
            closed = true;
            batches.close();
        }
    }

    /** A client's bytes, which a call that was given up must stop reading. Closing it leaves them open. */
    private static final class LentStream extends FilterInputStream {
        private boolean returned;

        LentStream(InputStream bytes) {
            super(bytes);
        }

        @Override
        public synchronized int read() throws IOException {
            checkLent();
            return super.read();
        }

        @Override
        public synchronized int read(byte[] into, int offset, int length) throws IOException {
            checkLent();
            return super.read(into, offset, length);
        }

        @Override
        public synchronized void close() {
            returned = true;
        }

        private void checkLent() throws IOException {
            if (returned) {
                throw new IOException("The upload was given up");
            }
        }
    }
}
