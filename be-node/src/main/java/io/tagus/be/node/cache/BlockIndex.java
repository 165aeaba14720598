package io.tagus.be.node.cache;

import io.tagus.be.api.file.DataFile;
import io.tagus.common.ErrorCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.apache.parquet.format.ColumnChunk;

/**
 * The checksums by which parts of a Parquet file are trusted without the rest: one for the tail, which holds the footer,
 * and one for each column chunk. A backup stores it beside the file, so its encoding is a stored format.
 */
public final class BlockIndex {
    private static final int FORMAT_VERSION = 1;
    private static final int FIXED_BYTES = 2 * Long.BYTES + 4 * Integer.BYTES;

    private final int tailBytes;
    private final int tailChecksum;
    private final int[] chunkChecksums;

    private BlockIndex(int tailBytes, int tailChecksum, int[] chunkChecksums) {
        this.tailBytes = tailBytes;
        this.tailChecksum = tailChecksum;
        this.chunkChecksums = chunkChecksums;
    }

    /** Encodes the index of a file. Bytes that fail the file's own checksum are never given new ones. */
    public static byte[] build(Path parquetFile, DataFile file) {
        try (FileChannel channel = FileChannel.open(parquetFile)) {
            byte[] tail = Footers.readTail(channel);
            List<ColumnChunk> chunks = Footers.parse(tail).getRow_groups().stream()
                    .flatMap(group -> group.getColumns().stream())
                    .toList();
            ByteBuffer index = ByteBuffer.allocate(FIXED_BYTES + chunks.size() * Integer.BYTES);
            index.putInt(FORMAT_VERSION).putLong(file.bytes()).putLong(file.checksum());
            index.putInt(tail.length).putInt(Bytes.checksum(tail));
            CRC32C whole = new CRC32C();
            long at = 0;
            for (ColumnChunk chunk : chunks) {
                long start = Footers.start(chunk);
                whole.update(Bytes.read(channel, at, start - at));
                byte[] bytes = Bytes.read(channel, start, Footers.length(chunk));
                whole.update(bytes);
                index.putInt(Bytes.checksum(bytes));
                at = start + bytes.length;
            }
            whole.update(Bytes.read(channel, at, channel.size() - at));
            if (whole.getValue() != file.checksum()) {
                throw new IOException("It fails its checksum");
            }
            return index.putInt(Bytes.checksum(index.array(), 0, index.position()))
                    .array();
        } catch (IOException e) {
            throw ErrorCode.BACKEND_FAILED.causedBy(e, "File %s is missing or corrupt on the backend", file.id());
        }
    }

    /** Empty unless the bytes are an intact index of that very file. */
    static Optional<BlockIndex> decode(byte[] bytes, DataFile file) {
        ByteBuffer index = ByteBuffer.wrap(bytes);
        int end = bytes.length - Integer.BYTES;
        if (bytes.length < FIXED_BYTES
                || index.getInt(end) != Bytes.checksum(bytes, 0, end)
                || index.getInt() != FORMAT_VERSION
                || index.getLong() != file.bytes()
                || index.getLong() != file.checksum()) {
            return Optional.empty();
        }
        int tailBytes = index.getInt();
        int tailChecksum = index.getInt();
        int[] chunks = new int[(bytes.length - FIXED_BYTES) / Integer.BYTES];
        index.asIntBuffer().get(chunks);
        return Optional.of(new BlockIndex(tailBytes, tailChecksum, chunks));
    }

    int tailBytes() {
        return tailBytes;
    }

    int tailChecksum() {
        return tailChecksum;
    }

    /** Chunks are numbered as the footer lists them: by row group, then by column. */
    int chunkChecksum(int chunk) {
        return chunkChecksums[chunk];
    }
}
