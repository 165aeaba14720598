package io.tagus.fe.catalog.data;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Tablet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Swaps some files of a tablet for others that hold the same rows and changes. The partition's version and TSO stay, so
 * no stream sees it. No replica may fall behind for it.
 *
 * @param removed must name every delete file that the tablet has
 * @param holders the backends that have the added files
 * @param reclaimedThrough the latest TSO whose changes the added files may lack; 0 if none
 */
public record CommitCompaction(
        long tabletId, Set<String> removed, Contents added, Set<Long> holders, long reclaimedThrough)
        implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        Tablet tablet = draft.state().get(Tablet.class, tabletId);
        Contents current = tablet.contents();
        long present = current.files().stream()
                .filter(file -> removed.contains(file.id()))
                .count();
        boolean allDeletes = current.deletes().stream()
                .allMatch(d -> removed.contains(d.file().id()));
        if (present != removed.size() || !allDeletes) {
            throw ErrorCode.CONFLICT.error("Tablet %s changed during its compaction", tabletId);
        }
        Contents next = new Contents(
                swap(current.segments(), Contents.Segment::file, added.segments()),
                added.deletes(),
                swap(current.changes(), Contents.Changes::file, added.changes()),
                swapTombstones(current.tombstones()));
        int needed = Math.max(1, tablet.completeBackendIds().size());
        draft.put(Quorum.advance(tablet, next, holders, needed));
        Partition partition = draft.state().get(Partition.class, tablet.partitionId());
        if (reclaimedThrough > partition.reclaimedThrough()) {
            draft.put(partition.withReclaimedThrough(reclaimedThrough));
        }
    }

    /** Their order says which is the latest, so the merged file stands where the ones that it replaces did. */
    private List<Contents.File> swapTombstones(List<Contents.File> current) {
        return current.stream()
                .flatMap(file -> removed.contains(file.id()) ? added.tombstones().stream() : Stream.of(file))
                .distinct()
                .toList();
    }

    private <T> List<T> swap(List<T> current, Function<T, Contents.File> file, List<T> replacements) {
        Stream<T> kept = current.stream()
                .filter(item -> !removed.contains(file.apply(item).id()));
        return Stream.concat(kept, replacements.stream()).toList();
    }
}
