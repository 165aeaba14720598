package io.tagus.fe.engine.view;

import com.google.common.collect.Comparators;
import io.tagus.common.type.Values;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The partitions of an input whose changes a delta takes. */
final class PartitionWindow {
    private PartitionWindow() {}

    /** The ids of a table's last partitions, in the order of their bounds. */
    static Set<Long> of(CatalogState state, Table table, ViewOptions options) {
        List<Partition> partitions = new ArrayList<>(state.partitions(table));
        int outside = Math.max(0, partitions.size() - options.window(state, table));
        if (outside > 0) {
            List<Column> columns = table.schema().columnsOf(table.partitioning().fieldIds());
            partitions.sort(Comparator.comparing(
                    partition -> firstValues(partition.bounds(), columns),
                    Comparators.lexicographical(Comparator.nullsFirst(Values::compare))));
        }
        return partitions.stream().skip(outside).map(Partition::id).collect(Collectors.toSet());
    }

    private static List<@Nullable Object> firstValues(Bounds bounds, List<Column> columns) {
        if (bounds instanceof Bounds.Range range) {
            return new ArrayList<>(Bounds.typed(range.lower(), columns));
        }
        return bounds instanceof Bounds.Listed listed
                ? Bounds.typedTuple(listed.tuples().get(0), columns)
                : List.of();
    }
}
