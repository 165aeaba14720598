package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.catalog.model.ColocationMember;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.property.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** How tables join and leave colocation groups, and what they must have in common to do so. */
public final class Colocation {
    public static final String PROPERTY = "colocate_with";

    private Colocation() {}

    /** Removes the property, and gives the group that it names: an empty text for none. */
    public static Optional<String> take(Map<String, String> properties) {
        return Optional.ofNullable(properties.remove(PROPERTY)).map(String::strip);
    }

    /**
     * Puts a table that is in no group into one, which it founds if there is none of that name.
     *
     * @param bucketMap asked only for a new group
     */
    public static void join(Draft draft, Table table, String name, Supplier<List<List<Long>>> bucketMap) {
        Names.check("colocation group", name);
        if (table.distribution().hashFieldIds().isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "Colocate table must use hash distribution, and '%s' is distributed at random. "
                            + "Use DISTRIBUTED BY HASH, or leave out %s.",
                    table.name(), PROPERTY);
        }
        CatalogState state = draft.state();
        List<Partition> partitions = state.storedPartitions(table);
        // The default of an unpartitioned table is never used again, and can differ from where its data is.
        Allocation allocation = TableEdits.isPartitioned(table) || partitions.isEmpty()
                ? table.defaultAllocation()
                : partitions.get(0).allocation();
        Entity.Name key = ColocationGroup.nameKey(table.databaseId(), name);
        ColocationGroup group = state.find(ColocationGroup.class, key)
                .orElseGet(() -> new ColocationGroup(
                        draft.newId(), key.scope(), name, columnTypes(table), allocation, bucketMap.get()));

        checkColumns(group, table);
        check(group, "table '%s'".formatted(table.name()), table.distribution().buckets(), allocation);
        for (Partition partition : partitions) {
            checkPartition(group, partition.name(), partition.tabletIds().size(), partition.allocation());
        }
        draft.put(group);
        draft.put(new ColocationMember(draft.newId(), group.id(), table.id()));
    }

    /** Takes a table out of its group, if it has one. Its replicas stay where they are. */
    public static void leave(Draft draft, Table table) {
        draft.state()
                .find(ColocationMember.class, ColocationMember.nameKey(table.id()))
                .ifPresent(draft::remove);
    }

    public static void checkPartition(ColocationGroup group, String name, int buckets, Allocation allocation) {
        check(group, "partition '%s'".formatted(name), buckets, allocation);
    }

    /** Refuses to give a member, or one of its partitions, another allocation than its group's. */
    public static void checkReallocation(CatalogState state, Table table, Allocation allocation) {
        state.colocationGroupOf(table)
                .filter(group -> !group.allocation().equals(allocation))
                .ifPresent(group -> {
                    throw ErrorCode.INVALID.error(
                            "Cannot change replication allocation of colocate table '%s'. Use ALTER COLOCATE GROUP "
                                    + "to change all of group '%s', or set \"%s\" = \"\" to leave it.",
                            table.name(), group.name(), PROPERTY);
                });
    }

    private static void check(ColocationGroup group, String subject, int buckets, Allocation allocation) {
        if (buckets != group.buckets()) {
            throw mismatch("Colocate tables must have same bucket num", group, group.buckets(), subject, buckets);
        }
        if (!allocation.equals(group.allocation())) {
            throw mismatch(
                    "Colocate tables must have same replication allocation",
                    group,
                    "\"" + group.allocation() + "\"",
                    subject,
                    "\"" + allocation + "\"");
        }
    }

    private static void checkColumns(ColocationGroup group, Table table) {
        List<ColumnType> wanted = group.columnTypes();
        List<ColumnType> actual = columnTypes(table);
        String subject = "table '%s'".formatted(table.name());
        if (actual.size() != wanted.size()) {
            throw mismatch("Colocate tables distribution columns size must be same", group, wanted, subject, actual);
        }
        for (int i = 0; i < wanted.size(); i++) {
            // Text hashes the same whatever length its column allows.
            boolean bothText =
                    wanted.get(i).kind().isText() && actual.get(i).kind().isText();
            if (!bothText && !wanted.get(i).equals(actual.get(i))) {
                throw mismatch(
                        "Colocate tables distribution columns must have the same data type",
                        group,
                        wanted,
                        subject,
                        actual);
            }
        }
    }

    private static List<ColumnType> columnTypes(Table table) {
        return table.schema().columnsOf(table.distribution().hashFieldIds()).stream()
                .map(Column::type)
                .toList();
    }

    private static TagusException mismatch(
            String rule, ColocationGroup group, Object wanted, String subject, Object actual) {
        return ErrorCode.INVALID.error(
                "%s: group '%s' has %s, and %s has %s. Make them equal, or keep the table out of the group.",
                rule, group.name(), wanted, subject, actual);
    }
}
