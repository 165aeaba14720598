package io.tagus.be.api.write;

import io.tagus.be.api.file.ChangeFile;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.TabletFiles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces some segments and change files of a tablet, and <em>all</em> its delete files, with at most one of each. The
 * tablet's live rows, with their TSO and LSN, stay the same, and so do its changes above {@code keepChangesAfter}.
 *
 * @param columns every column of the table, keys first. The merged segment is sorted by the keys
 * @param fileIds the segments and change files to replace
 * @param keepChangesAfter {@link Long#MAX_VALUE} for a table without a changelog
 */
public record Compaction(
        String operationId,
        TabletFiles tablet,
        List<Field.Stored> columns,
        int keyCount,
        List<String> fileIds,
        long keepChangesAfter) {

    /**
     * Each part is null if it would be empty.
     *
     * @param segment the live rows of the replaced segments
     * @param deletes the deleted positions of the segments that stay
     * @param changes the changes that the replaced files stood for
     */
    public record Result(
            @Nullable DataFile segment,
            @Nullable WrittenDeletes deletes,
            @Nullable ChangeFile changes) {}

    /** Positions in {@code replaced} become those of the same rows in {@code merged}; the others are kept. */
    public record Remap(String operationId, DeleteFile deletes, List<SegmentFile> replaced, SegmentFile merged) {}
}
