package io.tagus.be.node.text;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One record as it is being rewritten for DuckDB's reader. NULL is a bare {@code \N}. Every other value is in double quotes,
 * unless the whole line needs none.
 */
final class CsvRecord {
    /** Follows each field. Text seldom has it. */
    static final byte DELIMITER = 0x1F;

    private static final byte QUOTE = '"';
    private static final int SHORTEST_ZONED = "2000-01-01T00:00Z".length();
    private static final int LONGEST_DATETIME = "2000-01-01T00:00:00.000000000+00:00".length();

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
            put((byte) '\\');
            put((byte) 'N');
        } else {
            put(QUOTE);
        }
        put(DELIMITER);
        fields++;
    }

    /**
     * Takes a whole line in one pass, as most can be, and returns the place after it. Returns -1, and must be cleared, if the
     * line has a byte that needs a closer look, may have a datetime with a zone, or does not end before the limit.
     *
     * @param stops the separator, line breaks, and the bytes that need a closer look
     * @param datetimes by field
     */
    int takePlainLine(byte[] source, int from, int limit, boolean[] stops, byte separator, boolean[] datetimes) {
        int start = from;
        while (true) {
            int end = start;
            while (end < limit && !stops[source[end] & 0xFF]) {
                end++;
            }
            boolean zoned = fields < datetimes.length
                    && datetimes[fields]
                    && end - start >= SHORTEST_ZONED
                    && mayEndInZone(source, end);
            if (end == limit || zoned) {
                return -1;
            }
            fields++;
            if (source[end] != separator) {
                int lineFeed = source[end] == '\r' && end + 1 < limit ? end + 1 : end;
                if (source[lineFeed] != '\n' || fields == 1) {
                    return -1;
                }
                append(source, from, end - from);
                for (int i = 0; i < size; i++) {
                    bytes[i] = bytes[i] == separator ? DELIMITER : bytes[i];
                }
                put(DELIMITER);
                fieldStart = start - from;
                lastFieldBlank = start == end;
                allFieldsBlank = size == fields;
                return lineFeed + 1;
            }
            start = end + 1;
        }
    }

    /** Takes away the double quotes at both ends of the open field, and returns whether it had them. */
    boolean trimQuotes() {
        int start = fieldStart + 1;
        // Each is doubled by now.
        int length = size - start - 4;
        if (length < 0 || bytes[start] != QUOTE || bytes[size - 1] != QUOTE) {
            return false;
        }
        System.arraycopy(bytes, start + 2, bytes, start, length);
        size = start + length;
        return true;
    }

    /** If the open field is a datetime that ends in Z or an offset, makes it that moment's time in the zone. */
    void moveToZone(ZoneId zone) {
        int length = size - fieldStart - 1;
        if (length > LONGEST_DATETIME || length < SHORTEST_ZONED || !mayEndInZone(bytes, size)) {
            return;
        }
        String text = new String(bytes, fieldStart + 1, length, StandardCharsets.US_ASCII);
        try {
            byte[] local = OffsetDateTime.parse(text.replace(' ', 'T'))
                    .atZoneSameInstant(zone)
                    .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
                    .replace('T', ' ')
                    .getBytes(StandardCharsets.US_ASCII);
            size = fieldStart + 1;
            append(local, 0, local.length);
        } catch (DateTimeException e) {
            // It stays as written, and its conversion reports it with its line and column.
        }
    }

    /** As in {@code Z}, {@code +01} and {@code -01:30}. */
    private static boolean mayEndInZone(byte[] text, int end) {
        return text[end - 1] == 'Z' || text[end - 1] == 'z' || isSign(text[end - 3]) || isSign(text[end - 6]);
    }

    private static boolean isSign(byte value) {
        return value == '+' || value == '-';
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
        return fields == 1
                && last > 1
                && bytes[0] == QUOTE
                && IntStream.range(1, last).allMatch(i -> bytes[i] == ' ');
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
