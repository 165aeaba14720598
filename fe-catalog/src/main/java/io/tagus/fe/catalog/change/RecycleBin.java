package io.tagus.fe.catalog.change;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Binned;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.ColocationGroup;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Dropped;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Puts what is dropped without FORCE into the recycle bin, and finds it there. {@link Recoveries} takes it out. */
public final class RecycleBin {
    private RecycleBin() {}

    /** Drops an entity with all that is in it: for good, or else into the bin, which takes databases, tables and partitions. */
    static void drop(Draft draft, Entity object, boolean forGood) {
        if (forGood) {
            draft.remove(object);
        } else {
            add(draft, object);
        }
    }

    /** A mounted table is not kept: its snapshot has the rows. */
    private static void add(Draft draft, Entity object) {
        CatalogState state = draft.state();
        List<Table> tables = object instanceof Table table ? List.of(table) : state.ownedBy(object.id(), Table.class);
        Map<Long, ColocationGroup> groups = new TreeMap<>();
        for (Table table : tables) {
            if (state.mountOf(table).isPresent()) {
                draft.remove(table);
            } else {
                state.colocationGroupOf(table).ifPresent(group -> groups.put(table.id(), group));
            }
        }
        if (draft.state().find(Entity.class, object.id()).isPresent()) {
            Dropped dropped = entry(draft, object, groups);
            draft.put(dropped);
            keep(draft, object, dropped);
        }
    }

    /** What was dropped after a TSO, oldest first. */
    public static List<Dropped> since(CatalogState state, long cutoff) {
        return state.ownedBy(Entity.ROOT, Dropped.class).stream()
                .filter(dropped -> dropped.tso() > cutoff)
                .toList();
    }

    /** What was dropped up to a TSO. */
    public static List<Dropped> expired(CatalogState state, long cutoff) {
        return state.ownedBy(Entity.ROOT, Dropped.class).stream()
                .filter(dropped -> dropped.tso() <= cutoff)
                .toList();
    }

    /** The table that an entry is, or is a partition of, whether that is in the bin or not. */
    public static Optional<Table> tableOf(CatalogState state, Dropped dropped) {
        return switch (dropped.kind()) {
            case DATABASE -> Optional.empty();
            case TABLE -> Optional.of(anywhere(state, Table.class, dropped.objectId()));
            case PARTITION -> Optional.of(anywhere(state, Table.class, dropped.parentId()));
        };
    }

    public static Database databaseOf(CatalogState state, Dropped dropped) {
        return anywhere(
                state,
                Database.class,
                tableOf(state, dropped).map(Table::databaseId).orElse(dropped.objectId()));
    }

    /** An entity, whether it is in the bin or not. */
    static <E extends Entity> Optional<E> find(CatalogState state, Class<E> kind, long id) {
        return state.find(kind, id).or(() -> state.find(Binned.class, id).map(binned -> kind.cast(binned.entity())));
    }

    private static <E extends Entity> E anywhere(CatalogState state, Class<E> kind, long id) {
        return find(state, kind, id).orElseThrow();
    }

    private static Dropped entry(Draft draft, Entity object, Map<Long, ColocationGroup> groups) {
        long id = draft.newId();
        if (object instanceof Partition partition) {
            Table table = draft.state().get(Table.class, partition.tableId());
            List<Bounds> others = partition.bounds() instanceof Bounds.Rest
                    ? draft.state().partitions(table).stream()
                            .map(Partition::bounds)
                            .toList()
                    : List.of();
            return new Dropped(
                    id,
                    Dropped.Kind.PARTITION,
                    partition.name(),
                    object.id(),
                    partition.tableId(),
                    draft.tso(),
                    table.schema(),
                    others,
                    groups);
        }
        return object instanceof Table table
                ? new Dropped(
                        id,
                        Dropped.Kind.TABLE,
                        table.name(),
                        object.id(),
                        table.databaseId(),
                        draft.tso(),
                        null,
                        List.of(),
                        groups)
                : new Dropped(
                        id,
                        Dropped.Kind.DATABASE,
                        ((Database) object).name(),
                        object.id(),
                        Entity.ROOT,
                        draft.tso(),
                        null,
                        List.of(),
                        groups);
    }

    /** What was dropped from the entity earlier keeps its own entry, and its own time. */
    private static void keep(Draft draft, Entity entity, Dropped dropped) {
        for (Entity owned : draft.state().ownedBy(entity.id(), Entity.class)) {
            if (Binned.KINDS.contains(owned.getClass())) {
                keep(draft, owned, dropped);
            } else if (!(owned instanceof Dropped)) {
                draft.remove(owned);
            }
        }
        draft.put(new Binned(dropped.id(), entity));
    }
}
