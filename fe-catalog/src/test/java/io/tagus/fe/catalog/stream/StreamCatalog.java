package io.tagus.fe.catalog.stream;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.Tso;
import io.tagus.fe.catalog.model.Allocation;
import io.tagus.fe.catalog.model.Bounds;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Database;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Stream;
import io.tagus.fe.catalog.model.StreamOffset;
import io.tagus.fe.catalog.model.Table;
import java.util.List;
import java.util.Map;

/** A catalog value with one changelog table of three partitions, and a time that tests move. */
final class StreamCatalog {
    static final long TABLE = 2;
    static final long EAST = 3;
    static final long WEST = 4;
    static final long NORTH = 5;
    static final long STREAM = 6;
    static final long TTL_SECONDS = 100;

    private CatalogState state = CatalogState.EMPTY;
    private long now = Tso.ofMillis(1_800_000_000_000L);
    private long lastId = 1000;

    StreamCatalog() {
        Allocation allocation = Allocation.of("default", 1);
        commit(draft -> {
            draft.put(new Database(1, "d", null, Map.of()));
            draft.put(new Table(
                    TABLE,
                    1,
                    "t",
                    "",
                    new Schema(Schema.KeyModel.UNIQUE, List.of(Column.of(1, "k", ColumnType.INT, false)), 1, 1, 1),
                    Table.Partitioning.NONE,
                    new Table.Distribution(List.of(1), 1),
                    allocation,
                    new Table.Changelog(true, TTL_SECONDS),
                    Map.of(),
                    0));
            for (long id : List.of(EAST, WEST, NORTH)) {
                draft.put(new Partition(
                        id, TABLE, "p" + id, new Bounds.Rest(), allocation, List.of(), 1, Partition.NO_TSO, 0, false));
            }
        });
    }

    CatalogState state() {
        return state;
    }

    long commit(CatalogChange change) {
        lastId += 1000;
        Draft draft = new Draft(state, ++now, lastId);
        change.applyTo(draft);
        state = draft.state();
        return now;
    }

    void pass(long seconds) {
        now += Tso.ofMillis(seconds * 1000);
    }

    long write(long partitionId) {
        return commit(draft ->
                draft.put(draft.state().get(Partition.class, partitionId).committedAt(draft.tso())));
    }

    void createStream(boolean showInitialRows) {
        commit(draft -> Streams.add(
                draft, new Stream(STREAM, 1, "s", "", TABLE, Stream.Type.MIN_DELTA, showInitialRows, null)));
    }

    static ConsumeStream consume(long partitionId, long from, long to) {
        return new ConsumeStream(STREAM, List.of(new ConsumeStream.Move(partitionId, from, to)));
    }

    List<KeepAlive> due(int batchSize) {
        return KeepAlive.due(state, now, batchSize);
    }

    StreamOffset offset(long partitionId) {
        return Streams.offset(state, STREAM, partitionId).orElseThrow();
    }
}
