package io.tagus.be.api.write;

import io.tagus.be.api.file.DataFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files of a staged write, which so far exist only on the backend that wrote them.
 *
 * @param rows how many rows the fragment yielded
 * @param tally what became of the records of a loaded file
 * @param unrouted for a {@link Routing} that grows, the values that need a partition, as text. If there are any,
 *     nothing was written
 */
public record Staged(
        long rows, List<Tablet> tablets, Tally tally, Numbers numbers, List<List<@Nullable String>> unrouted) {
    public Staged(long rows, List<Tablet> tablets, Tally tally) {
        this(rows, tablets, tally, Numbers.NONE, List.of());
    }

    /** Of a write that loads no file. */
    public Staged(long rows, List<Tablet> tablets) {
        this(rows, tablets, Tally.NONE);
    }
    /**
     * @param segment the rows to add, if any
     * @param deletedKeys the keys to delete, if any. A key file serves one commit and never enters the catalog
     * @param found the rows with all those keys in {@link StageRequest#replaced}, if they came to hand
     */
    public record Tablet(
            long tabletId,
            @Nullable DataFile segment,
            @Nullable DataFile deletedKeys,
            @Nullable WrittenDeletes found) {
        public Tablet(long tabletId, @Nullable DataFile segment, @Nullable DataFile deletedKeys) {
            this(tabletId, segment, deletedKeys, null);
        }
    }

    /**
     * What a {@link StageRequest.Counter} came to.
     *
     * @param first the first number that it gave a row; 0 if it gave none
     * @param highest the highest value in its column, given or counted
     */
    public record Numbers(long first, long highest) {
        public static final Numbers NONE = new Numbers(0, 0);
    }
}
