package io.tagus.fe.catalog.stream;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import java.util.List;
import java.util.Optional;

/** Adds streams to the catalog, and finds them and their offsets. */
public final class Streams {
    /** Starts the name of each stream that a materialized view reads, and of no other. */
    public static final String INTERNAL_PREFIX = "__doris_ivm_stream_";

    private Streams() {}

    /** Adds a stream that starts at this commit: earlier writes are no changes to it. */
    public static void add(Draft draft, Stream stream) {
        Table table = draft.state().get(Table.class, stream.tableId());
        checkChangelog(table, stream.type());
        draft.put(stream);
        for (Partition partition : draft.state().partitions(table)) {
            if (partition.tso() != Partition.NO_TSO) {
                long tso = stream.showInitialRows() ? StreamOffset.INITIAL_IMAGE : partition.tso();
                draft.put(new StreamOffset(draft.newId(), stream.id(), partition.id(), tso, StreamOffset.NEVER, null));
            }
        }
    }

    /** The streams of every database. */
    public static List<Stream> all(CatalogState state) {
        return state.databases().stream()
                .flatMap(database -> state.ownedBy(database.id(), Stream.class).stream())
                .toList();
    }

    /** The stream through which a view, named by its storage, reads a table. */
    public static Optional<Stream> internal(CatalogState state, long viewId, long tableId) {
        return state.ownedBy(viewId, Stream.class).stream()
                .filter(stream -> stream.tableId() == tableId)
                .findFirst();
    }

    public static Optional<StreamOffset> offset(CatalogState state, long streamId, long partitionId) {
        return state.find(StreamOffset.class, StreamOffset.nameKey(streamId, partitionId));
    }

    private static void checkChangelog(Table table, Stream.Type type) {
        Table.Changelog changelog = table.changelog();
        if (changelog == null) {
            throw ErrorCode.INVALID.error(
                    "Table '%s' keeps no changes: you need to enable changelog for table stream. "
                            + "Create the table with \"changelog.enable\" = \"true\".",
                    table.name());
        }
        if (table.schema().isUnique() && type != Stream.Type.APPEND_ONLY && !changelog.beforeImages()) {
            throw ErrorCode.INVALID.error(
                    "%s table stream requires base mow table to enable changelog.need_historical_value=true. "
                            + "Table '%s' keeps no before images, so only an append_only stream can read it.",
                    type, table.name());
        }
    }
}
