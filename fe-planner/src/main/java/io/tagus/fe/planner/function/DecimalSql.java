package io.tagus.fe.planner.function;

import io.tagus.be.api.query.DuckDbSql;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.types.Types;
import java.math.BigDecimal;

/** Exact decimal arithmetic as DuckDB SQL over {@code $1} and {@code $2}. */
public final class DecimalSql {
    /** The most digits that DuckDB keeps in 64 bits. */
    public static final int NARROW_DIGITS = 18;

    private DecimalSql() {}

    /** DuckDB multiplies two narrow decimals in 64 bits and fails on overflow, so one is widened if that can happen. */
    public static String product(ColumnType left, ColumnType right) {
        return product(
                left, right, precision(left) + precision(right) > NARROW_DIGITS && isNarrow(left) && isNarrow(right));
    }

    /** The same, unless the result is declared narrow: it is then meant to fail if it does not fit. */
    public static String product(ColumnType left, ColumnType right, ColumnType result) {
        return isNarrow(result) ? product(left, right, false) : product(left, right);
    }

    public static boolean isNarrow(ColumnType exact) {
        return precision(exact) <= NARROW_DIGITS;
    }

    private static String product(ColumnType left, ColumnType right, boolean widens) {
        return "CAST($1 AS DECIMAL(%s,%s)) * CAST($2 AS DECIMAL(%s,%s))"
                .formatted(widens ? NARROW_DIGITS + 1 : precision(left), left.scale(), precision(right), right.scale());
    }

    /**
     * DuckDB divides only as DOUBLE. This divides the digits as integers, to one more place than the result has, and
     * lets the cast round it. Division by zero gives NULL.
     */
    public static String quotient(ColumnType dividend, ColumnType divisor, ColumnType result) {
        int scale = Math.min(result.scale() + 1, ColumnType.MAX_DECIMAL_PRECISION);
        return "CAST(CAST(%s AS DECIMAL(38,0)) * CAST('%s' AS DECIMAL(%s,%s)) AS %s)"
                .formatted(
                        truncatedQuotient(dividend, divisor, scale),
                        BigDecimal.ONE.movePointLeft(scale).toPlainString(),
                        scale,
                        scale,
                        DuckDbSql.type(result));
    }

    /** The digits of the quotient up to the given place, as a HUGEINT. */
    static String truncatedQuotient(ColumnType dividend, ColumnType divisor, int scale) {
        int shift = scale - dividend.scale() + divisor.scale();
        return "(%s * %s) // nullif(%s * %s, 0)"
                .formatted(
                        digits("$1", dividend),
                        powerOfTen(Math.max(shift, 0)),
                        digits("$2", divisor),
                        powerOfTen(Math.max(-shift, 0)));
    }

    private static String digits(String value, ColumnType type) {
        if (type.scale() == 0) {
            return "CAST(" + value + " AS HUGEINT)";
        }
        if (type.precision() + type.scale() < ColumnType.MAX_DECIMAL_PRECISION) {
            return "CAST(CAST(%s AS DECIMAL(38,%s)) * CAST(%s AS DECIMAL(38,0)) AS HUGEINT)"
                    .formatted(value, type.scale(), powerOfTen(type.scale()));
        }
        return "CAST(replace(CAST(" + value + " AS VARCHAR), '.', '') AS HUGEINT)";
    }

    private static String powerOfTen(int exponent) {
        return "CAST('1" + "0".repeat(exponent) + "' AS HUGEINT)";
    }

    private static int precision(ColumnType exact) {
        return Math.min(Types.wholeDigits(exact) + exact.scale(), ColumnType.MAX_DECIMAL_PRECISION);
    }
}
