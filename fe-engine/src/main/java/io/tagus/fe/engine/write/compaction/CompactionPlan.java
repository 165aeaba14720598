package io.tagus.fe.engine.write.compaction;

import io.tagus.fe.catalog.model.Contents;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Which files of a tablet to replace. Files merge in tiers: one joins the smaller ones only when it is at most twice
 * their size together. So a tablet keeps a logarithmic number of files, and a row is rewritten as many times.
 *
 * @param replaced the files to rewrite; none if there are only expired ones to drop
 * @param expired the change files to drop unread
 * @param keepChangesAfter the TTL's cutoff, or {@link Long#MAX_VALUE} for a table without a changelog
 */
record CompactionPlan(Contents replaced, List<Contents.Changes> expired, long keepChangesAfter) {
    private static final int TIER_RATIO = 2;
    /** Below this, a file costs more to open than to rewrite. */
    private static final long SMALL_ROWS = 4096;
    /** A segment this large is rewritten only to drop dead rows. */
    private static final long FULL_BYTES = 512L << 20;
    /** All segments are rewritten once there is a dead row for this many live ones. */
    private static final int LIVE_PER_DEAD = 3;

    /** Empty if the tablet is fine as it is. */
    static Optional<CompactionPlan> of(Contents contents, long minFiles, long keepChangesAfter) {
        List<Contents.Changes> expired = contents.changes().stream()
                .filter(changes -> changes.lastTso() <= keepChangesAfter)
                .toList();
        long deadRows =
                contents.deletes().stream().mapToLong(d -> d.file().rows()).sum();
        boolean tooManyDead = deadRows >= SMALL_ROWS && deadRows * LIVE_PER_DEAD >= contents.liveRows();
        List<Contents.Segment> segments = tooManyDead ? contents.segments() : smallSegments(contents);
        boolean tooFew = segments.size() + contents.deletes().size() < minFiles;
        List<Contents.File> tombstones = latestTier(contents.tombstones());
        if (!tooManyDead
                && tombstones.size() < minFiles
                && !hasExpiredDeletes(contents, keepChangesAfter)
                && (tooFew || isCompacted(segments, contents.deletes()))) {
            return expired.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new CompactionPlan(Contents.EMPTY, expired, keepChangesAfter));
        }
        List<Contents.Changes> unexpired =
                contents.changes().stream().filter(c -> !expired.contains(c)).toList();
        List<Contents.File> folded =
                lowestTier(unexpired.stream().map(Contents.Changes::file).toList());
        List<Contents.Changes> changes =
                unexpired.stream().filter(c -> folded.contains(c.file())).toList();
        return Optional.of(new CompactionPlan(
                new Contents(segments, contents.deletes(), changes, tombstones), expired, keepChangesAfter));
    }

    /** Such a delete file keeps its before-images readable, and on an idle table no other file would come to join it. */
    private static boolean hasExpiredDeletes(Contents contents, long keepChangesAfter) {
        return keepChangesAfter != Long.MAX_VALUE
                && contents.deletes().stream()
                        .anyMatch(deletes ->
                                deletes.commit() != null && deletes.commit().tso() <= keepChangesAfter);
    }

    /** Whether the files are what a compaction leaves, so that another would only write them again. */
    private static boolean isCompacted(List<Contents.Segment> segments, List<Contents.Deletes> deletes) {
        return segments.size() == 1
                && segments.get(0).commit() == null
                && deletes.size() == 1
                && deletes.get(0).commit() == null;
    }

    private static List<Contents.Segment> smallSegments(Contents contents) {
        List<Contents.File> tier = lowestTier(contents.segments().stream()
                .map(Contents.Segment::file)
                .filter(file -> file.bytes() < FULL_BYTES)
                .toList());
        return contents.segments().stream().filter(s -> tier.contains(s.file())).toList();
    }

    /** The newest files that make a tier, if they are several. Tombstones merge only with their neighbours in time. */
    private static List<Contents.File> latestTier(List<Contents.File> files) {
        int first = files.size();
        long rowsAfter = 0;
        for (int i = files.size() - 1; i >= 0; i--) {
            if (files.get(i).rows() <= Math.max(SMALL_ROWS, rowsAfter * TIER_RATIO)) {
                first = i;
            }
            rowsAfter += files.get(i).rows();
        }
        return files.size() - first < 2 ? List.of() : files.subList(first, files.size());
    }

    /** The smallest files, up to the largest one that is small or is matched by those below it. */
    private static List<Contents.File> lowestTier(List<Contents.File> files) {
        List<Contents.File> ascending = new ArrayList<>(files);
        ascending.sort(Comparator.comparingLong(Contents.File::rows));
        int count = 0;
        long rowsBelow = 0;
        for (int i = 0; i < ascending.size(); i++) {
            long rows = ascending.get(i).rows();
            if (rows <= Math.max(SMALL_ROWS, rowsBelow * TIER_RATIO)) {
                count = i + 1;
            }
            rowsBelow += rows;
        }
        return ascending.subList(0, count);
    }

    /** The latest TSO whose changes this compaction may drop; 0 if it drops none, or the table keeps none anyway. */
    long reclaimedThrough() {
        if (keepChangesAfter == Long.MAX_VALUE) {
            return 0;
        }
        LongStream commits = Stream.concat(
                        replaced.segments().stream().map(Contents.Segment::commit),
                        replaced.deletes().stream().map(Contents.Deletes::commit))
                .flatMap(Stream::ofNullable)
                .mapToLong(Contents.Commit::tso)
                .filter(tso -> tso <= keepChangesAfter);
        LongStream folded = Stream.concat(replaced.changes().stream(), expired.stream())
                .filter(changes -> changes.firstTso() <= keepChangesAfter)
                .mapToLong(changes -> Math.min(changes.lastTso(), keepChangesAfter));
        return LongStream.concat(commits, folded).max().orElse(0);
    }
}
