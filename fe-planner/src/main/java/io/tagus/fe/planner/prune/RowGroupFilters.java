package io.tagus.fe.planner.prune;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.query.ColumnFilter;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Restates a condition as tests that a backend can make on the least and greatest values of a row group. */
final class RowGroupFilters {
    /** A longer list is sent as its two ends. */
    private static final int MOST_VALUES = 1_000;

    private RowGroupFilters() {}

    /** Every row that meets the condition passes them all. */
    static List<ColumnFilter> of(TabletScan scan, Condition condition) {
        List<ColumnFilter> filters = new ArrayList<>();
        for (int place : scan.columnsRead()) {
            if (scan.columns().get(place).field() instanceof Field.Stored field) {
                filters.addAll(of(field, condition.valuesOf(place)));
            }
        }
        return filters;
    }

    private static List<ColumnFilter> of(Field.Stored field, ValueSet values) {
        if (values.ranges().isEmpty()) {
            return List.of(new ColumnFilter(field, ColumnFilter.Test.IS_NULL, List.of()));
        }
        if (values.hasNull()) {
            return List.of();
        }
        List<Object> listed = values.points().filter(points -> points.size() <= MOST_VALUES).stream()
                .flatMap(List::stream)
                .flatMap(point -> value(point, field.type()).stream())
                .toList();
        if (!listed.isEmpty()) {
            return List.of(new ColumnFilter(field, ColumnFilter.Test.IN, listed));
        }
        Range<Point> span = values.ranges().span();
        List<ColumnFilter> ends = new ArrayList<>();
        if (span.hasLowerBound()) {
            bound(field, span.lowerEndpoint(), span.lowerBoundType(), true).ifPresent(ends::add);
        }
        if (span.hasUpperBound()) {
            bound(field, span.upperEndpoint(), span.upperBoundType(), false).ifPresent(ends::add);
        }
        return ends.isEmpty() ? List.of(new ColumnFilter(field, ColumnFilter.Test.IS_NOT_NULL, List.of())) : ends;
    }

    private static Optional<ColumnFilter> bound(Field.Stored field, Point point, BoundType type, boolean lower) {
        Optional<Object> exact = value(point, field.type());
        if (exact.isEmpty() && field.type().kind() == TypeKind.DATE) {
            // The point is within a day, whose date lies just below it.
            ColumnFilter.Test test = lower ? ColumnFilter.Test.GREATER : ColumnFilter.Test.AT_MOST;
            return Optional.of(
                    new ColumnFilter(field, test, List.of(point.time().toLocalDate())));
        }
        ColumnFilter.Test closed = lower ? ColumnFilter.Test.AT_LEAST : ColumnFilter.Test.AT_MOST;
        ColumnFilter.Test open = lower ? ColumnFilter.Test.GREATER : ColumnFilter.Test.LESS;
        return exact.map(value -> new ColumnFilter(field, type == BoundType.CLOSED ? closed : open, List.of(value)));
    }

    /** A backend compares numbers of any scale, so those need not be values of the column. */
    private static Optional<Object> value(Point point, ColumnType type) {
        return type.kind().isInteger() || type.kind() == TypeKind.DECIMAL ? Optional.of(point.value()) : point.as(type);
    }
}
