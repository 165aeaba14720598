package io.tagus.fe.planner.pushdown;

import io.tagus.fe.planner.scan.TabletScan;
import java.util.List;
import java.util.stream.Stream;

/**
 * How the scans under spread rows are shared out.
 *
 * @param spread each backend reads its own tablets of these
 * @param copies each backend reads all of these
 */
public record Reads(List<TabletScan> spread, List<Copy> copies) {
    static final Reads NONE = new Reads(List.of(), List.of());

    /** A scan that is read whole wherever a tablet of those beside it is. Elsewhere no row would meet its rows. */
    public record Copy(TabletScan scan, List<TabletScan> beside) {}

    Reads and(Reads other) {
        return new Reads(
                Stream.concat(spread.stream(), other.spread.stream()).toList(),
                Stream.concat(copies.stream(), other.copies.stream()).toList());
    }
}
