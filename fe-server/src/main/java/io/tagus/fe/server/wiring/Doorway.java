package io.tagus.fe.server.wiring;

import io.tagus.be.api.Backend;
import io.tagus.be.node.BackendNode;
import io.tagus.common.ErrorCode;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a separate backend from working until it has answered a heartbeat. One that restarts between two heartbeats
 * would otherwise take writes as the complete replica that it was, whatever has become of its folder.
 */
final class Doorway implements AutoCloseable {
    private volatile @Nullable BackendNode node;
    private volatile boolean open;

    Backend backend() {
        return (Backend) Proxy.newProxyInstance(
                Backend.class.getClassLoader(),
                new Class<?>[] {Backend.class},
                (proxy, method, arguments) -> pass(method, arguments));
    }

    /** The node is closed with the doorway. */
    void leadTo(BackendNode started) {
        node = started;
    }

    @Override
    public void close() {
        BackendNode started = node;
        if (started != null) {
            started.close();
        }
    }

    private @Nullable Object pass(Method method, Object[] arguments) throws Throwable {
        BackendNode started = node;
        boolean heartbeat = method.getName().equals("heartbeat");
        if (started == null || !(open || heartbeat)) {
            throw ErrorCode.BACKEND_FAILED.error(
                    "The backend has just started, and has not yet heard from its frontend");
        }
        try {
            Object answer = method.invoke(started, arguments);
            open = true;
            return answer;
        } catch (InvocationTargetException e) {
            throw e.getCause() == null ? e : e.getCause();
        }
    }
}
