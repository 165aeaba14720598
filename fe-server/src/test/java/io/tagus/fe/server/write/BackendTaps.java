package io.tagus.fe.server.write;

import io.tagus.be.api.Backend;
import io.tagus.common.ErrorCode;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Lets a test act in the middle of the server's work with real backends. */
public final class BackendTaps {
    private final Map<String, Runnable> afterNext = new ConcurrentHashMap<>();
    private final Map<Backend, Runnable> beforeDeletion = new ConcurrentHashMap<>();
    private final Set<Backend> fullDisks = ConcurrentHashMap.newKeySet();

    private final Set<Backend> stopped = ConcurrentHashMap.newKeySet();
    private final Map<Backend, Runnable> beforeFetches = new ConcurrentHashMap<>();

    private final Set<String> fatalCalls = ConcurrentHashMap.newKeySet();

    public Backend wrap(Backend real) {
        return (Backend) Proxy.newProxyInstance(
                Backend.class.getClassLoader(), new Class<?>[] {Backend.class}, (proxy, method, arguments) -> {
                    if (method.getDeclaringClass() != Object.class && stopped.contains((Backend) proxy)) {
                        throw ErrorCode.BACKEND_FAILED.error("it is stopped");
                    }
                    Runnable wait = method.getName().equals("fetch") ? beforeFetches.get((Backend) proxy) : null;
                    if (wait != null) {
                        wait.run();
                    }
                    if (method.getName().equals("fetch") && fullDisks.contains((Backend) proxy)) {
                        throw ErrorCode.BACKEND_FAILED.error("the disk is full");
                    }
                    Runnable first = method.getName().equals("delete") ? beforeDeletion.remove((Backend) proxy) : null;
                    if (first != null) {
                        first.run();
                    }
                    Object result;
                    try {
                        result = method.getName().equals("equals")
                                ? proxy == arguments[0]
                                : method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                    if (fatalCalls.remove(method.getName())) {
                        stopped.add((Backend) proxy);
                    }
                    Runnable action = afterNext.remove(method.getName());
                    if (action != null) {
                        action.run();
                    }
                    return result;
                });
    }

    /** Runs an action once, when the next call of a method has done its work but not yet returned. */
    public void afterNext(String method, Runnable action) {
        afterNext.put(method, action);
    }

    void beforeNextDeletion(Backend backend, Runnable action) {
        beforeDeletion.put(backend, action);
    }

    boolean allRan() {
        return afterNext.isEmpty() && fatalCalls.isEmpty() && beforeDeletion.isEmpty();
    }

    void fillDisk(Backend backend) {
        fullDisks.add(backend);
    }

    void stop(Backend backend) {
        stopped.add(backend);
    }

    /** Stops whichever backend gets the next call of a method, once it has done the work. */
    void stopAfterNext(String method) {
        fatalCalls.add(method);
    }

    void beforeEachFetch(Backend backend, Runnable action) {
        beforeFetches.put(backend, action);
    }

    void reset() {
        stopped.clear();
        fatalCalls.clear();
        beforeFetches.clear();
        afterNext.clear();
        beforeDeletion.clear();
        fullDisks.clear();
    }
}
