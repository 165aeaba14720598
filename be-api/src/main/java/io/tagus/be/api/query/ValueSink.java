package io.tagus.be.api.query;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Takes a row's values in order. One that overrides the methods for the commonest kinds is spared an object for each. */
@FunctionalInterface
public interface ValueSink {
    /** Any value, as a {@link RowCursor} gives it. */
    void value(@Nullable Object value);

    default void integer(long value) {
        value(value);
    }

    default void decimal(long unscaled, int scale) {
        value(BigDecimal.valueOf(unscaled, scale));
    }

    default void date(int epochDay) {
        value(LocalDate.ofEpochDay(epochDay));
    }

    /** The bytes are UTF-8, and valid only during the call. */
    default void text(ByteBuffer bytes, int offset, int length) {
        byte[] utf8 = new byte[length];
        bytes.get(offset, utf8);
        value(new String(utf8, StandardCharsets.UTF_8));
    }
}
