package io.tagus.common.type;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;

/** Writes values as clients see them. {@link Values#convert} reads the same text back. */
public final class ValueText {
    private static final int LEAST_PLAIN_EXPONENT = -4;
    private static final int MOST_PLAIN_EXPONENT = 15;

    private ValueText() {}

    /** The text of a value of a known type: a DATETIME shows exactly its type's fraction digits. */
    public static String of(Object value, ColumnType type) {
        return value instanceof LocalDateTime time ? dateTime(time, type.scale()) : of(value);
    }

    public static String of(Object value) {
        if (value instanceof Boolean truth) {
            return truth ? "1" : "0";
        }
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        if (value instanceof Double || value instanceof Float) {
            return floatingPoint((Number) value);
        }
        if (value instanceof LocalDateTime time) {
            return dateTime(time, time.get(ChronoField.MICRO_OF_SECOND) == 0 ? 0 : ColumnType.MAX_DATETIME_SCALE);
        }
        return value.toString();
    }

    private static String floatingPoint(Number value) {
        if (!Double.isFinite(value.doubleValue())) {
            return value.toString();
        }
        BigDecimal number = new BigDecimal(value.toString()).stripTrailingZeros();
        int exponent = number.precision() - number.scale() - 1;
        if (exponent >= LEAST_PLAIN_EXPONENT && exponent <= MOST_PLAIN_EXPONENT) {
            return number.toPlainString();
        }
        String digits = number.movePointLeft(exponent).stripTrailingZeros().toPlainString();
        return digits + (exponent < 0 ? "e-" : "e+") + padded(Math.abs(exponent), 2);
    }

    private static String dateTime(LocalDateTime time, int scale) {
        String seconds = time.toLocalDate() + " " + padded(time.getHour(), 2) + ":" + padded(time.getMinute(), 2) + ":"
                + padded(time.getSecond(), 2);
        String micros = padded(time.get(ChronoField.MICRO_OF_SECOND), ColumnType.MAX_DATETIME_SCALE);
        return scale == 0 ? seconds : seconds + "." + micros.substring(0, scale);
    }

    private static String padded(int number, int width) {
        String digits = Integer.toString(number);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
