package io.tagus.be.api.write;

import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.TabletFiles;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Merges one tablet's staged files with the live rows that have their keys, where a new row does not simply replace
 * the old: for aggregate keys, sequence columns and partial updates.
 *
 * @param tombstones oldest first. Each holds deleted keys, with the sequence at which they were deleted
 * @param segment the staged rows, one for each key
 * @param deletedKeys the staged deletions, whose keys are not in {@code segment}
 */
public record RowMerge(
        String operationId,
        Rules rules,
        TabletFiles tablet,
        List<DataFile> tombstones,
        @Nullable DataFile segment,
        @Nullable DataFile deletedKeys) {
    /**
     * What a statement's merges have in common.
     *
     * @param table its name, for messages
     * @param columns every column of the table, keys first
     * @param sequence the place of the sequence column. With one, a deleted key leaves a tombstone
     * @param addsKeys false if a row whose key is not in the table is an error
     */
    public record Rules(String table, List<Column> columns, int keyCount, OptionalInt sequence, boolean addsKeys) {}

    /** A column of the table. */
    public record Column(String name, Field.Stored field, boolean nullable, Fold fold) {}

    /**
     * Each part is null if it would be empty.
     *
     * @param segment the rows to add: the staged segment, or a new file in its place
     * @param deletes the live rows that go
     */
    public record Result(
            @Nullable DataFile segment,
            @Nullable WrittenDeletes deletes,
            @Nullable DataFile tombstones) {}

    /**
     * Tombstone files to write as one, with the latest sequence of each key.
     *
     * @param files oldest first
     */
    public record Tombstones(String operationId, List<Field.Stored> key, Field.Stored sequence, List<DataFile> files) {}
}
