package io.tagus.be.api.write;

import io.tagus.be.api.file.DataFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files of a staged write, which so far exist only on the backend that wrote them.
 *
 * @param rows how many rows the fragment yielded
 * @param tally what became of the records of a loaded file
 */
public record Staged(long rows, List<Tablet> tablets, Tally tally) {
    /** Of a write that loads no file. */
    public Staged(long rows, List<Tablet> tablets) {
        this(rows, tablets, Tally.NONE);
    }
    /**
     * @param segment the rows to add, if any
     * @param deletedKeys the keys to delete, if any. A key file serves one commit and never enters the catalog
     */
    public record Tablet(
            long tabletId,
            @Nullable DataFile segment,
            @Nullable DataFile deletedKeys) {}
}
