package io.tagus.be.node.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Bytes from a stream, with a look at those that come next. */
final class Lookahead {
    static final int LONGEST_TOKEN = 1024;
    private static final int BUFFER_BYTES = 1 << 16;

    private final InputStream in;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int position;
    private int limit;
    private boolean drained;

    Lookahead(InputStream in) {
        this.in = in;
    }

    boolean atEnd() throws IOException {
        return !has(1);
    }

    boolean startsWith(byte[] token) throws IOException {
        if (!has(token.length)) {
            return false;
        }
        for (int i = 0; i < token.length; i++) {
            if (buffer[position + i] != token[i]) {
                return false;
            }
        }
        return true;
    }

    /** Passes over the token if it comes next. */
    boolean skip(byte[] token) throws IOException {
        boolean found = startsWith(token);
        if (found) {
            position += token.length;
        }
        return found;
    }

    /** As much of what comes next as the buffer holds, without passing it. */
    String preview() throws IOException {
        has(BUFFER_BYTES);
        return new String(buffer, position, limit - position, StandardCharsets.UTF_8);
    }

    /** The next byte, which must exist, without passing it. */
    byte peek() {
        return buffer[position];
    }

    /** The next byte, which must exist. */
    byte take() {
        return buffer[position++];
    }

    /** Copies buffered bytes up to the first one that is marked in {@code stops}. */
    void copyUntil(boolean[] stops, CsvRecord record) {
        int end = position;
        while (end < limit && !stops[buffer[end] & 0xFF]) {
            end++;
        }
        record.append(buffer, position, end - position);
        position = end;
    }

    /** Passes over a buffered line if the record can take it whole. */
    boolean copyPlainLine(boolean[] stops, byte separator, boolean[] datetimes, CsvRecord record) {
        int end = record.takePlainLine(buffer, position, limit, stops, separator, datetimes);
        position = Math.max(position, end);
        return end >= 0;
    }

    private boolean has(int bytes) throws IOException {
        if (limit - position < bytes && !drained) {
            System.arraycopy(buffer, position, buffer, 0, limit - position);
            limit -= position;
            position = 0;
            limit += in.readNBytes(buffer, limit, buffer.length - limit);
            drained = limit < buffer.length;
        }
        return limit - position >= bytes;
    }
}
