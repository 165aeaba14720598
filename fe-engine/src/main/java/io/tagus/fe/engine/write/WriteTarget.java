package io.tagus.fe.engine.write;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.Table;
import java.util.List;
import java.util.Set;

/**
 * Where a query's rows go.
 *
 * @param columns what the query's columns fill, in order. The table's other columns take their defaults
 * @param partitionIds the partitions that may take rows; empty for all
 */
public record WriteTarget(Table table, List<Column> columns, Set<Long> partitionIds, Mode mode) {
    /** What the rows do to those that the table has. */
    public enum Mode {
        /** They are added, and meet those with their keys as the table's model says. */
        INSERT,
        /** The partitions that may take rows are emptied first, in the same commit. */
        OVERWRITE,
        /** The same, for only the partitions that do take rows. */
        OVERWRITE_WRITTEN,
        /** They are new versions of rows that the query read, and replace those whatever their sequence. */
        UPDATE,
        /** They change only their columns of the rows with their keys. A row with a new key is added. */
        PARTIAL,
        /** The same, but a new key is an error. */
        PARTIAL_STRICT,
        /** They are the table's own rows, for a {@link TableRewrite}. None is numbered, and none is merged with another. */
        REWRITE,
        /**
         * They become the only rows of the partitions that may take rows, and only what differs is written. The key must be
         * unique, and nothing else may write there. It fails with UNAVAILABLE unless the plan's root can read those tablets.
         */
        DIFFERENCE;

        public boolean overwrites() {
            return this == OVERWRITE || this == OVERWRITE_WRITTEN;
        }

        boolean isPartial() {
            return this == PARTIAL || this == PARTIAL_STRICT;
        }
    }

    /** Not stored. In a unique-key table, a row with 1 here deletes its key. */
    public static final Column DELETE_SIGN =
            new Column(-1, "__DORIS_DELETE_SIGN__", ColumnType.TINYINT, true, "0", false, true, "");
    /** Not stored. Numbers the records of a loaded file, for errors and so that the last row of a key wins. */
    public static final Column RECORD_NUMBER = Column.of(-2, "__TAGUS_RECORD__", ColumnType.BIGINT, false);

    public static WriteTarget of(Table table, List<Column> columns, Mode mode) {
        return new WriteTarget(table, columns, Set.of(), mode);
    }

    /** The partitions among which its rows are routed: the temporary ones, if it names those. */
    List<Partition> routes(CatalogState state) {
        boolean temporary = partitionIds.stream()
                .anyMatch(id -> state.get(Partition.class, id).temporary());
        return state.partitions(table, temporary);
    }

    boolean allows(long partitionId) {
        return partitionIds.isEmpty() || partitionIds.contains(partitionId);
    }
}
