package io.tagus.fe.cluster.table;

import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.change.Colocation;
import io.tagus.fe.catalog.change.PartitionDefinition;
import io.tagus.fe.catalog.change.PartitionSpace;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.change.TableEdits;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.property.AllocationProperty;
import io.tagus.fe.catalog.property.ChangelogProperties;
import io.tagus.fe.catalog.property.DynamicSchedule;
import io.tagus.fe.catalog.property.Names;
import io.tagus.fe.catalog.property.TableProperties;
import io.tagus.fe.catalog.rights.Access;
import io.tagus.fe.cluster.Cluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Creates tables and partitions inside a commit: reads their properties, picks allocations and places replicas. */
public final class TableCreator {
    private record Planned(String name, Bounds bounds, Allocation allocation, int buckets, boolean temporary) {}

    private final ReplicaPlacer placer;
    private final Settings settings;

    public TableCreator(Cluster cluster, Settings settings) {
        this(new ReplicaPlacer(cluster, settings), settings);
    }

    public TableCreator(ReplicaPlacer placer, Settings settings) {
        this.placer = placer;
        this.settings = settings;
    }

    /** The most tablets, and so the most partitions, that a table may have. */
    public long tabletLimit() {
        return settings.get(PlacementSettings.MAX_TABLETS);
    }

    /** @param access the creator, who must have each group that the table names or inherits */
    public Table create(Draft draft, TableDefinition definition, Access access) {
        return create(
                draft, definition, table -> plan(draft.state(), table, definition.partitions(), false, access), access);
    }

    /** An empty table with the columns, partitions, properties and colocation group name of another. */
    public void createLike(Draft draft, String database, String name, Table model, Access access) {
        CatalogState state = draft.state();
        List<Partition> partitions = state.partitions(model);
        Allocation allocation = TableEdits.isPartitioned(model)
                ? model.defaultAllocation()
                : partitions.get(0).allocation();
        Map<String, String> properties = new TreeMap<>(model.properties());
        properties.put(AllocationProperty.ALLOCATION, allocation.toString());
        properties.putAll(ChangelogProperties.describe(model.changelog()));
        state.colocationGroupOf(model).ifPresent(group -> properties.put(Colocation.PROPERTY, group.name()));
        Schema.Counter counter = model.schema().counter();
        TableDefinition definition = new TableDefinition(
                database,
                name,
                model.comment(),
                model.schema()
                        .withCounter(
                                counter == null ? null : Schema.Counter.startingAt(counter.fieldId(), counter.start())),
                model.partitioning(),
                model.distribution(),
                List.of(),
                properties);
        List<Planned> planned = partitions.stream()
                .map(partition -> new Planned(
                        partition.name(),
                        partition.bounds(),
                        choose(Optional.of(partition.allocation()), model, access),
                        partition.tabletIds().size(),
                        false))
                .toList();
        create(draft, definition, table -> planned, access);
    }

    /** @param planner asked only if the table is partitioned */
    private Table create(
            Draft draft, TableDefinition definition, Function<Table, List<Planned>> planner, Access access) {
        CatalogState state = draft.state();
        Database database = state.database(definition.database());
        Names.checkFree(state, database.name(), Names.check("table", definition.name()));
        checkBuckets(definition.distribution().buckets());
        Map<String, String> properties = new TreeMap<>(definition.properties());
        Optional<Allocation> named = AllocationProperty.take(properties);
        Allocation allocation = inherit(state, database, named);
        String group = Colocation.take(properties).orElse("");
        TableProperties.checkMinLoadReplicas(properties, allocation);
        Map<String, String> kept = TableProperties.kept(properties, definition.schema());
        Table table = new Table(
                draft.newId(),
                database.id(),
                definition.name(),
                definition.comment(),
                definition.schema(),
                definition.partitioning(),
                definition.distribution(),
                allocation,
                ChangelogProperties.of(properties, database, definition.schema()),
                kept,
                Tso.millis(draft.tso()));
        List<Planned> partitions = table.partitioning().kind() == Table.Partitioning.Kind.NONE
                ? List.of(new Planned(
                        table.name(),
                        new Bounds.Rest(),
                        allocation,
                        table.distribution().buckets(),
                        false))
                : planner.apply(table);
        if (placer.forced().isEmpty()) {
            placer.check(state, allocation, access);
        }
        draft.put(table);
        if (!group.isEmpty()) {
            List<Allocation> buckets = Collections.nCopies(table.distribution().buckets(), allocation);
            Colocation.join(draft, table, group, () -> placer.place(state, table, buckets));
        }
        add(draft, table, partitions);
        return table;
    }

    /** @param access must have each group that a partition names; the table's default is open to all who may alter it */
    public List<Partition> addPartitions(
            Draft draft, Table table, List<PartitionDefinition> partitions, Access access) {
        List<Planned> planned = plan(draft.state(), table, partitions, false, access);
        Partitions.vacateDefault(draft, table);
        return add(draft, table, planned);
    }

    /** Partitions that a schedule asks for, by name. Whoever set it had the groups of its allocation. */
    void addScheduled(Draft draft, Table table, Map<String, Bounds> partitions, DynamicSchedule schedule) {
        Allocation allocation =
                placer.forced().orElse(Objects.requireNonNullElse(schedule.allocation(), table.defaultAllocation()));
        int buckets = checkBuckets(Objects.requireNonNullElse(
                schedule.buckets(), table.distribution().buckets()));
        List<Planned> planned = new ArrayList<>();
        partitions.forEach((name, bounds) -> {
            if (Partitions.exists(draft.state(), table, Names.check("partition", name))) {
                throw Partitions.duplicateName(table, name);
            }
            planned.add(new Planned(name, bounds, allocation, buckets, false));
        });
        add(draft, table, planned);
    }

    /** A partition that may overlap the table's others, and is read and written only by name until it replaces them. */
    public void addTemporaryPartition(Draft draft, Table table, PartitionDefinition partition, Access access) {
        List<Planned> planned = plan(draft.state(), table, List.of(partition), true, access);
        if (planned.get(0).bounds() instanceof Bounds.Rest) {
            throw ErrorCode.INVALID.error(
                    "Temporary partition '%s' needs VALUES IN (...). To replace the rows of a default partition, use INSERT OVERWRITE.",
                    partition.name());
        }
        add(draft, table, planned);
    }

    private List<Planned> plan(
            CatalogState state, Table table, List<PartitionDefinition> definitions, boolean temporary, Access access) {
        PartitionSpace space = PartitionSpace.of(state, table, temporary);

        Set<Entity.Name> names = new HashSet<>();
        List<Planned> planned = new ArrayList<>();
        for (PartitionDefinition definition : definitions) {
            Entity.Name name = Partition.nameKey(table.id(), Names.check("partition", definition.name()));
            if (!names.add(name) || state.find(Partition.class, name).isPresent()) {
                throw Partitions.duplicateName(table, definition.name());
            }
            Map<String, String> properties = new TreeMap<>(definition.properties());
            Optional<Allocation> named = AllocationProperty.take(properties);
            TableProperties.checkHints(properties);
            Allocation allocation = choose(named, table, access);
            planned.add(new Planned(
                    definition.name(),
                    space.claim(definition.name(), definition.extent()),
                    allocation,
                    checkBuckets(Objects.requireNonNullElse(
                            definition.buckets(), table.distribution().buckets())),
                    temporary));
        }
        return planned;
    }

    /** The allocation of a table that comes with its rows. The user must have each of its groups. */
    public Allocation allocate(CatalogState state, Database database, Optional<Allocation> named, Access access) {
        Allocation allocation = inherit(state, database, named);
        if (placer.forced().isEmpty()) {
            placer.checkAllowed(allocation, access);
        }
        return allocation;
    }

    private Allocation inherit(CatalogState state, Database database, Optional<Allocation> named) {
        return placer.forced()
                .or(() -> named)
                .or(() -> Optional.ofNullable(database.allocation()))
                .orElseGet(() -> placer.fallback(state));
    }

    private Allocation choose(Optional<Allocation> named, Table table, Access access) {
        return placer.forced().orElseGet(() -> {
            named.ifPresent(allocation -> placer.checkAllowed(allocation, access));
            return named.orElse(table.defaultAllocation());
        });
    }

    public void checkTabletLimit(CatalogState state, Table table, long added) {
        long total = added
                + state.storedPartitions(table).stream()
                        .mapToLong(partition -> partition.tabletIds().size())
                        .sum();
        if (total > tabletLimit()) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "Table '%s' would have %s tablets, and %s is %s. Use fewer partitions or buckets.",
                    table.name(), total, PlacementSettings.MAX_TABLETS.name(), tabletLimit());
        }
    }

    private List<Partition> add(Draft draft, Table table, List<Planned> partitions) {
        checkTabletLimit(
                draft.state(),
                table,
                partitions.stream().mapToLong(Planned::buckets).sum());
        List<List<Long>> backends = place(draft.state(), table, partitions);
        List<Partition> added = new ArrayList<>();
        int first = 0;
        for (Planned partition : partitions) {
            List<List<Long>> own = backends.subList(first, first + partition.buckets());
            added.add(Partitions.add(
                    draft,
                    table,
                    partition.name(),
                    partition.bounds(),
                    partition.allocation(),
                    own,
                    partition.temporary()));
            first += partition.buckets();
        }
        return added;
    }

    /** The backends of each bucket of one new partition. */
    public List<List<Long>> place(
            CatalogState state, Table table, String partition, Allocation allocation, int buckets) {
        return place(state, table, List.of(new Planned(partition, new Bounds.Rest(), allocation, buckets, false)));
    }

    /** The backends of each tablet, by partition and then by bucket. */
    private List<List<Long>> place(CatalogState state, Table table, List<Planned> partitions) {
        ColocationGroup group = state.colocationGroupOf(table).orElse(null);
        if (group == null) {
            List<Allocation> tablets = new ArrayList<>();
            partitions.forEach(
                    partition -> tablets.addAll(Collections.nCopies(partition.buckets(), partition.allocation())));
            return placer.place(state, table, tablets);
        }
        partitions.forEach(partition ->
                Colocation.checkPartition(group, partition.name(), partition.buckets(), partition.allocation()));
        List<List<Long>> buckets = new BucketPlacer(placer).place(state, table, group.allocation(), group.bucketMap());
        return partitions.stream().flatMap(partition -> buckets.stream()).toList();
    }

    public int checkBuckets(int buckets) {
        if (buckets < 1) {
            throw ErrorCode.INVALID.error("The number of buckets must be greater than 0, not %s", buckets);
        }
        if (buckets > tabletLimit()) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "%s buckets are too many: a table has at most %s tablets (%s)",
                    buckets, tabletLimit(), PlacementSettings.MAX_TABLETS.name());
        }
        return buckets;
    }
}
