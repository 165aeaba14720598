package io.tagus.fe.cluster.table;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.change.Mounts;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.change.RelationKind;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import java.util.List;

/**
 * Empties partitions. Each keeps its bounds, buckets and allocation, and its backends where they are still fit. Empty
 * tablets cost nothing to move, so this is also the way out for a partition that has lost every replica.
 *
 * @param partitions empty for all
 */
public record Truncate(ReplicaPlacer placer, String database, String table, List<String> partitions)
        implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        CatalogState state = draft.state();
        Table found = state.table(database, table);
        RelationKind.refuseMaterializedView(state, found, "TRUNCATE TABLE");
        Mounts.refuse(state, found, "TRUNCATE TABLE");
        for (Partition partition : Partitions.named(state, found, partitions)) {
            Partitions.renew(draft, partition, backends(draft.state(), found, partition));
        }
    }

    private List<List<Long>> backends(CatalogState state, Table found, Partition partition) {
        List<List<Long>> present = state.tablets(partition).stream()
                .map(Tablet::establishedBackendIds)
                .toList();
        List<List<Long>> wanted =
                state.colocationGroupOf(found).map(ColocationGroup::bucketMap).orElse(present);
        try {
            return new BucketPlacer(placer).place(state, found, partition.allocation(), wanted);
        } catch (TagusException e) {
            if (e.code() != ErrorCode.UNAVAILABLE || present.stream().anyMatch(List::isEmpty)) {
                throw e;
            }
            // A group that is too small for now is no reason to keep the rows.
            return present;
        }
    }
}
