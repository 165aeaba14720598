package io.tagus.fe.catalog.data;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.change.Partitions;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Adds a transaction's files to one table.
 *
 * @param table as it was when the rows were staged
 * @param overwritten the ids of partitions to replace with empty ones first
 */
public record CommitWrite(Table table, Set<Long> overwritten, List<TabletWrite> tablets) implements CatalogChange {
    @Override
    public void applyTo(Draft draft) {
        unchanged(draft.state(), table);
        Map<Long, Partition> renewed = new TreeMap<>();
        for (long id : new TreeSet<>(overwritten)) {
            renewed.put(id, Partitions.renew(draft, partition(draft.state(), table, id)));
        }
        Map<Long, Partition> written = new TreeMap<>();
        for (TabletWrite write : tablets) {
            Partition partition = renewed.containsKey(write.partitionId())
                    ? renewed.get(write.partitionId())
                    : partition(draft.state(), table, write.partitionId());
            Tablet tablet =
                    draft.state().get(Tablet.class, partition.tabletIds().get(write.bucket()));
            write.checkResolution(tablet, table.schema().mergesRows());
            if (!write.added().equals(Contents.EMPTY)) {
                Contents next = TabletWrite.append(tablet.contents(), write.added(), draft.tso());
                draft.put(Quorum.advance(tablet, next, write.holders(), Quorum.of(draft.state(), tablet)));
                written.put(partition.id(), partition);
            }
        }
        written.values().forEach(partition -> draft.put(partition.committedAt(draft.tso())));
    }

    /** A partition that a write was routed to, unless it has been dropped or truncated since. */
    public static Partition partition(CatalogState state, Table table, long partitionId) {
        return state.find(Partition.class, partitionId)
                .orElseThrow(() -> ErrorCode.CONFLICT.error(
                        "Table '%s', or a partition of it, was dropped or replaced during the write. "
                                + "Nothing was written; run it again.",
                        table.name()));
    }

    /** A table as it is now, unless it has been dropped or had its columns changed since a write began. */
    public static Table unchanged(CatalogState state, Table table) {
        return state.find(Table.class, table.id())
                .filter(current -> current.schema().version() == table.schema().version())
                .orElseThrow(() -> ErrorCode.CONFLICT.error(
                        "Table '%s' was dropped or had its columns changed during the write. "
                                + "Nothing was written; run it again.",
                        table.name()));
    }
}
