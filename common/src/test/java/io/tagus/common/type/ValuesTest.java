package io.tagus.common.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class ValuesTest {
    private static String stored(Object value, ColumnType type) {
        return ValueText.of(Values.convert(value, type), type);
    }

    private static void assertRefused(Object value, ColumnType type, ErrorCode code) {
        assertThatThrownBy(() -> Values.convert(value, type))
                .isInstanceOfSatisfying(
                        TagusException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContaining(type.toString());
    }

    @Test
    void integersKeepTheirRange() {
        assertThat(stored(" -128 ", ColumnType.TINYINT)).isEqualTo("-128");
        assertThat(stored("9223372036854775807", ColumnType.BIGINT)).isEqualTo("9223372036854775807");
        assertRefused(128L, ColumnType.TINYINT, ErrorCode.OUT_OF_RANGE);
        assertRefused("9223372036854775808", ColumnType.BIGINT, ErrorCode.OUT_OF_RANGE);
    }

    @Test
    void aNumberLosesItsFractionButTextDoesNot() {
        assertThat(stored(new BigDecimal("-2.7"), ColumnType.INT)).isEqualTo("-2");
        assertThat(stored("2.0", ColumnType.INT)).isEqualTo("2");
        assertRefused("2.7", ColumnType.INT, ErrorCode.BAD_VALUE);
        assertRefused("12x", ColumnType.INT, ErrorCode.BAD_VALUE);
        assertRefused("", ColumnType.INT, ErrorCode.BAD_VALUE);
    }

    @Test
    void decimalsRoundHalfAwayFromZero() {
        assertThat(stored("-1.005", ColumnType.decimal(4, 2))).isEqualTo("-1.01");
        assertThat(stored(0L, ColumnType.decimal(2, 2))).isEqualTo("0.00");
        assertRefused("99.995", ColumnType.decimal(4, 2), ErrorCode.OUT_OF_RANGE);
    }

    @Test
    void floatingPointIsFiniteAndPrintsShort() {
        assertThat(stored("1.0", ColumnType.DOUBLE)).isEqualTo("1");
        assertThat(stored("1e10", ColumnType.DOUBLE)).isEqualTo("10000000000");
        assertThat(stored("1.5e20", ColumnType.DOUBLE)).isEqualTo("1.5e+20");
        assertThat(stored("0.00001", ColumnType.DOUBLE)).isEqualTo("1e-05");
        assertThat(stored("0.1", ColumnType.FLOAT)).isEqualTo("0.1");
        assertRefused("1e39", ColumnType.FLOAT, ErrorCode.OUT_OF_RANGE);
        assertRefused("NaN", ColumnType.DOUBLE, ErrorCode.BAD_VALUE);
    }

    @Test
    void datesAreYearFirstAndReal() {
        assertThat(stored("2024/2/9", ColumnType.DATE)).isEqualTo("2024-02-09");
        assertThat(stored(20240229L, ColumnType.DATE)).isEqualTo("2024-02-29");
        assertThat(stored("2024-12-31T23:59:59.9996", ColumnType.datetime(3))).isEqualTo("2025-01-01 00:00:00.000");
        assertRefused("2023-02-29", ColumnType.DATE, ErrorCode.BAD_VALUE);
        assertRefused("01/02/2024", ColumnType.DATE, ErrorCode.BAD_VALUE);
        assertRefused("9999-12-31 23:59:59.5", ColumnType.DATETIME, ErrorCode.OUT_OF_RANGE);
    }

    @Test
    void textIsMeasuredAndOrderedInBytes() {
        assertThat(stored("né", ColumnType.varchar(3))).isEqualTo("né");
        assertRefused("né", ColumnType.varchar(2), ErrorCode.TOO_LONG);
        assertThat(Values.compare("\uFFFD", "\uD83D\uDE00")).isNegative();
    }
}
