package io.tagus.fe.catalog.change;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Table;
import java.util.List;

/**
 * Truncates partitions. Each keeps its bounds, buckets, allocation and backends.
 *
 * @param partitions empty for all
 */
public record EmptyPartitions(String database, String table, List<String> partitions) implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        CatalogState state = draft.state();
        Table found = state.table(database, table);
        RelationKind.refuseMaterializedView(state, found, "TRUNCATE TABLE");
        Partitions.named(state, found, partitions).forEach(partition -> Partitions.renew(draft, partition));
    }
}
