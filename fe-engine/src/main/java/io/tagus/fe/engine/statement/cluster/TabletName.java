package io.tagus.fe.engine.statement.cluster;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.engine.session.Execution;
import org.jspecify.annotations.Nullable;

/** The database, table and partition of a tablet: all null if it is gone, or if the user may not see its table. */
record TabletName(
        @Nullable String database,
        @Nullable String table,
        @Nullable String partition) {
    private static final TabletName UNKNOWN = new TabletName(null, null, null);

    static TabletName of(long tabletId, Execution execution) {
        CatalogState state = execution.state();
        Tablet tablet = state.find(Tablet.class, tabletId).orElse(null);
        if (tablet == null) {
            return UNKNOWN;
        }
        Partition partition = state.get(Partition.class, tablet.partitionId());
        Table table = state.get(Table.class, partition.tableId());
        String database = state.databaseOf(table).name();
        return execution.access().canSee(database, table.name())
                ? new TabletName(database, table.name(), partition.name())
                : UNKNOWN;
    }
}
