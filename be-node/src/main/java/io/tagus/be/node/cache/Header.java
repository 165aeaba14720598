package io.tagus.be.node.cache;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.BitSet;

/**
 * The start of every cache file, which says what the file holds. Parquet readers pass over it: they want the magic bytes
 * first, and go by offsets from there.
 */
record Header(long tabletId, Slice slice) {
    private static final int FORMAT_VERSION = 1;
    private static final int FIXED_BYTES = Long.BYTES + 4 * Integer.BYTES;

    byte[] encode() {
        byte[] rowGroups = slice.rowGroups().toByteArray();
        byte[] columns = slice.columns().toByteArray();
        return ByteBuffer.allocate(FIXED_BYTES + rowGroups.length + columns.length)
                .putInt(Footers.MAGIC)
                .putInt(FORMAT_VERSION)
                .putLong(tabletId)
                .putInt(rowGroups.length)
                .putInt(columns.length)
                .put(rowGroups)
                .put(columns)
                .array();
    }

    int length() {
        return encode().length;
    }

    static Header read(Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            ByteBuffer fixed = ByteBuffer.wrap(Bytes.read(file, 0, FIXED_BYTES));
            if (fixed.getInt() != Footers.MAGIC || fixed.getInt() != FORMAT_VERSION) {
                throw new IOException("It is no cache file of this format");
            }
            long tabletId = fixed.getLong();
            byte[] rowGroups = Bytes.read(file, FIXED_BYTES, fixed.getInt());
            byte[] columns = Bytes.read(file, (long) FIXED_BYTES + rowGroups.length, fixed.getInt());
            return new Header(tabletId, new Slice(BitSet.valueOf(rowGroups), BitSet.valueOf(columns)));
        }
    }
}
