package io.tagus.fe.cluster.allocator.model;

import io.tagus.fe.catalog.model.Allocation;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the allocator knows of one tablet.
 *
 * @param bucket null unless its table is colocated
 */
public record TabletState(
        long id,
        long tableId,
        Pool pool,
        Allocation allocation,
        long bytes,
        List<Copy> copies,
        @Nullable Bucket bucket) {
    /** Whether a new replica is copied from another. A remote or an empty tablet has nothing to copy. */
    public boolean needsSource() {
        return pool == Pool.LOCAL && bytes > 0;
    }

    public @Nullable Copy copyOn(long nodeId) {
        for (Copy copy : copies) {
            if (copy.nodeId() == nodeId) {
                return copy;
            }
        }
        return null;
    }

    public TabletState with(Copy copy) {
        return withCopies(Stream.concat(without(copy.nodeId()).copies.stream(), Stream.of(copy))
                .toList());
    }

    public TabletState without(long nodeId) {
        return withCopies(
                copies.stream().filter(copy -> copy.nodeId() != nodeId).toList());
    }

    private TabletState withCopies(List<Copy> next) {
        return new TabletState(id, tableId, pool, allocation, bytes, next, bucket);
    }

    /** How much a copy to a node adds to its disk. A replica that was once complete there has nearly all of it. */
    public long bytesToCopyTo(long nodeId) {
        Copy there = copyOn(nodeId);
        return there == null || there.state() == Copy.State.CLONING ? bytes : 0;
    }
}
