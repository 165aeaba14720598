package io.tagus.fe.engine.write.files;

import io.tagus.be.api.file.FileIds;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Settings;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;

/**
 * The operations that own files which the catalog does not name yet. A file is named after its operation, so it is safe
 * from collection from before it exists until the operation ends.
 *
 * <p>An operation holds a lease. The lease never runs out while the server works for it, only while it waits for a
 * client; an operation whose lease ran out has lost its files, and can never work again.
 */
public final class Operations {
    private static final long WORKING = Long.MAX_VALUE;

    private final Settings settings;
    private final Clock clock;
    private final RandomGenerator random;
    private final Map<String, Long> deadlines = new HashMap<>();

    public Operations(Settings settings, Clock clock, RandomGenerator random) {
        this.settings = settings;
        this.clock = clock;
        this.random = random;
    }

    public synchronized Operation begin() {
        Operation operation = new Operation(FileIds.newOperationId(random));
        deadlines.put(operation.id, WORKING);
        return operation;
    }

    /** Ends the operations whose lease ran out, and returns the ids of the others. */
    public synchronized Set<String> live() {
        long now = clock.millis();
        deadlines.values().removeIf(deadline -> deadline < now);
        return Set.copyOf(deadlines.keySet());
    }

    /** The owner of some new files. */
    public final class Operation implements AutoCloseable {
        private final String id;

        private Operation(String id) {
            this.id = id;
        }

        public String id() {
            return id;
        }

        /** Starts the lease, before control goes back to a client. */
        public void pause() {
            synchronized (Operations.this) {
                deadlines.replace(id, clock.millis() + settings.get(WriteSettings.LEASE) * 1000);
            }
        }

        /** Goes on working, unless the lease ran out. */
        public void resume() {
            synchronized (Operations.this) {
                if (deadlines.getOrDefault(id, Long.MIN_VALUE) < clock.millis()) {
                    deadlines.remove(id);
                    throw ErrorCode.INVALID.error(
                            "The transaction was idle for longer than %s, and its writes were discarded. "
                                    + "ROLLBACK and run it again.",
                            WriteSettings.LEASE.name());
                }
                deadlines.put(id, WORKING);
            }
        }

        @Override
        public void close() {
            synchronized (Operations.this) {
                deadlines.remove(id);
            }
        }
    }
}
