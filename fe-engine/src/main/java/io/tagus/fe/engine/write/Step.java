package io.tagus.fe.engine.write;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.write.RowMerge;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Partition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one statement of a transaction does to one tablet.
 *
 * @param number the statement's place in the transaction
 * @param key by which the staged files name the live rows that they replace or delete; empty for an append
 * @param merge null if the staged rows simply take the place of those
 * @param source for an UPDATE or DELETE, the moment at which it read its rows
 * @param found the rows that it replaces or deletes, if they were found while it was staged
 */
record Step(
        int number,
        @Nullable DataFile segment,
        @Nullable DataFile deletedKeys,
        List<Field> key,
        RowMerge.@Nullable Rules merge,
        @Nullable Source source,
        @Nullable Found found) {
    static final List<Field> ROW_IDENTITY = List.of(Field.Meta.TSO, Field.Meta.LSN);

    /**
     * How all steps of one statement find and treat live rows.
     *
     * @param readsTarget whether the staged rows were made from the rows that they replace
     */
    record Matching(List<Field> key, RowMerge.@Nullable Rules merge, boolean readsTarget) {}

    /** The TSO of a read, and the tablet's segments then. */
    record Source(long tso, Set<String> segmentIds) {}

    /** A delete file, which is right for as long as the tablet has these rows. */
    record Found(Contents in, WrittenDeletes deletes) {
        boolean holdsFor(Contents now) {
            return now.segments().equals(in.segments()) && now.deletes().equals(in.deletes());
        }
    }

    /** What the replicas must have. */
    List<DataFile> delivered() {
        return found == null
                ? files()
                : Stream.concat(files().stream(), Stream.of(found.deletes().file()))
                        .toList();
    }

    /** Those that have its keys. */
    List<DataFile> files() {
        return Stream.concat(Stream.ofNullable(segment), Stream.ofNullable(deletedKeys))
                .toList();
    }

    /**
     * Whether the rows found now are the ones that the statement read. An identity names one version of a row, so
     * finding it is enough. A key may have a newer row, which would be in a newer segment.
     */
    boolean sourceHolds(Partition partition, Optional<WrittenDeletes> live) {
        if (source == null || partition.tso() <= source.tso()) {
            return true;
        }
        long expected = files().stream().mapToLong(DataFile::rows).sum();
        return live.isPresent()
                && live.get().file().rows() == expected
                && (key.equals(ROW_IDENTITY)
                        || source.segmentIds().containsAll(live.get().segmentIds()));
    }
}
