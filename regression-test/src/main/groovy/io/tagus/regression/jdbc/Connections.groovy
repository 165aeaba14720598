package io.tagus.regression.jdbc

import groovy.transform.CompileStatic
import java.sql.Connection
import java.util.concurrent.Callable
import java.util.concurrent.ConcurrentHashMap

/** A suite's connections: one for each thread, opened on first use. */
@CompileStatic
class Connections implements AutoCloseable {
    private final Login suiteLogin
    private final Map<Thread, Slot> slots = new ConcurrentHashMap<>()

    Connections(Login suiteLogin) {
        this.suiteLogin = suiteLogin
    }

    Connection current() {
        return slot().connection()
    }

    Login currentLogin() {
        return slot().login
    }

    /** Gives this thread a new connection while the body runs, and its earlier one afterwards. */
    def <T> T using(Login login, Callable<T> body) {
        Slot outer = slot()
        Slot inner = new Slot(login)
        slots[Thread.currentThread()] = inner
        try {
            return body.call()
        } finally {
            slots[Thread.currentThread()] = outer
            inner.close()
        }
    }

    @Override
    void close() {
        slots.values()*.close()
    }

    private Slot slot() {
        return slots.computeIfAbsent(Thread.currentThread()) { new Slot(suiteLogin) }
    }

    private static class Slot {
        final Login login
        private volatile Connection opened

        Slot(Login login) {
            this.login = login
        }

        Connection connection() {
            if (opened == null) {
                opened = login.open()
            }
            return opened
        }

        void close() {
            opened?.close()
        }
    }
}
