package io.tagus.fe.catalog.stream;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import java.util.List;

/** The internal streams of a view, one on each input. A view is named by the id of its storage. */
public final class ViewStreams {
    private ViewStreams() {}

    /** Whether a table's changelog tells a view all that it needs. */
    public static boolean canRead(Table table) {
        Table.Changelog changelog = table.changelog();
        return changelog != null && (changelog.beforeImages() || !table.schema().isUnique());
    }

    /** Leaves the view with a stream on each of these tables, and no other. */
    public static CatalogChange keep(long viewId, List<Table> inputs) {
        return draft -> {
            List<Long> ids = inputs.stream().map(Table::id).toList();
            draft.state().ownedBy(viewId, Stream.class).stream()
                    .filter(stream -> !ids.contains(stream.tableId()))
                    .forEach(draft::remove);
            long databaseId = draft.state().get(Table.class, viewId).databaseId();
            for (long id : ids) {
                if (Streams.internal(draft.state(), viewId, id).isEmpty()) {
                    String name = Streams.INTERNAL_PREFIX + viewId + "_" + id;
                    draft.put(new Stream(draft.newId(), databaseId, name, "", id, Stream.Type.MIN_DELTA, true, viewId));
                }
            }
        };
    }

    /** Moves the view's offsets up to the partitions as a rebuild read them. */
    public static CatalogChange level(long viewId, List<Partition> read) {
        return draft -> {
            for (Partition partition : read) {
                Streams.internal(draft.state(), viewId, partition.tableId())
                        .ifPresent(stream -> level(draft, stream, partition));
            }
        };
    }

    private static void level(Draft draft, Stream stream, Partition partition) {
        long offset = Streams.offset(draft.state(), stream.id(), partition.id())
                .map(StreamOffset::tso)
                .orElse(StreamOffset.NONE);
        if (partition.tso() > offset) {
            new ConsumeStream(stream.id(), List.of(new ConsumeStream.Move(partition.id(), offset, partition.tso())))
                    .applyTo(draft);
        }
    }
}
