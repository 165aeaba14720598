package io.tagus.fe.engine.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * Slows the guessing of passwords. After a few failures for one name from one address, its attempts take turns, and each waits
 * longer. A right password waits as a wrong one does, so the time tells nothing.
 */
final class LoginPace {
    private static final int FREE_FAILURES = 3;
    private static final Duration FIRST_DELAY = Duration.ofMillis(100);
    private static final int MOST_DOUBLINGS = 5;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(8);
    private static final Duration MEMORY = Duration.ofMinutes(10);
    private static final int MOST_REMEMBERED = 100_000;

    /** No account's name is nearly as long, but a client may send one that is longer. */
    private static final int LONGEST_NAME = 256;

    private record Key(String name, String host) {
        Key {
            name = name.substring(0, Math.min(name.length(), LONGEST_NAME));
        }
    }

    private record Failures(int count, long freeAtNanos) {}

    private final LongSupplier nanos;
    private final Cache<Key, Failures> failures;

    LoginPace(LongSupplier nanos) {
        this.nanos = nanos;
        this.failures = Caffeine.newBuilder()
                .ticker(nanos::getAsLong)
                .expireAfterWrite(MEMORY)
                .maximumSize(MOST_REMEMBERED)
                .build();
    }

    /** How long an attempt waits for its answer. Empty if so many wait that it gets none, and does not count. */
    synchronized Optional<Duration> turn(String name, String host, boolean proven) {
        Key key = new Key(name, host);
        long now = nanos.getAsLong();
        Failures past = Objects.requireNonNullElse(failures.getIfPresent(key), new Failures(0, now));
        long wait = past.count < FREE_FAILURES
                ? 0
                : Math.max(0, past.freeAtNanos - now)
                        + (FIRST_DELAY.toNanos() << Math.min(past.count - FREE_FAILURES, MOST_DOUBLINGS));
        if (wait > LONGEST_WAIT.toNanos()) {
            return Optional.empty();
        }
        if (!proven || wait > 0) {
            failures.put(key, new Failures(past.count + 1, now + wait));
        }
        return Optional.of(Duration.ofNanos(wait));
    }

    /** Once a right password has had its turn. */
    synchronized void forgive(String name, String host) {
        failures.invalidate(new Key(name, host));
    }
}
