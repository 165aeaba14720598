package io.tagus.fe.planner.scan;

import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Tablet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a scan reads of one partition.
 *
 * @param span the commits whose changes or live rows are read; null for all live rows
 */
public record Slice(
        Partition partition, List<Tablet> tablets, @Nullable ChangeSpan span) {
    public Slice withTablets(List<Tablet> kept) {
        return new Slice(partition, kept, span);
    }

    /** Tells apart the slices of one catalog value. */
    String digest() {
        return tablets.stream().map(Tablet::id).toList()
                + (span == null ? "" : "(" + span.afterTso() + ", " + span.throughTso() + "]");
    }
}
