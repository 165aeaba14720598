package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a stream has consumed one partition. It goes with either of them. A partition that has no such row has been
 * consumed by nobody, and was empty or absent when the stream was created.
 *
 * @param tso the last commit consumed, or {@link #INITIAL_IMAGE}
 * @param consumedAtMillis when it last moved, or {@link #NEVER}
 */
public record StreamOffset(
        long id,
        long streamId,
        long partitionId,
        long tso,
        long consumedAtMillis,
        @Nullable KeepAlive keepAlive) implements Entity {
    /** Stands for the offset of a partition that has no row. */
    public static final long NONE = -1;

    /** The next read yields the partition's rows, not its changes. */
    public static final long INITIAL_IMAGE = 0;

    public static final long NEVER = -1;

    /** The partition has no commit after {@code offset}, up to and including {@code tso}, which is called K. */
    public record KeepAlive(long offset, long tso) {}

    public static Name nameKey(long streamId, long partitionId) {
        return new Name(StreamOffset.class, streamId, Long.toString(partitionId));
    }

    @Override
    public List<Long> owners() {
        return List.of(streamId, partitionId);
    }

    @Override
    public Optional<Name> uniqueName() {
        return Optional.of(nameKey(streamId, partitionId));
    }

    /** Whether it is the TSO of a commit. */
    public boolean isReal() {
        return tso > INITIAL_IMAGE;
    }

    /** K, if it was taken against this very offset; otherwise it says nothing about this one, and is {@link #NONE}. */
    public long keepAliveTso() {
        return keepAlive != null && keepAlive.offset() == tso ? keepAlive.tso() : NONE;
    }

    /** A read begins after this, and the TTL is checked against it. */
    public long start() {
        return Math.max(tso, keepAliveTso());
    }

    public StreamOffset keptAliveAt(long k) {
        return new StreamOffset(
                id, streamId, partitionId, tso, consumedAtMillis, new KeepAlive(tso, Math.max(k, start())));
    }
}
