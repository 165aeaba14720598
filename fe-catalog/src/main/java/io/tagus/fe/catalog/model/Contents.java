package io.tagus.fe.catalog.model;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that make up a tablet.
 *
 * @param tombstones with a sequence column, the keys that were deleted and their sequences, oldest file first. Only
 *     writes read them
 */
public record Contents(
        List<Segment> segments,
        List<Deletes> deletes,
        List<Changes> changes,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<File> tombstones) {
    public static final Contents EMPTY = new Contents(List.of(), List.of(), List.of());

    public Contents(List<Segment> segments, List<Deletes> deletes, List<Changes> changes) {
        this(segments, deletes, changes, List.of());
    }

    /** An immutable file on each complete replica. */
    public record File(String id, long bytes, long checksum, long rows) {}

    /** The commit that added a file, and the statement's place in that transaction. */
    public record Commit(long tso, int step) {}

    /** Rows. With no commit, compaction wrote them, and each row holds its own TSO. */
    public record Segment(File file, @Nullable Commit commit, int lastFieldId) {}

    /** Positions of dead rows in the named segments. With no commit, compaction wrote them. */
    public record Deletes(File file, @Nullable Commit commit, List<String> segmentIds) {}

    /** Changes that compaction folded, from one TSO to another, inclusive. */
    public record Changes(File file, long firstTso, long lastTso, int lastFieldId) {}

    public List<File> files() {
        return Stream.of(
                        segments.stream().map(Segment::file),
                        deletes.stream().map(Deletes::file),
                        changes.stream().map(Changes::file),
                        tombstones.stream())
                .flatMap(files -> files)
                .toList();
    }

    /** Exact, because no position is deleted twice. */
    public long liveRows() {
        return segments.stream().mapToLong(segment -> segment.file().rows()).sum()
                - deletes.stream().mapToLong(dead -> dead.file().rows()).sum();
    }

    public long bytes() {
        return files().stream().mapToLong(File::bytes).sum();
    }
}
