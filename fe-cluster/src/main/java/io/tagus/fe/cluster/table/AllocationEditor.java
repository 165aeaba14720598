package io.tagus.fe.cluster.table;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.change.TableEdits;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.property.AllocationProperty;
import io.tagus.fe.catalog.property.TableProperties;
import io.tagus.fe.catalog.rights.Access;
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
        if (forData.isPresent() && TableEdits.isPartitioned(table)) {
            throw ErrorCode.INVALID.error(
                    "Table '%s' is partitioned, so specify partitions with MODIFY PARTITION, "
                            + "or set default.replication_allocation for the partitions added later",
                    table.name());
        }
        forLater.ifPresent(allocation -> placer.check(draft.state(), allocation, access));
        forData.ifPresent(allocation -> reallocate(draft, draft.state().partitions(table), allocation, access));
        TableEdits.configure(draft, table, forLater.or(() -> forData).orElse(table.defaultAllocation()), rest);
    }

    /** @param names empty for all */
    public void setPartitionProperties(
            Draft draft, Table table, List<String> names, Map<String, String> changes, Access access) {
        List<Partition> partitions = Partitions.named(draft.state(), table, names);
        Map<String, String> rest = new TreeMap<>(changes);
        Optional<Allocation> named = AllocationProperty.take(rest);
        TableProperties.checkHints(rest);
        named.ifPresent(allocation -> reallocate(draft, partitions, allocation, access));
    }

    /** Gives an allocation to all tables and partitions of a database. */
    public void cascade(Draft draft, Database database, Map<String, String> changes, Access access) {
        Allocation allocation = database.allocation();
        if (allocation == null || !AllocationProperty.KEYS.containsAll(changes.keySet())) {
            throw ErrorCode.INVALID.error(
                    "CASCADE takes an allocation and nothing else. Set the other properties of database '%s' without it.",
                    database.name());
        }
        for (Table table : draft.state().ownedBy(database.id(), Table.class)) {
            reallocate(draft, draft.state().partitions(table), allocation, access);
            TableEdits.configure(draft, table, allocation, Map.of());
        }
    }

    private void reallocate(Draft draft, List<Partition> partitions, Allocation allocation, Access access) {
        placer.check(draft.state(), allocation, access);
        partitions.forEach(partition -> draft.put(partition.withAllocation(allocation)));
    }
}
