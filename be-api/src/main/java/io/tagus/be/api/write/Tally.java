package io.tagus.be.api.write;

import java.util.List;

/**
 * What became of the records of a loaded file.
 *
 * @param reasons why the first of the rejected ones were, in the file's order
 */
public record Tally(long records, long accepted, long rejected, List<String> reasons) {
    public static final int MOST_REASONS = 50;
    public static final Tally NONE = new Tally(0, 0, 0, List.of());

    /** The records that the load's condition passed over. */
    public long unselected() {
        return records - accepted - rejected;
    }

    public boolean exceeds(double maxFilterRatio) {
        return rejected > 0 && (double) rejected / (accepted + rejected) > maxFilterRatio;
    }
}
