package io.tagus.be.node.cache;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Some columns of some row groups of one file, each by its place in the file. Neither set is ever changed. */
public record Slice(BitSet rowGroups, BitSet columns) {
    static final Slice NOTHING = new Slice(new BitSet(), new BitSet());

    boolean covers(Slice other) {
        return includes(rowGroups, other.rowGroups) && includes(columns, other.columns);
    }

    boolean overlaps(Slice other) {
        return rowGroups.intersects(other.rowGroups) && columns.intersects(other.columns);
    }

    int chunkCount() {
        return rowGroups.cardinality() * columns.cardinality();
    }

    Slice plusColumns(BitSet more) {
        BitSet both = (BitSet) columns.clone();
        both.or(more);
        return new Slice(rowGroups, both);
    }

    /** One slice for each column. */
    public List<Slice> byColumn() {
        return columns.stream()
                .mapToObj(column -> new Slice(rowGroups, setOf(IntStream.of(column))))
                .toList();
    }

    static BitSet setOf(IntStream places) {
        return places.collect(BitSet::new, BitSet::set, BitSet::or);
    }

    private static boolean includes(BitSet all, BitSet some) {
        return some.stream().allMatch(all::get);
    }
}
