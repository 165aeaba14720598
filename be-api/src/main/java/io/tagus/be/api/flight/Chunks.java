package io.tagus.be.api.flight;

import io.tagus.be.api.query.BatchStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A file as Arrow batches, each with one binary value. */
public final class Chunks {
    private static final int CHUNK_BYTES = 256 << 10;

    private Chunks() {}

    /** Cuts bytes into batches as they are pulled. Closing the batches leaves the source open. */
    public static BatchStream split(InputStream source, BufferAllocator allocator) {
        VarBinaryVector vector = new VarBinaryVector("bytes", allocator);
        VectorSchemaRoot batch = VectorSchemaRoot.of(vector);
        byte[] chunk = new byte[CHUNK_BYTES];
        return new BatchStream() {
            @Override
            public boolean next() {
                int length;
                try {
                    length = source.readNBytes(chunk, 0, chunk.length);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                vector.allocateNew(length, 1);
                vector.set(0, chunk, 0, length);
                batch.setRowCount(1);
                return length > 0;
            }

            @Override
            public VectorSchemaRoot batch() {
                return batch;
            }

            @Override
            public void close() {
                batch.close();
            }
        };
    }

    /** The bytes of batches that {@link #split} made. Closing them closes the batches. */
    public static InputStream join(BatchStream batches) {
        return new InputStream() {
            private InputStream chunk = InputStream.nullInputStream();

            @Override
            public int read() throws IOException {
                return fill() ? chunk.read() : -1;
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                if (length == 0) {
                    return 0;
                }
                return fill() ? chunk.read(target, offset, length) : -1;
            }

            @Override
            public void close() {
                batches.close();
            }

            private boolean fill() throws IOException {
                while (chunk.available() == 0) {
                    if (!batches.next()) {
                        return false;
                    }
                    chunk = new ByteArrayInputStream(
                            ((VarBinaryVector) batches.batch().getVector(0)).get(0));
                }
                return true;
            }
        };
    }
}
