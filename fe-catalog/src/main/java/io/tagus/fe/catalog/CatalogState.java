package io.tagus.fe.catalog;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.model.Binned;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.catalog.model.ColocationMember;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Dropped;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Mount;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Relation;
import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.catalog.model.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.TreePSet;

/** The whole catalog at one moment. It is immutable, and a changed copy shares all that did not change. */
public final class CatalogState {
    public static final CatalogState EMPTY =
            new CatalogState(HashTreePMap.empty(), HashTreePMap.empty(), HashTreePMap.empty(), HashTreePMap.empty());

    private final PMap<Long, Entity> entities;
    private final PMap<Entity.Name, Long> names;
    private final PMap<Long, PMap<Class<?>, PSet<Long>>> owned;
    private final PMap<Holding, Integer> replicaCounts;

    private record Holding(long nodeId, boolean mounted) {}

    private CatalogState(
            PMap<Long, Entity> entities,
            PMap<Entity.Name, Long> names,
            PMap<Long, PMap<Class<?>, PSet<Long>>> owned,
            PMap<Holding, Integer> replicaCounts) {
        this.entities = entities;
        this.names = names;
        this.owned = owned;
        this.replicaCounts = replicaCounts;
    }

    public <E extends Entity> Optional<E> find(Class<E> kind, long id) {
        return Optional.ofNullable(entities.get(id)).filter(kind::isInstance).map(kind::cast);
    }

    public <E extends Entity> Optional<E> find(Class<E> kind, Entity.Name name) {
        return Optional.ofNullable(names.get(name)).flatMap(id -> find(kind, id));
    }

    /** An entity that the caller saw earlier, or that another one refers to. */
    public <E extends Entity> E get(Class<E> kind, long id) {
        return find(kind, id)
                .orElseThrow(() -> ErrorCode.CONFLICT.error(
                        "%s %s was dropped or replaced while the statement ran. Run it again.",
                        kind.getSimpleName(), id));
    }

    /** The entities of a kind that one owns, oldest first. */
    public <E extends Entity> List<E> ownedBy(long ownerId, Class<E> kind) {
        return kindsOwnedBy(ownerId).entrySet().stream()
                .filter(entry -> kind.isAssignableFrom(entry.getKey()))
                .flatMap(entry -> entry.getValue().stream())
                .sorted()
                .map(id -> get(kind, id))
                .toList();
    }

    /** All of them, oldest first. */
    public List<Entity> entities() {
        return entities.values().stream()
                .sorted(Comparator.comparingLong(Entity::id))
                .toList();
    }

    public List<Database> databases() {
        return ownedBy(Entity.ROOT, Database.class);
    }

    public Optional<Database> findDatabase(String name) {
        return find(Database.class, new Entity.Name(Database.class, Entity.ROOT, name));
    }

    public Database database(String name) {
        return findDatabase(name).orElseThrow(() -> ErrorCode.UNKNOWN_DATABASE.error("Unknown database '%s'", name));
    }

    public Optional<Relation> findRelation(String database, String name) {
        return findDatabase(database)
                .flatMap(found -> find(Relation.class, new Entity.Name(Relation.class, found.id(), name)));
    }

    public Relation relation(String database, String name) {
        return findRelation(database(database).name(), name)
                .orElseThrow(() -> ErrorCode.NO_SUCH_TABLE.error("Table '%s.%s' does not exist", database, name));
    }

    /** A table or the storage of a materialized view, but not a plain view or a stream. */
    public Table table(String database, String name) {
        Relation relation = relation(database, name);
        if (relation instanceof Table table) {
            return table;
        }
        throw ErrorCode.INVALID.error(
                "'%s.%s' is a %s, not a table", database, name, relation instanceof View ? "view" : "stream");
    }

    public Database databaseOf(Relation relation) {
        return get(Database.class, relation.databaseId());
    }

    /** The tables of every database. */
    public List<Table> tables() {
        return databases().stream()
                .flatMap(database -> ownedBy(database.id(), Table.class).stream())
                .toList();
    }

    /** The partitions that hold the table's rows. */
    public List<Partition> partitions(Table table) {
        return partitions(table, false);
    }

    public List<Partition> partitions(Table table, boolean temporary) {
        return storedPartitions(table).stream()
                .filter(partition -> partition.temporary() == temporary)
                .toList();
    }

    /** Those and the temporary ones: all that have replicas and files to look after. */
    public List<Partition> storedPartitions(Table table) {
        return ownedBy(table.id(), Partition.class);
    }

    public Partition partition(Table table, String name) {
        return partition(table, name, false);
    }

    public Partition partition(Table table, String name, boolean temporary) {
        return find(Partition.class, Partition.nameKey(table.id(), name))
                .filter(partition -> partition.temporary() == temporary)
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "%s '%s' does not exist in table '%s'. SHOW %sPARTITIONS lists them.",
                        temporary ? "Temporary partition" : "Partition",
                        name,
                        table.name(),
                        temporary ? "TEMPORARY " : ""));
    }

    /** By bucket. */
    public List<Tablet> tablets(Partition partition) {
        return partition.tabletIds().stream().map(id -> get(Tablet.class, id)).toList();
    }

    /** The tablets of every table. */
    public Stream<Tablet> tablets() {
        return tables().stream()
                .flatMap(table -> storedPartitions(table).stream())
                .flatMap(partition -> tablets(partition).stream());
    }

    /** The tablets in the recycle bin. Their files are kept, but their replicas are neither counted nor repaired. */
    public Stream<Tablet> binnedTablets() {
        return binned(Tablet.class);
    }

    /** Those of a kind in every entry of the recycle bin. */
    public <E extends Entity> Stream<E> binned(Class<E> kind) {
        return ownedBy(Entity.ROOT, Dropped.class).stream().flatMap(dropped -> binned(dropped, kind).stream());
    }

    public <E extends Entity> List<E> binned(Dropped dropped, Class<E> kind) {
        return ownedBy(dropped.id(), Binned.class).stream()
                .map(Binned::entity)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** The global groups, then those of each database. */
    public List<ColocationGroup> colocationGroups() {
        List<ColocationGroup> groups = new ArrayList<>(ownedBy(Entity.ROOT, ColocationGroup.class));
        databases().forEach(database -> groups.addAll(ownedBy(database.id(), ColocationGroup.class)));
        return groups;
    }

    public Optional<ColocationGroup> colocationGroupOf(Table table) {
        return find(ColocationMember.class, ColocationMember.nameKey(table.id()))
                .map(member -> get(ColocationGroup.class, member.groupId()));
    }

    /** In the order in which they joined. */
    public List<Table> tablesOf(ColocationGroup group) {
        return ownedBy(group.id(), ColocationMember.class).stream()
                .map(member -> get(Table.class, member.tableId()))
                .toList();
    }

    public Optional<Mount> mountOf(Table table) {
        return find(Mount.class, Mount.nameKey(table.id()));
    }

    public Repository repositoryOf(Mount mount) {
        return get(Repository.class, mount.repositoryId());
    }

    public List<Node> nodes() {
        return ownedBy(Entity.ROOT, Node.class);
    }

    /** How many replicas a backend holds, mounted ones included. */
    public int replicaCount(long nodeId) {
        return localReplicaCount(nodeId) + replicaCounts.getOrDefault(new Holding(nodeId, true), 0);
    }

    public int localReplicaCount(long nodeId) {
        return replicaCounts.getOrDefault(new Holding(nodeId, false), 0);
    }

    boolean ownsAny(long ownerId) {
        return owned.containsKey(ownerId);
    }

    /** Adds an entity, or replaces the one with its id. */
    CatalogState with(Entity entity) {
        Entity old = entities.get(entity.id());
        if (old != null
                && old.owners().equals(entity.owners())
                && old.uniqueName().equals(entity.uniqueName())) {
            return new CatalogState(
                    entities.plus(entity.id(), entity), names, owned, count(count(replicaCounts, old, -1), entity, 1));
        }
        CatalogState base = old == null ? this : without(old);
        Optional<Entity.Name> name = entity.uniqueName();
        if (name.isPresent() && base.names.containsKey(name.get())) {
            throw ErrorCode.INVALID.error(
                    "The name '%s' already exists", name.get().text());
        }
        PMap<Long, PMap<Class<?>, PSet<Long>>> index = base.owned;
        for (long owner : entity.owners()) {
            PMap<Class<?>, PSet<Long>> kinds = base.kindsOwnedBy(owner);
            PSet<Long> ids = kinds.getOrDefault(entity.getClass(), TreePSet.<Long>empty());
            index = index.plus(owner, kinds.plus(entity.getClass(), ids.plus(entity.id())));
        }
        return new CatalogState(
                base.entities.plus(entity.id(), entity),
                name.isPresent() ? base.names.plus(name.get(), entity.id()) : base.names,
                index,
                count(base.replicaCounts, entity, 1));
    }

    /** Removes one entity, but not those that it owns. */
    CatalogState without(Entity entity) {
        PMap<Long, PMap<Class<?>, PSet<Long>>> index = owned;
        for (long owner : entity.owners()) {
            PMap<Class<?>, PSet<Long>> kinds = kindsOwnedBy(owner);
            PSet<Long> ids = kinds.getOrDefault(entity.getClass(), TreePSet.<Long>empty())
                    .minus(entity.id());
            kinds = ids.isEmpty() ? kinds.minus(entity.getClass()) : kinds.plus(entity.getClass(), ids);
            index = kinds.isEmpty() ? index.minus(owner) : index.plus(owner, kinds);
        }
        return new CatalogState(
                entities.minus(entity.id()),
                entity.uniqueName().map(names::minus).orElse(names),
                index,
                count(replicaCounts, entity, -1));
    }

    private static PMap<Holding, Integer> count(PMap<Holding, Integer> counts, Entity entity, int change) {
        PMap<Holding, Integer> next = counts;
        if (entity instanceof Tablet tablet) {
            for (long backendId : tablet.backendIds()) {
                Holding holding = new Holding(backendId, tablet.mounted());
                next = next.plus(holding, next.getOrDefault(holding, 0) + change);
            }
        }
        return next;
    }

    private PMap<Class<?>, PSet<Long>> kindsOwnedBy(long ownerId) {
        return owned.getOrDefault(ownerId, HashTreePMap.empty());
    }
}
