package io.tagus.fe.planner.stream;

import static java.util.Objects.requireNonNull;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which changes of a table one statement may still read. */
record Retention(CatalogState state, Table table, long now) {
    /** The last TSO that the TTL has expired. */
    long ttlCutoff() {
        return Tso.cutoff(now, ttlSeconds(table));
    }

    /** The last TSO that has expired, or is gone from disk. */
    long cutoff(Partition partition) {
        return Math.max(ttlCutoff(), partition.reclaimedThrough());
    }

    /** Whether there was a commit in a range. A folded file tells only its first and last TSO, so this errs toward yes. */
    boolean hadChanges(Partition partition, long after, long through) {
        return after < through
                && (partition.reclaimedThrough() > after
                        || state.tablets(partition).stream()
                                .anyMatch(tablet -> hasChanges(tablet.contents(), after, through)));
    }

    /** @param read what starts too early, and where */
    TagusException expiry(Partition partition, String read, String wayOut) {
        return expiry(table, partition, cutoff(partition), read, wayOut);
    }

    static TagusException expiry(Table table, Partition partition, long cutoff, String read, String wayOut) {
        return ErrorCode.CHANGELOG_EXPIRED.error(
                "Changelog offset has expired according to changelog.ttl_seconds (%s) in partition '%s' of table '%s': "
                        + "%s, and changes up to TSO %s have expired. %s",
                ttlSeconds(table), partition.name(), table.name(), read, cutoff, wayOut);
    }

    private static long ttlSeconds(Table table) {
        return requireNonNull(table.changelog()).ttlSeconds();
    }

    private static boolean hasChanges(Contents contents, long after, long through) {
        Predicate<Contents.@Nullable Commit> inRange =
                commit -> commit != null && commit.tso() > after && commit.tso() <= through;
        return contents.changes().stream().anyMatch(folded -> folded.lastTso() > after && folded.firstTso() <= through)
                || contents.segments().stream().anyMatch(segment -> inRange.test(segment.commit()))
                || contents.deletes().stream().anyMatch(deletes -> inRange.test(deletes.commit()));
    }
}
