package io.tagus.be.node.lookup;

import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** The values of a row's key, ordered as files are sorted: NULL first, and text by its bytes. */
final class Key implements Comparable<Key> {
    private static final int BYTES_OF_A_PART = 32;

    /** Each is null, a Long, or the bytes of a text. */
    private final @Nullable Object[] parts;

    private Key(@Nullable Object[] parts) {
        this.parts = parts;
    }

    /** @param values each a Long, a LocalDate or a String */
    static Key of(List<Object> values) {
        return new Key(values.stream().map(Key::part).toArray());
    }

    /** That of a row, from its first so many columns. */
    static Key at(List<FieldVector> columns, int width, int row) {
        @Nullable Object[] parts = new Object[width];
        for (int i = 0; i < width; i++) {
            parts[i] = columns.get(i).isNull(row) ? null : part(columns.get(i), row);
        }
        return new Key(parts);
    }

    long heapBytes() {
        return Arrays.stream(parts)
                .mapToLong(part -> BYTES_OF_A_PART + (part instanceof byte[] text ? text.length : 0))
                .sum();
    }

    @Override
    public int compareTo(Key other) {
        int order = 0;
        for (int i = 0; i < parts.length && order == 0; i++) {
            order = compare(parts[i], other.parts[i]);
        }
        return order;
    }

    private static int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left != null, right != null);
        }
        return left instanceof byte[] text
                ? Arrays.compareUnsigned(text, (byte[]) right)
                : Long.compare((Long) left, (Long) right);
    }

    private static Object part(Object value) {
        if (value instanceof String text) {
            return text.getBytes(StandardCharsets.UTF_8);
        }
        return value instanceof LocalDate date ? (Object) date.toEpochDay() : value;
    }

    private static Object part(FieldVector column, int row) {
        if (column instanceof VarCharVector texts) {
            return texts.get(row);
        }
        long number =
                column instanceof DateDayVector dates ? dates.get(row) : ((BaseIntVector) column).getValueAsLong(row);
        return number;
    }
}
