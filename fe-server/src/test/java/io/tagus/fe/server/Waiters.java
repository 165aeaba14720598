package io.tagus.fe.server;

import io.tagus.fe.engine.write.files.Turns;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Tells a test that forces an interleaving when some thread of this process has begun to wait for a turn. */
public final class Waiters {
    private Waiters() {}

    public static boolean atAPartition() {
        return isAnyThreadIn(Turns.Held.class, "await");
    }

    /** Only a drop counts, as it needs the repository alone. */
    public static boolean atARepository() {
        return isAnyThreadIn(ReentrantReadWriteLock.WriteLock.class, "tryLock");
    }

    private static boolean isAnyThreadIn(Class<?> type, String method) {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().equals(type.getName())
                        && frame.getMethodName().equals(method));
    }
}
