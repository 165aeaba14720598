package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.tagus.common.ErrorCode;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decodes the values that a client binds to a prepared statement. */
final class Parameters {
    private static final int UNSIGNED_FLAG = 0x8000;
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?(\\d{1,100}(\\.\\d{0,100})?|\\.\\d{1,100})([eE][+-]?\\d{1,3})?");

    private Parameters() {}

    /** @param type the type code, and the flags in the byte above it */
    static @Nullable Object read(PayloadReader in, int type) {
        boolean unsigned = (type & UNSIGNED_FLAG) != 0;
        int code = type & 0xFF;
        return switch (code) {
            case WireType.NULL -> null;
            case WireType.TINY -> integer(in, 1, unsigned);
            case WireType.SHORT, WireType.YEAR -> integer(in, 2, unsigned);
            case WireType.LONG, WireType.INT24 -> integer(in, 4, unsigned);
            case WireType.LONGLONG -> integer(in, 8, unsigned);
            case WireType.FLOAT -> Float.intBitsToFloat((int) in.signed(4));
            case WireType.DOUBLE -> Double.longBitsToDouble(in.signed(8));
            case WireType.DECIMAL, WireType.OLD_DECIMAL -> decimal(in.lengthEncodedBytes());
            case WireType.DATE -> dateTime(part(in)).toLocalDate();
            case WireType.DATETIME, WireType.TIMESTAMP -> dateTime(part(in));
            case WireType.TIME -> time(part(in));
            case WireType.VARCHAR,
                    WireType.VAR_STRING,
                    WireType.STRING,
                    WireType.JSON,
                    WireType.ENUM,
                    WireType.SET,
                    WireType.TINY_BLOB,
                    WireType.MEDIUM_BLOB,
                    WireType.LONG_BLOB,
                    WireType.BLOB -> PayloadReader.utf8(in.lengthEncodedBytes());
            default ->
                throw ErrorCode.UNSUPPORTED.error(
                        "A parameter of protocol type %s is not supported. Bind it as text.", code);
        };
    }

    private static PayloadReader part(PayloadReader in) {
        return new PayloadReader(in.lengthEncodedBytes());
    }

    private static Object integer(PayloadReader in, int width, boolean unsigned) {
        long value = unsigned ? in.unsigned(width) : in.signed(width);
        if (unsigned && value < 0) {
            return new BigDecimal(Long.toUnsignedString(value));
        }
        return value;
    }

    private static BigDecimal decimal(ByteBuf bytes) {
        String text = PayloadReader.utf8(bytes);
        if (!DECIMAL.matcher(text).matches()) {
            throw ErrorCode.BAD_VALUE.error("A DECIMAL parameter is not a number, or has too many digits");
        }
        return new BigDecimal(text);
    }

    /** Trailing fields that are zero may be left out. */
    private static LocalDateTime dateTime(PayloadReader in) {
        try {
            return LocalDateTime.of(field(in, 2), field(in, 1), field(in, 1), field(in, 1), field(in, 1), field(in, 1))
                    .withNano(Math.multiplyExact(field(in, 4), 1000));
        } catch (DateTimeException | ArithmeticException e) {
            throw ErrorCode.BAD_VALUE.causedBy(e, "A parameter is not a valid date: %s", e.getMessage());
        }
    }

    /** There is no TIME type, so it becomes text. */
    private static String time(PayloadReader in) {
        String sign = field(in, 1) == 0 ? "" : "-";
        long hours = 24L * field(in, 4) + field(in, 1);
        String text = String.format(Locale.ROOT, "%s%02d:%02d:%02d", sign, hours, field(in, 1), field(in, 1));
        return in.hasMore() ? text + String.format(Locale.ROOT, ".%06d", field(in, 4)) : text;
    }

    private static int field(PayloadReader in, int width) {
        return in.hasMore() ? (int) in.unsigned(width) : 0;
    }
}
