package io.tagus.fe.planner.stream;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.stream.Streams;
import java.util.Optional;

/**
 * What a stream has pending in one partition at one moment. This is the only place where an offset, its keep-alive TSO
 * and the TTL meet.
 *
 * @param offset {@link StreamOffset#NONE} if there is none
 * @param keepAlive K, or {@link StreamOffset#NONE} if none was taken against this offset
 * @param cutoff changes up to this TSO have expired, or are gone from disk
 * @param start the read covers the commits after this, up to the partition's last
 */
public record StreamRange(Partition partition, Kind kind, long offset, long keepAlive, long cutoff, long start) {
    /** What the read yields. */
    public enum Kind {
        /** Nothing is pending, so the TTL does not matter. */
        IDLE,
        /** The partition's rows, as if each had just been inserted. */
        IMAGE,
        /** Every pending change. */
        CHANGES,
        /** The pending changes that have not expired; some have. */
        SKIPPING,
        /** An error: the start has expired, and this stream may skip nothing. */
        EXPIRED
    }

    public static StreamRange of(CatalogState state, Stream stream, Partition partition, long now) {
        Table table = state.get(Table.class, partition.tableId());
        Optional<StreamOffset> stored = Streams.offset(state, stream.id(), partition.id());
        long offset = stored.map(StreamOffset::tso).orElse(StreamOffset.NONE);
        long keepAlive = stored.map(StreamOffset::keepAliveTso).orElse(StreamOffset.NONE);
        long start = stored.map(StreamOffset::start).orElse(0L);
        Retention retention = new Retention(state, table, now);
        long cutoff = retention.cutoff(partition);
        boolean internal = stream.viewId() != null;
        boolean strict = internal
                || (stream.type() == Stream.Type.MIN_DELTA && table.schema().isUnique());

        Kind kind;
        if (partition.tso() <= offset) {
            kind = Kind.IDLE;
        } else if (offset == StreamOffset.INITIAL_IMAGE || (internal && stored.isEmpty())) {
            // All changes of a partition add up to its rows, and those do not expire.
            kind = Kind.IMAGE;
        } else if (start >= cutoff) {
            kind = Kind.CHANGES;
        } else if (strict && (stored.isPresent() || cutoff > retention.ttlCutoff())) {
            // With no offset a stream starts where the TTL ends, which fails only if more than that is gone.
            kind = Kind.EXPIRED;
        } else {
            kind = retention.hadChanges(partition, start, cutoff) ? Kind.SKIPPING : Kind.CHANGES;
            start = cutoff;
        }
        return new StreamRange(partition, kind, offset, keepAlive, cutoff, start);
    }

    public boolean isPending() {
        return kind != Kind.IDLE;
    }

    /** Whether the stream can no longer give all that is pending. */
    public boolean isStale() {
        return kind == Kind.SKIPPING || kind == Kind.EXPIRED;
    }

    /** The line that EXPLAIN shows. */
    String describe() {
        String read =
                switch (kind) {
                    case IDLE -> "nothing pending";
                    case IMAGE -> "initial rows";
                    case CHANGES -> "changes";
                    case SKIPPING -> "changes, skipping expired ones";
                    case EXPIRED -> "expired";
                };
        return "partition %s: offset=%s, keepAliveTso=%s, cutoff=%s, start=%s, end=%s (%s)"
                .formatted(partition.name(), text(offset), text(keepAlive), cutoff, start, text(partition.tso()), read);
    }

    private static String text(long tso) {
        return tso > 0 ? Long.toString(tso) : "none";
    }
}
