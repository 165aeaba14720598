package io.tagus.fe.catalog.stream;

import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import java.util.ArrayList;
import java.util.List;

/**
 * Leaves a view with one internal stream, on its input and level with what the view's rows were built from. A stream
 * that is missing, or is on a table that the input has replaced, is made anew.
 *
 * @param viewId the view's storage
 * @param read the input's partitions as the rebuild read them; empty for a view that has no rows yet
 */
public record ResetViewStream(long viewId, long inputId, List<Partition> read) implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        draft.state().ownedBy(viewId, Stream.class).stream()
                .filter(stream -> stream.tableId() != inputId)
                .forEach(draft::remove);
        Stream stream = Streams.internal(draft.state(), viewId, inputId).orElseGet(() -> create(draft));
        List<ConsumeStream.Move> moves = new ArrayList<>();
        for (Partition partition : read) {
            long offset = Streams.offset(draft.state(), stream.id(), partition.id())
                    .map(StreamOffset::tso)
                    .orElse(StreamOffset.NONE);
            if (partition.tso() > offset) {
                moves.add(new ConsumeStream.Move(partition.id(), offset, partition.tso()));
            }
        }
        new ConsumeStream(stream.id(), moves).applyTo(draft);
    }

    private Stream create(Draft draft) {
        Table view = draft.state().get(Table.class, viewId);
        String name = Streams.INTERNAL_PREFIX + viewId + "_" + inputId;
        Stream stream =
                new Stream(draft.newId(), view.databaseId(), name, "", inputId, Stream.Type.MIN_DELTA, true, viewId);
        draft.put(stream);
        return stream;
    }
}
