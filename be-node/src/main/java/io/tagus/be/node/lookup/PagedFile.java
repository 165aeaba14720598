package io.tagus.be.node.lookup;

import io.tagus.be.api.query.BatchStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.zip.CRC32C;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;
import org.apache.arrow.vector.util.TransferPair;
import org.jspecify.annotations.Nullable;

/**
 * Rows in the order of their keys, as small uncompressed Arrow batches in a scratch file. The first key and the checksum of
 * each page are kept in memory, so finding a row reads one page.
 */
final class PagedFile {
    private static final int PAGE_BYTES = 32 << 10;

    private record Page(Key first, long firstRow, long offset, int length, long checksum) {}

    /**
     * A row that was found.
     *
     * @param values the columns of its page that follow the key
     * @param place of the row in the page
     * @param position of the row in the file
     */
    record Match(VectorSchemaRoot page, List<FieldVector> values, int place, long position) implements AutoCloseable {
        /** The caller closes it. */
        VectorSchemaRoot row() {
            return slice(values, place, 1);
        }

        @Override
        public void close() {
            page.close();
        }
    }

    private final Path path;
    private final int keyWidth;
    private final Schema schema;
    private final List<Page> pages = new ArrayList<>();
    private @Nullable Key last;
    private long rows;
    private long bytes;
    private long heapBytes;

    private PagedFile(Path path, int keyWidth, Schema schema) {
        this.path = path;
        this.keyWidth = keyWidth;
        this.schema = schema;
    }

    /**
     * @param keyWidth how many of the first columns are the key
     * @return empty if the keys do not rise from row to row, or the rows take more than so many bytes
     */
    static Optional<PagedFile> write(Path path, int keyWidth, BatchStream batches, long mostBytes) throws IOException {
        PagedFile file = new PagedFile(path, keyWidth, batches.batch().getSchema());
        try (OutputStream out = Files.newOutputStream(path)) {
            while (batches.next()) {
                if (!file.rises(batches.batch())) {
                    return Optional.empty();
                }
                file.append(batches.batch(), out);
                if (file.bytes > mostBytes) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(file);
    }

    Path path() {
        return path;
    }

    long rows() {
        return rows;
    }

    long bytes() {
        return bytes;
    }

    long heapBytes() {
        return heapBytes;
    }

    /** @throws IOException if the file is gone or damaged */
    Optional<Match> find(Key key, BufferAllocator allocator) throws IOException {
        int number = lastAtMost(pages.size(), i -> pages.get(i).first, key);
        if (number < 0 || last == null || key.compareTo(last) > 0) {
            return Optional.empty();
        }
        Page page = pages.get(number);
        VectorSchemaRoot loaded = load(page, allocator);
        IntFunction<Key> keys = row -> Key.at(loaded.getFieldVectors(), keyWidth, row);
        int place = lastAtMost(loaded.getRowCount(), keys, key);
        if (keys.apply(place).compareTo(key) != 0) {
            loaded.close();
            return Optional.empty();
        }
        return Optional.of(new Match(loaded, withoutKey(loaded.getFieldVectors()), place, page.firstRow + place));
    }

    /** With the columns of a {@link Match#row}. */
    VectorSchemaRoot noRow(BufferAllocator allocator) {
        return VectorSchemaRoot.create(new Schema(withoutKey(schema.getFields())), allocator);
    }

    private <T> List<T> withoutKey(List<T> columns) {
        return columns.subList(keyWidth, columns.size());
    }

    /** -1 if all are greater. */
    private static int lastAtMost(int count, IntFunction<Key> keys, Key key) {
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (keys.apply(middle).compareTo(key) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    private boolean rises(VectorSchemaRoot batch) {
        List<FieldVector> columns = batch.getFieldVectors();
        for (int row = 0; row < batch.getRowCount(); row++) {
            Key key = Key.at(columns, keyWidth, row);
            if (last != null && last.compareTo(key) >= 0) {
                return false;
            }
            last = key;
        }
        return true;
    }

    private void append(VectorSchemaRoot batch, OutputStream out) throws IOException {
        int count = batch.getRowCount();
        long size = batch.getFieldVectors().stream()
                .mapToLong(FieldVector::getBufferSize)
                .sum();
        int step = Math.max(1, (int) (count / (size / PAGE_BYTES + 1)) + 1);
        for (int start = 0; start < count; start += step) {
            int length = Math.min(step, count - start);
            byte[] page = encode(batch, start, length);
            out.write(page);
            Key first = Key.at(batch.getFieldVectors(), keyWidth, start);
            pages.add(new Page(first, rows, bytes, page.length, checksum(page)));
            rows += length;
            bytes += page.length;
            heapBytes += first.heapBytes();
        }
    }

    private static byte[] encode(VectorSchemaRoot batch, int start, int length) throws IOException {
        ByteArrayOutputStream page = new ByteArrayOutputStream(PAGE_BYTES);
        try (VectorSchemaRoot part = slice(batch.getFieldVectors(), start, length);
                ArrowRecordBatch buffers = new VectorUnloader(part).getRecordBatch()) {
            MessageSerializer.serialize(new WriteChannel(Channels.newChannel(page)), buffers);
        }
        return page.toByteArray();
    }

    /** Some rows of columns, which share their memory and are closed apart from them. */
    private static VectorSchemaRoot slice(List<FieldVector> columns, int start, int length) {
        return new VectorSchemaRoot(columns.stream()
                .map(column -> {
                    TransferPair part = column.getTransferPair(column.getAllocator());
                    part.splitAndTransfer(start, length);
                    return (FieldVector) part.getTo();
                })
                .toList());
    }

    private VectorSchemaRoot load(Page page, BufferAllocator allocator) throws IOException {
        byte[] read = new byte[page.length];
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            file.seek(page.offset);
            file.readFully(read);
        }
        if (checksum(read) != page.checksum) {
            throw new IOException(path + " fails its checksum");
        }
        try (ArrowRecordBatch buffers = MessageSerializer.deserializeRecordBatch(
                new ReadChannel(new ByteArrayReadableSeekableByteChannel(read)), allocator)) {
            VectorSchemaRoot loaded = VectorSchemaRoot.create(schema, allocator);
            new VectorLoader(loaded).load(buffers);
            return loaded;
        }
    }

    private static long checksum(byte[] page) {
        CRC32C crc = new CRC32C();
        crc.update(page);
        return crc.getValue();
    }
}
