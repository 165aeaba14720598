package io.tagus.common.type;

import io.tagus.common.ErrorCode;
import java.util.Locale;

/**
 * The type of a column or expression.
 *
 * @param precision the digits of a DECIMAL, or the most UTF-8 bytes of a text type; otherwise 0
 * @param scale the fraction digits of a DECIMAL or DATETIME; otherwise 0
 */
public record ColumnType(TypeKind kind, int precision, int scale) {
    public static final int MAX_DECIMAL_PRECISION = 38;
    public static final int MAX_DATETIME_SCALE = 6;
    public static final int MAX_CHAR_BYTES = 255;
    public static final int MAX_VARCHAR_BYTES = 65_533;
    public static final int MAX_STRING_BYTES = 1 << 20;

    public static final ColumnType BOOLEAN = new ColumnType(TypeKind.BOOLEAN, 0, 0);
    public static final ColumnType TINYINT = new ColumnType(TypeKind.TINYINT, 0, 0);
    public static final ColumnType SMALLINT = new ColumnType(TypeKind.SMALLINT, 0, 0);
    public static final ColumnType INT = new ColumnType(TypeKind.INT, 0, 0);
    public static final ColumnType BIGINT = new ColumnType(TypeKind.BIGINT, 0, 0);
    public static final ColumnType FLOAT = new ColumnType(TypeKind.FLOAT, 0, 0);
    public static final ColumnType DOUBLE = new ColumnType(TypeKind.DOUBLE, 0, 0);
    public static final ColumnType DATE = new ColumnType(TypeKind.DATE, 0, 0);
    public static final ColumnType DATETIME = new ColumnType(TypeKind.DATETIME, 0, 0);
    public static final ColumnType VARCHAR = new ColumnType(TypeKind.VARCHAR, MAX_VARCHAR_BYTES, 0);
    public static final ColumnType STRING = new ColumnType(TypeKind.STRING, MAX_STRING_BYTES, 0);

    public static ColumnType decimal(int precision, int scale) {
        check("DECIMAL precision", precision, 1, MAX_DECIMAL_PRECISION);
        check("DECIMAL scale", scale, 0, precision);
        return new ColumnType(TypeKind.DECIMAL, precision, scale);
    }

    public static ColumnType datetime(int scale) {
        check("DATETIME precision", scale, 0, MAX_DATETIME_SCALE);
        return new ColumnType(TypeKind.DATETIME, 0, scale);
    }

    public static ColumnType character(int bytes) {
        check("CHAR length", bytes, 1, MAX_CHAR_BYTES);
        return new ColumnType(TypeKind.CHAR, bytes, 0);
    }

    public static ColumnType varchar(int bytes) {
        check("VARCHAR length", bytes, 1, MAX_VARCHAR_BYTES);
        return new ColumnType(TypeKind.VARCHAR, bytes, 0);
    }

    private static void check(String what, int value, int least, int most) {
        if (value < least || value > most) {
            throw ErrorCode.INVALID.error("%s must be between %s and %s, not %s", what, least, most, value);
        }
    }

    /** The type as CREATE TABLE spells it, such as {@code decimal(8,2)}. */
    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        return switch (kind) {
            case DECIMAL -> name + "(" + precision + "," + scale + ")";
            case CHAR, VARCHAR -> name + "(" + precision + ")";
            case DATETIME -> scale == 0 ? name : name + "(" + scale + ")";
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE, STRING -> name;
        };
    }
}
