package io.tagus.fe.catalog.model;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A partition. It owns its tablets. Its name ignores letter case.
 *
 * @param tabletIds by bucket
 * @param version 1 when new, and one more for each commit
 * @param tso that of its last commit, or {@link #NO_TSO}
 * @param reclaimedThrough changes with a TSO up to this may be gone from disk; 0 if none is
 * @param temporary whether it is being filled to replace others, and so is no part of the table's rows yet
 */
public record Partition(
        long id,
        long tableId,
        String name,
        Bounds bounds,
        Allocation allocation,
        List<Long> tabletIds,
        long version,
        long tso,
        long reclaimedThrough,
        boolean temporary)
        implements Entity {
    public static final long NO_TSO = -1;

    public static Name nameKey(long tableId, String name) {
        return new Name(Partition.class, tableId, name.toLowerCase(Locale.ROOT));
    }

    @Override
    public List<Long> owners() {
        return List.of(tableId);
    }

    @Override
    public Optional<Name> uniqueName() {
        return Optional.of(nameKey(tableId, name));
    }

    public Partition withAllocation(Allocation next) {
        return new Partition(id, tableId, name, bounds, next, tabletIds, version, tso, reclaimedThrough, temporary);
    }

    public Partition withName(String next) {
        return new Partition(
                id, tableId, next, bounds, allocation, tabletIds, version, tso, reclaimedThrough, temporary);
    }

    /** A temporary partition as part of its table. Any rows that it has are a write to the table, at this TSO. */
    public Partition promotedAt(long commitTso) {
        long last = tso == NO_TSO ? NO_TSO : commitTso;
        return new Partition(id, tableId, name, bounds, allocation, tabletIds, version, last, reclaimedThrough, false);
    }

    public Partition committedAt(long commitTso) {
        return new Partition(
                id, tableId, name, bounds, allocation, tabletIds, version + 1, commitTso, reclaimedThrough, temporary);
    }

    public Partition withReclaimedThrough(long through) {
        return new Partition(
                id,
                tableId,
                name,
                bounds,
                allocation,
                tabletIds,
                version,
                tso,
                Math.max(through, reclaimedThrough),
                temporary);
    }
}
