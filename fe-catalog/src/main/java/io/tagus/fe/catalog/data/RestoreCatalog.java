package io.tagus.fe.catalog.data;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Binned;
import io.tagus.fe.catalog.model.Entity;
import io.tagus.fe.catalog.model.FinishedLoad;
import io.tagus.fe.catalog.model.Incarnation;
import io.tagus.fe.catalog.model.Node;
import io.tagus.fe.catalog.model.NodeTags;
import io.tagus.fe.catalog.model.RefreshTask;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.SharedStorage;
import io.tagus.fe.catalog.model.SnapshotJob;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Puts back all that an earlier value of this catalog held, but for its backends, which stay as they are now. Work that was
 * unfinished then is left out.
 *
 * @param replicas gives a saved tablet the replicas that it has on today's backends
 */
public record RestoreCatalog(List<Entity> saved, UnaryOperator<Tablet> replicas) implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        CatalogState now = draft.state();
        draft.replaceAll(Stream.concat(
                        now.entities().stream().filter(RestoreCatalog::isEquipment),
                        saved.stream()
                                .filter(entity -> !isEquipment(entity) && !isUnfinished(entity))
                                .map(entity -> adapted(entity, now)))
                .toList());
        PreparedLoads.all(draft.state())
                .forEach(load -> PreparedLoads.finish(draft, load, FinishedLoad.Outcome.ABORTED));
    }

    private static boolean isEquipment(Entity entity) {
        return entity instanceof Node
                || entity instanceof NodeTags
                || entity instanceof Incarnation
                || entity instanceof SharedStorage;
    }

    private static boolean isUnfinished(Entity entity) {
        return (entity instanceof RefreshTask task && task.outcome() == null)
                || (entity instanceof SnapshotJob job && job.isRunning());
    }

    private Entity adapted(Entity entity, CatalogState now) {
        if (entity instanceof Binned binned) {
            return new Binned(binned.droppedId(), adapted(binned.entity(), now));
        }
        if (entity instanceof Table table) {
            return fenced(table, now);
        }
        return entity instanceof Tablet tablet ? replicas.apply(tablet) : entity;
    }

    /** A new schema version fails the writes under way, which may have read what the restore takes back. */
    private static Table fenced(Table table, CatalogState now) {
        Schema schema = table.schema();
        int version = now.find(Table.class, table.id()).orElse(table).schema().version();
        return table.withSchema(schema.withColumns(
                schema.columns(), schema.keyCount(), schema.lastFieldId(), Math.max(version, schema.version()) + 1));
    }
}
