package io.tagus.fe.cluster.snapshot;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Repository;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Backups, restores and mounts share a repository, and a drop has it alone. Otherwise a drop could delete a file that a
 * backup has found there and skipped.
 */
final class RepositoryTurns {
    private static final long CHECK_MILLIS = 50;

    private final Map<String, ReadWriteLock> locks = new ConcurrentHashMap<>();

    void shared(Repository repository, Runnable checkStopped, Runnable work) {
        holding(lockOf(repository).readLock(), checkStopped, work);
    }

    void alone(Repository repository, Runnable checkStopped, Runnable work) {
        holding(lockOf(repository).writeLock(), checkStopped, work);
    }

    private ReadWriteLock lockOf(Repository repository) {
        return locks.computeIfAbsent(repository.identity(), identity -> new ReentrantReadWriteLock());
    }

    private static void holding(Lock lock, Runnable checkStopped, Runnable work) {
        try {
            do {
                checkStopped.run();
            } while (!lock.tryLock(CHECK_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.INTERRUPTED.error("The wait for a repository was interrupted");
        }
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }
}
