package io.tagus.fe.planner.prune;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Some of the values of one column, perhaps with NULL among them. */
record ValueSet(ImmutableRangeSet<Point> ranges, boolean hasNull) {
    static final ValueSet ALL = of(Range.all()).orNull();
    static final ValueSet NONE = new ValueSet(ImmutableRangeSet.of(), false);
    static final ValueSet NULL = NONE.orNull();

    static ValueSet of(Range<Point> range) {
        return new ValueSet(ImmutableRangeSet.of(range), false);
    }

    static ValueSet only(@Nullable Object value) {
        return value == null ? NULL : of(Range.singleton(Point.of(value)));
    }

    static ValueSet union(List<ValueSet> sets) {
        RangeSet<Point> ranges = TreeRangeSet.create();
        sets.forEach(set -> ranges.addAll(set.ranges));
        return new ValueSet(ImmutableRangeSet.copyOf(ranges), sets.stream().anyMatch(ValueSet::hasNull));
    }

    static ValueSet intersection(List<ValueSet> sets) {
        List<ValueSet> limiting = sets.stream().filter(set -> !set.equals(ALL)).toList();
        if (limiting.size() == 1) {
            return limiting.get(0);
        }
        return union(limiting.stream().map(ValueSet::complement).toList()).complement();
    }

    ValueSet orNull() {
        return new ValueSet(ranges, true);
    }

    ValueSet withoutNull() {
        return new ValueSet(ranges, false);
    }

    ValueSet complement() {
        return new ValueSet(ranges.complement(), !hasNull);
    }

    boolean isEmpty() {
        return !hasNull && ranges.isEmpty();
    }

    /** Takes a step for each of the other's ranges, so that should be the smaller set. */
    boolean overlaps(ValueSet other) {
        return (hasNull && other.hasNull) || other.ranges.asRanges().stream().anyMatch(ranges::intersects);
    }

    /** The values other than NULL, if each of them stands alone. */
    Optional<List<Point>> points() {
        return ranges.asRanges().stream().allMatch(ValueSet::isPoint)
                ? Optional.of(
                        ranges.asRanges().stream().map(Range::lowerEndpoint).toList())
                : Optional.empty();
    }

    private static boolean isPoint(Range<Point> range) {
        return range.hasLowerBound()
                && range.hasUpperBound()
                && range.lowerEndpoint().compareTo(range.upperEndpoint()) == 0;
    }
}
