package io.tagus.fe.server;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Lets the main thread wait for SIGTERM or SIGINT, stop the server in order, and exit with 0. A shutdown hook would
 * race the libraries' own hooks, and leave the status at 143.
 */
final class StopSignals {
    private final CountDownLatch received = new CountDownLatch(1);

    private StopSignals() {}

    /** Uses reflection because javac's warning about {@code sun.misc.Signal} cannot be suppressed. */
    static StopSignals install() {
        StopSignals signals = new StopSignals();
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            MethodHandle countDown =
                    MethodHandles.publicLookup().bind(signals.received, "countDown", MethodType.methodType(void.class));
            Object handler = MethodHandleProxies.asInterfaceInstance(
                    handlerType, MethodHandles.dropArguments(countDown, 0, signal));
            Method handle = signal.getMethod("handle", signal, handlerType);
            for (String name : List.of("TERM", "INT")) {
                handle.invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JVM does not let a program handle signals", e);
        }
        return signals;
    }

    void await() throws InterruptedException {
        received.await();
    }
}
