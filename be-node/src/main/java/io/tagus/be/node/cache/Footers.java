package io.tagus.be.node.cache;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** The tail of a Parquet file: its footer, the footer's length, and four magic bytes. */
final class Footers {
    private static final int END_BYTES = 8;

    private Footers() {}

    static byte[] readTail(FileChannel file) throws IOException {
        byte[] end = Bytes.read(file, file.size() - END_BYTES, END_BYTES);
        long length = Integer.toUnsignedLong(
                        ByteBuffer.wrap(end).order(ByteOrder.LITTLE_ENDIAN).getInt())
                + END_BYTES;
        return Bytes.read(file, file.size() - length, length);
    }

    static FileMetaData parse(byte[] tail) throws IOException {
        return Util.readFileMetaData(new ByteArrayInputStream(tail));
    }

    /** Where a chunk's first page is. */
    static long start(ColumnChunk chunk) {
        ColumnMetaData column = chunk.getMeta_data();
        return column.getDictionary_page_offset() > 0
                ? column.getDictionary_page_offset()
                : column.getData_page_offset();
    }

    static int length(ColumnChunk chunk) {
        return Math.toIntExact(chunk.getMeta_data().getTotal_compressed_size());
    }
}
