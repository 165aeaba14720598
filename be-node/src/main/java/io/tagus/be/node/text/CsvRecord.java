package io.tagus.be.node.text;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One record as it is being rewritten to standard CSV: every value in double quotes, and NULL as nothing. */
final class CsvRecord {
    private static final byte QUOTE = '"';

    private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
    private byte[] bytes = new byte[1024];
    private int size;
    private int fields;
    private int fieldStart;
    private boolean lastFieldBlank;
    private boolean allFieldsBlank;

    void clear() {
        size = 0;
        fields = 0;
        allFieldsBlank = true;
    }

    void startField() {
        fieldStart = size;
        put(QUOTE);
    }

    /** Appends bytes that hold no double quote. */
    void append(byte[] source, int from, int length) {
        reserve(length);
        System.arraycopy(source, from, bytes, size, length);
        size += length;
    }

    void append(byte value) {
        if (value == QUOTE) {
            put(QUOTE);
        }
        put(value);
    }

    /** @param literal whether it was quoted or had an escape, and so is text whatever it spells */
    void endField(boolean literal) {
        int length = size - fieldStart - 1;
        lastFieldBlank = !literal && length == 0;
        allFieldsBlank &= lastFieldBlank;
        if (!literal && length == 2 && bytes[size - 2] == '\\' && bytes[size - 1] == 'N') {
            size = fieldStart;
        } else {
            put(QUOTE);
        }
        put((byte) ',');
        fields++;
    }

    /** Whether the last field had no bytes at all, not even quotes. */
    boolean endsBlank() {
        return lastFieldBlank;
    }

    boolean isBlank() {
        return allFieldsBlank;
    }

    /** Whether it is one field of nothing but spaces. */
    boolean isSpaces() {
        int last = size - 2;
        return fields == 1 && last > 1 && IntStream.range(1, last).allMatch(i -> bytes[i] == ' ');
    }

    void dropLastField() {
        size = fieldStart;
        fields--;
    }

    int fields() {
        return fields;
    }

    int size() {
        return size;
    }

    boolean isUtf8() {
        int highBits = 0;
        for (int i = 0; i < size; i++) {
            highBits |= bytes[i];
        }
        try {
            return highBits >= 0 || utf8.decode(ByteBuffer.wrap(bytes, 0, size)).hasRemaining();
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    /** Writes the record, with its number as a last field. */
    void writeTo(OutputStream out, long number) throws IOException {
        byte[] digits = Long.toString(number).getBytes(StandardCharsets.US_ASCII);
        append(digits, 0, digits.length);
        put((byte) '\n');
        out.write(bytes, 0, size);
    }

    private void put(byte value) {
        reserve(1);
        bytes[size++] = value;
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
        }
    }
}
