package io.tagus.fe.catalog.stream;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.StreamOffset;
import java.util.List;
import java.util.Optional;

/**
 * Moves a stream's offsets over what a statement read. It belongs in the commit of the rows made from that read, and
 * fails the commit if another consumer got there first: that is what makes consumption exactly-once.
 */
public record ConsumeStream(long streamId, List<Move> moves) implements CatalogChange {
    /** @param from the offset that the read saw, or {@link StreamOffset#NONE} */
    public record Move(long partitionId, long from, long to) {}

    @Override
    public void applyTo(Draft draft) {
        Stream stream = draft.state().get(Stream.class, streamId);
        for (Move move : moves) {
            Optional<Partition> partition = draft.state().find(Partition.class, move.partitionId());
            if (partition.isPresent()) {
                move(draft, stream, partition.get(), move);
            } else if (stream.viewId() == null) {
                // The offset went with the partition, so nothing shows whether another consumer got there first. A
                // view is its stream's only consumer, and its next refresh finds the offset missing and rebuilds.
                throw ErrorCode.CONFLICT.error(
                        "A partition that stream '%s' was read from has been truncated, dropped or replaced since. "
                                + "Nothing was written; run it again to read what is pending now.",
                        stream.name());
            }
        }
    }

    private static void move(Draft draft, Stream stream, Partition partition, Move move) {
        Optional<StreamOffset> current = Streams.offset(draft.state(), stream.id(), partition.id());
        if (current.map(StreamOffset::tso).orElse(StreamOffset.NONE) != move.from()) {
            throw ErrorCode.CONFLICT.error(
                    "Stream '%s', partition '%s': target offset already consumed by another statement. "
                            + "Nothing was written; run it again to read what is pending now.",
                    stream.name(), partition.name());
        }
        long id = current.map(StreamOffset::id).orElseGet(draft::newId);
        draft.put(new StreamOffset(id, stream.id(), partition.id(), move.to(), Tso.millis(draft.tso()), null));
    }
}
