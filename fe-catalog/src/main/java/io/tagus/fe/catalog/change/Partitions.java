package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.Sharing;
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
            List<List<Long>> backendsByBucket,
            boolean temporary) {
        long id = draft.newId();
        List<Tablet> tablets = new ArrayList<>();
        for (List<Long> backends : backendsByBucket) {
            tablets.add(Tablet.empty(draft.newId(), id, backends, Sharing.isOn(draft.state())));
        }
        List<Long> tabletIds = tablets.stream().map(Tablet::id).toList();
        Partition partition =
                new Partition(id, table.id(), name, bounds, allocation, tabletIds, 1, Partition.NO_TSO, 0, temporary);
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
        List<Tablet> tablets = state.tablets(state.get(Partition.class, partition.id()));
        return renew(
                draft,
                partition,
                tablets.stream().map(Tablet::establishedBackendIds).toList());
    }

    /** The same, on the given backends for each bucket. */
    public static Partition renew(Draft draft, Partition partition, List<List<Long>> backends) {
        CatalogState state = draft.state();
        Partition old = state.get(Partition.class, partition.id());
        draft.remove(old);
        return add(
                draft,
                state.get(Table.class, old.tableId()),
                old.name(),
                old.bounds(),
                old.allocation(),
                backends,
                old.temporary());
    }

    /**
     * Makes sure that a table's default partition holds no row that a new list of values would claim: such a row would
     * be pruned away, or its key written twice. An empty one is renewed, which fails the writes on their way to it.
     */
    public static void vacateDefault(Draft draft, Table table) {
        CatalogState state = draft.state();
        for (Partition partition : state.partitions(table)) {
            if (partition.bounds() instanceof Bounds.Rest) {
                boolean hasChanges = table.changelog() != null && partition.tso() != Partition.NO_TSO;
                if (hasChanges
                        || state.tablets(partition).stream()
                                .anyMatch(tablet -> tablet.contents().liveRows() > 0
                                        || !tablet.contents().tombstones().isEmpty())) {
                    throw ErrorCode.INVALID.error(
                            "Cannot add a partition to '%s': its default partition '%s' may hold rows with the new values. "
                                    + "Copy its rows out, TRUNCATE it, add the partition, and insert them again.",
                            table.name(), partition.name());
                }
                renew(draft, partition);
            }
        }
    }

    /** The named partitions, each once; or all of them, if none is named. */
    public static List<Partition> named(CatalogState state, Table table, List<String> names) {
        return named(state, table, names, false);
    }

    public static List<Partition> named(CatalogState state, Table table, List<String> names, boolean temporary) {
        return names.isEmpty()
                ? state.partitions(table, temporary)
                : names.stream()
                        .map(name -> state.partition(table, name, temporary))
                        .distinct()
                        .toList();
    }

    /** Whether the name is taken. Temporary partitions share their table's names with the others. */
    public static boolean exists(CatalogState state, Table table, String name) {
        return state.find(Partition.class, Partition.nameKey(table.id(), name)).isPresent();
    }

    public static TagusException duplicateName(Table table, String name) {
        return ErrorCode.INVALID.error(
                "Duplicate partition name '%s': it already exists in table '%s'", name, table.name());
    }
}
