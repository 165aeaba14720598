package io.tagus.fe.catalog.change;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import java.util.ArrayList;
import java.util.List;

/** Adds and empties partitions, together with their tablets. */
public final class Partitions {
    private Partitions() {}

    /** Adds an empty partition with one tablet for each bucket. The caller has checked its bounds. */
    public static Partition add(
            Draft draft,
            Table table,
            String name,
            Bounds bounds,
            Allocation allocation,
            List<List<Long>> backendsByBucket) {
        long id = draft.newId();
        List<Tablet> tablets = new ArrayList<>();
        for (List<Long> backends : backendsByBucket) {
            tablets.add(Tablet.empty(draft.newId(), id, backends));
        }
        List<Long> tabletIds = tablets.stream().map(Tablet::id).toList();
        Partition partition = new Partition(id, table.id(), name, bounds, allocation, tabletIds, 1, Partition.NO_TSO, 0);
        draft.put(partition);
        tablets.forEach(draft::put);
        return partition;
    }

    /**
     * Replaces a partition with an empty one on the same backends. Its ids are new, so a write that was staged for the
     * old one cannot commit, and streams read it from its start.
     */
    public static Partition renew(Draft draft, Partition partition) {
        CatalogState state = draft.state();
        Partition old = state.get(Partition.class, partition.id());
        List<List<Long>> backends =
                state.tablets(old).stream().map(Tablet::backendIds).toList();
        draft.remove(old);
        return add(draft, state.get(Table.class, old.tableId()), old.name(), old.bounds(), old.allocation(), backends);
    }
}
