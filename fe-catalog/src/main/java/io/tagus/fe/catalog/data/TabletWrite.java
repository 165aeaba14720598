package io.tagus.fe.catalog.data;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Tablet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The files that one transaction adds to one tablet. Until it commits, they bear {@link #UNCOMMITTED} as their TSO.
 *
 * @param holders the backends that have all of them on disk
 * @param resolvedAgainst the tablet as it was when the delete files were worked out; null if none had to be
 */
public record TabletWrite(
        long partitionId,
        int bucket,
        Contents added,
        Set<Long> holders,
        @Nullable Contents resolvedAgainst) {
    /** Above every real TSO. */
    public static final long UNCOMMITTED = 1L << 62;

    /** The tablet's contents followed by the added files, stamped with the given TSO. */
    public static Contents append(Contents base, Contents added, long tso) {
        List<Contents.Segment> segments = new ArrayList<>(base.segments());
        added.segments()
                .forEach(s -> segments.add(new Contents.Segment(s.file(), stamp(s.commit(), tso), s.lastFieldId())));
        List<Contents.Deletes> deletes = new ArrayList<>(base.deletes());
        added.deletes()
                .forEach(d -> deletes.add(new Contents.Deletes(d.file(), stamp(d.commit(), tso), d.segmentIds())));
        List<Contents.File> tombstones = new ArrayList<>(base.tombstones());
        tombstones.addAll(added.tombstones());
        return new Contents(List.copyOf(segments), List.copyOf(deletes), base.changes(), List.copyOf(tombstones));
    }

    private static Contents.Commit stamp(Contents.@Nullable Commit staged, long tso) {
        return new Contents.Commit(tso, staged == null ? 0 : staged.step());
    }

    /** Row positions hold only while no row was moved or deleted; for unique keys, also while none was added. */
    void checkResolution(Tablet tablet, boolean uniqueKeys) {
        if (resolvedAgainst == null) {
            return;
        }
        Contents current = tablet.contents();
        boolean segmentsHold = uniqueKeys
                ? current.segments().equals(resolvedAgainst.segments())
                : current.segments().containsAll(resolvedAgainst.segments());
        if (!segmentsHold
                || !current.deletes().equals(resolvedAgainst.deletes())
                || !current.tombstones().equals(resolvedAgainst.tombstones())) {
            throw ErrorCode.CONFLICT.error(
                    "Tablet %s changed while the write looked up its rows. Run the statement again.", tablet.id());
        }
    }
}
