package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Table;
import java.util.List;

/** The rows that a table's partitions have claimed. It gives new partitions bounds that overlap no others. */
public sealed interface PartitionSpace permits RangeSpace, ListSpace {
    /** Checks a new partition's values, and takes them. Gives its bounds, with each value in its usual spelling. */
    Bounds claim(String name, PartitionDefinition.Extent extent);

    /** Temporary partitions have a space of their own. */
    static PartitionSpace of(CatalogState state, Table table, boolean temporary) {
        List<Column> columns = table.schema().columnsOf(table.partitioning().fieldIds());
        return switch (table.partitioning().kind()) {
            case RANGE -> new RangeSpace(columns, state.partitions(table, temporary));
            case LIST -> new ListSpace(columns, state.partitions(table, temporary));
            case NONE ->
                throw ErrorCode.INVALID.error(
                        "Table '%s' is not partitioned. Create it with PARTITION BY to add partitions.", table.name());
        };
    }
}
