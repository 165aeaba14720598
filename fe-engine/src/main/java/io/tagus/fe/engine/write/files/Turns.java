package io.tagus.fe.engine.write.files;

import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Settings;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Lets one writer at a time work out row positions in a partition. Turns are served in order of arrival and taken in id
 * order, so none starves or deadlocks. None is held while waiting for a client.
 *
 * <p>A table has a turn too, under its own id. It is taken after those of its partitions, or alone.
 */
public final class Turns {
    private static final int CHECKS_PER_SECOND = 10;

    private final Settings settings;
    private final Map<Long, Queue<CountDownLatch>> lines = new HashMap<>();

    public Turns(Settings settings) {
        this.settings = settings;
    }

    /** A holder that has no turn yet. */
    public Held none() {
        return new Held();
    }

    private synchronized CountDownLatch join(long partitionId) {
        Queue<CountDownLatch> line = lines.computeIfAbsent(partitionId, id -> new ArrayDeque<>());
        CountDownLatch ticket = new CountDownLatch(line.isEmpty() ? 0 : 1);
        line.add(ticket);
        return ticket;
    }

    private synchronized void leave(long partitionId, CountDownLatch ticket) {
        lines.computeIfPresent(partitionId, (id, line) -> {
            line.remove(ticket);
            if (line.isEmpty()) {
                return null;
            }
            line.element().countDown();
            return line;
        });
    }

    /** The turns of one writer. Closing gives them all up. */
    public final class Held implements AutoCloseable {
        private final Map<Long, CountDownLatch> tickets = new HashMap<>();

        private Held() {}

        /** Waits for those of the turns that it does not hold. {@code checkCancelled} throws to stop the wait. */
        public void take(Collection<Long> partitionIds, Runnable checkCancelled) {
            Set<Long> held = new HashSet<>(tickets.keySet());
            for (long id : new TreeSet<>(partitionIds)) {
                if (!held.contains(id)) {
                    CountDownLatch ticket = join(id);
                    tickets.put(id, ticket);
                    await(id, ticket, checkCancelled);
                }
            }
        }

        private void await(long partitionId, CountDownLatch ticket, Runnable checkCancelled) {
            long checks = settings.get(WriteSettings.TURN_WAIT) * CHECKS_PER_SECOND;
            try {
                while (!ticket.await(1000 / CHECKS_PER_SECOND, TimeUnit.MILLISECONDS)) {
                    checkCancelled.run();
                    if (--checks == 0) {
                        throw ErrorCode.LIMIT_EXCEEDED.error(
                                "Other writes kept partition %s busy for longer than %s. Nothing was written.",
                                partitionId, WriteSettings.TURN_WAIT.name());
                    }
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw ErrorCode.INTERRUPTED.causedBy(e, "Query execution was interrupted");
            }
        }

        @Override
        public void close() {
            tickets.forEach(Turns.this::leave);
            tickets.clear();
        }
    }
}
