package io.tagus.be.node.scan;

import io.tagus.be.api.file.Field;
import io.tagus.common.type.ColumnType;
import io.tagus.common.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Parquet file. The field ids and the names here are part of the stored format.
 *
 * @param missing what it reads as in a file that lacks it
 */
public record FileColumn(
        int id, String name, ColumnType type, @Nullable Object missing) {
    /** Ids from here up are for the format's own columns; a table's ids count from 1. */
    private static final int RESERVED = 2_000_000_000;

    public static final FileColumn TSO = new FileColumn(RESERVED + 1, "tso", ColumnType.BIGINT, null);
    public static final FileColumn LSN = new FileColumn(RESERVED + 2, "lsn", ColumnType.BIGINT, null);
    public static final FileColumn SIGN = new FileColumn(RESERVED + 3, "sign", ColumnType.BIGINT, null);
    /** In a delete file, the id of the segment that holds the row. */
    public static final FileColumn SEGMENT = new FileColumn(RESERVED + 4, "segment", ColumnType.STRING, null);
    /** In a delete file, the row's place in its segment, from 0. */
    public static final FileColumn POSITION = new FileColumn(RESERVED + 5, "pos", ColumnType.BIGINT, null);

    /** The columns of a delete file, which is sorted by them. */
    public static final List<FileColumn> OF_DELETES = List.of(SEGMENT, POSITION);

    /** The type that files have for it. Parquet has no integer of 128 bits, so a LARGEINT is stored as its digits. */
    public ColumnType storedType() {
        return type.withLeaves(leaf -> leaf.kind() == TypeKind.LARGEINT ? ColumnType.STRING : leaf);
    }

    /** The column that holds a field, in those files that store it. */
    public static FileColumn of(Field field) {
        if (field instanceof Field.Stored stored) {
            return new FileColumn(stored.id(), "f" + stored.id(), stored.type(), stored.missing());
        }
        return switch ((Field.Meta) field) {
            case TSO -> TSO;
            case LSN -> LSN;
            case SIGN -> SIGN;
            case TABLET_ID -> throw new IllegalArgumentException("No file stores its tablet's id");
            case ROW_GROUP -> throw new IllegalArgumentException("No file stores the numbers of its row groups");
        };
    }
}
