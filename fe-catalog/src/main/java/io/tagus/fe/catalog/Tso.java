package io.tagus.fe.catalog;

/** A TSO is a positive long that orders commits: Unix milliseconds, then an 18-bit counter. */
public final class Tso {
    private static final int COUNTER_BITS = 18;

    private Tso() {}

    /** The first TSO of a millisecond. */
    public static long ofMillis(long millis) {
        return millis << COUNTER_BITS;
    }

    public static long millis(long tso) {
        return tso >> COUNTER_BITS;
    }

    /** The last TSO that has expired at {@code now}: its time is at or before now less the TTL. 0 if none has. */
    public static long cutoff(long now, long ttlSeconds) {
        if (ttlSeconds > millis(now) / 1000) {
            return 0;
        }
        return ofMillis(millis(now) - ttlSeconds * 1000 + 1) - 1;
    }
}
