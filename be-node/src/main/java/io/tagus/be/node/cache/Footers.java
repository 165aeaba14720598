package io.tagus.be.node.cache;

import io.tagus.common.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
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
    /** "PAR1". */
    static final int MAGIC = 0x50415231;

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

    static byte[] tail(FileMetaData footer) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            Util.writeFileMetaData(footer, bytes);
        } catch (IOException e) {
            throw ErrorCode.INTERNAL.causedBy(e, "Cannot encode a Parquet footer");
        }
        bytes.writeBytes(ByteBuffer.allocate(END_BYTES)
                .putInt(Integer.reverseBytes(bytes.size()))
                .putInt(MAGIC)
                .array());
        return bytes.toByteArray();
    }

    /** The chunk as it is at another offset, in a file without its Bloom filter and page indexes. */
    static ColumnChunk movedTo(long offset, ColumnChunk chunk) {
        ColumnMetaData column = chunk.getMeta_data().deepCopy();
        column.setData_page_offset(column.getData_page_offset() - start(chunk) + offset);
        if (column.getDictionary_page_offset() > 0) {
            column.setDictionary_page_offset(offset);
        }
        column.unsetIndex_page_offset();
        column.unsetBloom_filter_offset();
        column.unsetBloom_filter_length();
        return new ColumnChunk(0).setMeta_data(column);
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
