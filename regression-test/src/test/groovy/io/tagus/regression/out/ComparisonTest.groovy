package io.tagus.regression.out

import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.CsvSource

class ComparisonTest {
    @ParameterizedTest
    @CsvSource(textBlock = '''
            DOUBLE,   1.0E10,           10000000050,      true
            DOUBLE,   1.0E10,           10000000200,      false
            DOUBLE,   1.0E10,           1.04E10,          false
            DECIMAL,  2.35,             2.345,            true
            DECIMAL,  2.34,             2.345,            false
            DECIMAL,  -2.35,            -2.345,           true
            DECIMAL,  2.341,            2.342,            false
            FLOAT,    0,                0.0,              true
            FLOAT,    0.0,              ,                 false
            FLOAT,    ,                 ,                 true
            DOUBLE,   nan,              nan,              true
            DOUBLE,   inf,              -inf,             false
            DOUBLE,   nan,              0,                false
            DATETIME, 2031-01-02T03:04, 2031-01-02 03:04, true
            DATETIME, 2031-01-02T03:04, 2031-01-02 03:05, false
            CHAR,     aTb,              a b,              false
            CHAR,     1.0,              1.00,             false
            BIGINT,   10000000000,      10000000001,      false''')
    void comparesByColumnType(String type, String left, String right, boolean same) {
        assert Comparison.sameCell(left, right, type) == same
        assert Comparison.sameCell(right, left, type) == same
    }
}
