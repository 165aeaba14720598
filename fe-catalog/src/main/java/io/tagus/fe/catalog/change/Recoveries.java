package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Binned;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Dropped;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.catalog.property.Names;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Takes one entry out of the recycle bin.
 *
 * @param name what its database, table or partition is to be called
 * @param warn hears of what could not be put back as it was
 */
public record Recoveries(Draft draft, Dropped dropped, String name, Consumer<String> warn) {
    public void recover() {
        CatalogState before = draft.state();
        switch (dropped.kind()) {
            case DATABASE -> database(before.binned(dropped, Database.class).get(0));
            case TABLE -> table(before.binned(dropped, Table.class).get(0));
            case PARTITION -> partition(before.binned(dropped, Partition.class).get(0));
        }
        new TreeMap<>(dropped.groups()).forEach(this::rejoin);
        draft.remove(dropped);
    }

    private void database(Database old) {
        Names.checkFree(draft.state(), Names.check("database", name));
        draft.put(new Database(old.id(), name, old.allocation(), old.properties()));
        restoreRest();
        new RenameDatabase(old.name(), name).followIn(draft, old.id());
    }

    private void table(Table old) {
        CatalogState state = draft.state();
        Names.checkFree(state, state.databaseOf(old).name(), Names.check("table", name));
        TableEdits.setName(draft, old, name);
        restoreRest();
        // Again, now that it is back, for the one partition of an unpartitioned table.
        TableEdits.setName(draft, old, name);
    }

    /**
     * It comes back under a new id, so that a materialized view takes it as a new partition, whether or not it has been
     * refreshed without it. Users' streams saw no deletes, so they go on from their offsets.
     */
    private void partition(Partition old) {
        CatalogState state = draft.state();
        Table table = state.get(Table.class, old.tableId());
        checkFits(table, old);
        Partition fresh = new Partition(
                        draft.newId(),
                        table.id(),
                        name,
                        old.bounds(),
                        old.allocation(),
                        old.tabletIds(),
                        old.version(),
                        old.tso(),
                        old.reclaimedThrough(),
                        false)
                .promotedAt(draft.tso());
        draft.put(fresh);
        for (Tablet tablet : state.binned(dropped, Tablet.class)) {
            draft.put(new Tablet(
                    tablet.id(),
                    fresh.id(),
                    tablet.version(),
                    remainingReplicas(tablet),
                    tablet.contents(),
                    tablet.mounted(),
                    tablet.shared()));
        }
        moveOffsets(old, fresh);
    }

    /** The offset of a stream that was dropped first is in that stream's entry, so every entry is searched. */
    private void moveOffsets(Partition old, Partition fresh) {
        CatalogState state = draft.state();
        state.binned(StreamOffset.class)
                .filter(offset -> offset.partitionId() == old.id())
                .filter(offset -> RecycleBin.find(state, Stream.class, offset.streamId())
                        .filter(stream -> stream.viewId() == null)
                        .isPresent())
                .forEach(offset -> restore(new StreamOffset(
                        offset.id(),
                        offset.streamId(),
                        fresh.id(),
                        offset.tso(),
                        offset.consumedAtMillis(),
                        offset.keepAlive())));
    }

    private void checkFits(Table table, Partition old) {
        CatalogState state = draft.state();
        if (Partitions.exists(state, table, Names.check("partition", name))) {
            throw Partitions.duplicateName(table, name);
        }
        Widening.obstacle(Objects.requireNonNull(dropped.schema()), table.schema())
                .ifPresent(column -> {
                    throw ErrorCode.INVALID.error(
                            "Partition '%s' cannot be recovered: column '%s' of table '%s' was converted or computed after the drop. "
                                    + "Give the column the definition that it had, or drop it, first.",
                            old.name(), column.name(), table.name());
                });
        state.colocationGroupOf(table)
                .ifPresent(group ->
                        Colocation.checkPartition(group, name, old.tabletIds().size(), old.allocation()));
        PartitionSpace.of(state, table, false).claim(name, new PartitionDefinition.Fixed(old.bounds()));
        if (old.bounds() instanceof Bounds.Rest
                && state.partitions(table).stream()
                        .anyMatch(other -> !dropped.others().contains(other.bounds()))) {
            throw ErrorCode.INVALID.error(
                    "Default partition '%s' cannot be recovered: it may hold values of the partitions that table '%s' has "
                            + "gained since. Drop those first.",
                    old.name(), table.name());
        }
        Partitions.vacateDefault(draft, table);
    }

    private void restoreRest() {
        CatalogState state = draft.state();
        Binned.KINDS.forEach(kind -> state.binned(dropped, kind).forEach(this::restore));
    }

    /** An offset belongs to a stream and to a partition. If the other is in the bin too, it waits there with that. */
    private void restore(Entity entity) {
        CatalogState state = draft.state();
        for (long ownerId : entity.owners()) {
            Entity owner = state.find(Entity.class, ownerId).orElse(null);
            if (owner == null) {
                return;
            }
            if (owner instanceof Binned binned) {
                draft.put(new Binned(binned.droppedId(), entity));
                return;
            }
        }
        draft.put(entity instanceof Tablet tablet ? tablet.withReplicas(remainingReplicas(tablet)) : entity);
    }

    /** Those on backends that are still in the cluster. Repair adds what is then missing. */
    private List<Tablet.Replica> remainingReplicas(Tablet tablet) {
        List<Tablet.Replica> remaining = tablet.replicas().stream()
                .filter(replica ->
                        draft.state().find(Node.class, replica.backendId()).isPresent())
                .toList();
        if (!tablet.localFiles().isEmpty() && remaining.stream().allMatch(Tablet.Replica::isCloning)) {
            throw ErrorCode.UNAVAILABLE.error(
                    "'%s' cannot be recovered: tablet %s was on backends %s, which have left the cluster. RESTORE it from a snapshot.",
                    dropped.name(), tablet.id(), tablet.establishedBackendIds());
        }
        return remaining;
    }

    private void rejoin(long tableId, ColocationGroup group) {
        Table table = draft.state().get(Table.class, tableId);
        try {
            Colocation.join(draft, table, group.name(), group::bucketMap);
        } catch (TagusException e) {
            warn.accept(
                    "Table '%s' is recovered outside its colocation group. %s".formatted(table.name(), e.getMessage()));
        }
    }
}
