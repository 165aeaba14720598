package io.tagus.be.node.cache;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/** Whole reads at a position, and CRC-32C. */
final class Bytes {
    private Bytes() {}

    static byte[] read(FileChannel file, long offset, long length) throws IOException {
        if (offset < 0 || length < 0 || length > Math.min(Integer.MAX_VALUE, file.size() - offset)) {
            throw new EOFException("The file has no %s bytes at %s".formatted(length, offset));
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) length);
        while (bytes.hasRemaining()) {
            if (file.read(bytes, offset + bytes.position()) < 0) {
                throw new EOFException("The file shrank while it was read");
            }
        }
        return bytes.array();
    }

    static int checksum(byte[] bytes) {
        return checksum(bytes, 0, bytes.length);
    }

    static int checksum(byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }
}
