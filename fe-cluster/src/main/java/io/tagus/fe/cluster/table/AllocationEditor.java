package io.tagus.fe.cluster.table;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.change.Colocation;
import io.tagus.fe.catalog.change.Mounts;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.change.TableEdits;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.catalog.property.AllocationProperty;
import io.tagus.fe.catalog.property.PropertyValues;
import io.tagus.fe.catalog.property.TableProperties;
import io.tagus.fe.catalog.rights.Access;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Changes the properties of tables and partitions. A new allocation is checked and stored; repair then follows it. */
public record AllocationEditor(ReplicaPlacer placer) {
    private static final String DEFAULT_PREFIX = "default.";

    public void setTableProperties(Draft draft, Table table, Map<String, String> changes, Access access) {
        Map<String, String> rest = new TreeMap<>(changes);
        Optional<Allocation> forData = AllocationProperty.take(rest);
        Optional<Allocation> forLater = AllocationProperty.take(rest, DEFAULT_PREFIX);
        rest.keySet().forEach(key -> Mounts.refuse(draft.state(), table, "Setting \"" + key + "\""));
        if (forData.isPresent() && TableEdits.isPartitioned(table)) {
            throw ErrorCode.INVALID.error(
                    "Table '%s' is partitioned, so specify partitions with MODIFY PARTITION, "
                            + "or set default.replication_allocation for the partitions added later",
                    table.name());
        }
        // A table leaves its group first and joins the next one last, so one statement can also change its allocation.
        Optional<String> present = draft.state().colocationGroupOf(table).map(ColocationGroup::name);
        Optional<String> group = Colocation.take(rest).filter(name -> !name.equals(present.orElse("")));
        if (group.isPresent()) {
            Colocation.leave(draft, table);
        }
        forLater.ifPresent(allocation -> {
            Colocation.checkReallocation(draft.state(), table, allocation);
            placer.check(draft.state(), table, allocation, access);
        });
        forData.ifPresent(allocation -> reallocate(draft, table, draft.state().partitions(table), allocation, access));
        TableEdits.configure(draft, table, forLater.or(() -> forData).orElse(table.defaultAllocation()), rest);
        group.filter(name -> !name.isEmpty())
                .ifPresent(name -> join(draft, draft.state().get(Table.class, table.id()), name));
    }

    /** @param names empty for all */
    public void setPartitionProperties(
            Draft draft, Table table, List<String> names, Map<String, String> changes, Access access) {
        List<Partition> partitions = Partitions.named(draft.state(), table, names);
        Map<String, String> rest = new TreeMap<>(changes);
        Optional<Allocation> named = AllocationProperty.take(rest);
        rest.keySet().forEach(key -> Mounts.refuse(draft.state(), table, "Setting \"" + key + "\""));
        TableProperties.checkHints(rest);
        named.ifPresent(allocation -> reallocate(draft, table, partitions, allocation, access));
    }

    /** Gives an allocation to a colocation group, and to all tables and partitions in it. */
    public void setGroupProperties(Draft draft, ColocationGroup group, Map<String, String> changes, Access access) {
        Map<String, String> rest = new TreeMap<>(changes);
        Optional<Allocation> named = AllocationProperty.take(rest);
        PropertyValues.refuseUnknown(rest.keySet(), "A colocation group takes only an allocation.");
        Allocation allocation = named.orElseThrow(() -> ErrorCode.INVALID.error(
                "Give colocation group '%s' a %s", group.name(), AllocationProperty.ALLOCATION));
        placer.check(draft.state(), allocation, access);
        draft.put(group.withAllocation(allocation));
        draft.state().tablesOf(group).forEach(table -> impose(draft, table, allocation));
    }

    /**
     * Gives an allocation to all tables and partitions of a database, and to their colocation groups. Mounted tables
     * keep theirs, which counts search nodes.
     */
    public void cascade(Draft draft, Database database, Map<String, String> changes, Access access) {
        Allocation allocation = database.allocation();
        if (allocation == null || !AllocationProperty.KEYS.containsAll(changes.keySet())) {
            throw ErrorCode.INVALID.error(
                    "CASCADE takes an allocation and nothing else. Set the other properties of database '%s' without it.",
                    database.name());
        }
        placer.check(draft.state(), allocation, access);
        for (Table table : draft.state().ownedBy(database.id(), Table.class)) {
            if (draft.state().mountOf(table).isPresent()) {
                continue;
            }
            draft.state()
                    .colocationGroupOf(table)
                    .filter(group -> !group.allocation().equals(allocation))
                    .ifPresent(group -> {
                        checkConfined(draft.state(), group, table);
                        draft.put(group.withAllocation(allocation));
                    });
            impose(draft, table, allocation);
        }
    }

    private static void checkConfined(CatalogState state, ColocationGroup group, Table member) {
        if (state.tablesOf(group).stream().anyMatch(other -> other.databaseId() != member.databaseId())) {
            throw ErrorCode.INVALID.error(
                    "Cannot change replication allocation of colocate table '%s': its group '%s' also has tables "
                            + "of other databases. Run ALTER COLOCATE GROUP first, or take the table out of the group.",
                    member.name(), group.name());
        }
    }

    private static void impose(Draft draft, Table table, Allocation allocation) {
        draft.state().storedPartitions(table).forEach(partition -> draft.put(partition.withAllocation(allocation)));
        TableEdits.configure(draft, table, allocation, Map.of());
    }

    private void reallocate(
            Draft draft, Table table, List<Partition> partitions, Allocation allocation, Access access) {
        Colocation.checkReallocation(draft.state(), table, allocation);
        placer.check(draft.state(), table, allocation, access);
        partitions.forEach(partition -> draft.put(partition.withAllocation(allocation)));
    }

    /** A new group starts where the table's first partition is, so that those replicas need not move. */
    private void join(Draft draft, Table table, String group) {
        CatalogState state = draft.state();
        int buckets = table.distribution().buckets();
        Colocation.join(
                draft,
                table,
                group,
                () -> state.partitions(table).stream()
                        .filter(partition -> partition.tabletIds().size() == buckets)
                        .findFirst()
                        .map(partition -> new BucketPlacer(placer)
                                .place(
                                        state,
                                        table,
                                        partition.allocation(),
                                        state.tablets(partition).stream()
                                                .map(Tablet::establishedBackendIds)
                                                .toList()))
                        .orElseGet(() ->
                                placer.place(state, table, Collections.nCopies(buckets, table.defaultAllocation()))));
    }
}
