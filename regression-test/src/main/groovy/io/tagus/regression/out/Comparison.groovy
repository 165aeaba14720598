package io.tagus.regression.out

import groovy.transform.CompileStatic
import java.math.RoundingMode

/** Decides whether actual rows match expected ones. The column type that the server reports picks the rule. */
@CompileStatic
class Comparison {
    private static final BigDecimal TOLERANCE = 1e-8
    private static final int ROWS_SHOWN = 20

    /** Throws an AssertionError that names the first difference and shows the rows around it. */
    static void check(String what, List<List<String>> expected, List<List<String>> actual, List<String> types) {
        int common = Math.min(expected.size(), actual.size())
        int row = 0
        while (row < common && sameRow(expected[row], actual[row], types)) {
            row++
        }
        if (row == expected.size() && row == actual.size()) {
            return
        }
        String counts = "expected ${expected.size()} rows, got ${actual.size()}"
        String cause = row < common ? "row ${row + 1} differs" : counts
        int from = Math.max(0, row - ROWS_SHOWN.intdiv(2).intValue())
        String message = "${what}: ${cause}\nExpected:\n${show(expected, from)}\nActual:\n${show(actual, from)}"
        throw new AssertionError((Object) message)
    }

    static boolean sameCell(String expected, String actual, String type) {
        if (expected == actual) {
            return true
        }
        if (expected == null || actual == null) {
            return false
        }
        if (type in ['FLOAT', 'DOUBLE', 'DECIMAL']) {
            return expected.bigDecimal && actual.bigDecimal && near(expected.toBigDecimal(), actual.toBigDecimal())
        }
        return type in ['DATE', 'DATETIME'] && expected.replace('T', ' ') == actual.replace('T', ' ')
    }

    private static boolean sameRow(List<String> expected, List<String> actual, List<String> types) {
        return expected.size() == actual.size()
                && (0..<actual.size()).every { int i -> sameCell(expected[i], actual[i], types[i]) }
    }

    private static boolean near(BigDecimal left, BigDecimal right) {
        if ((left - right).abs() <= TOLERANCE * left.abs().max(right.abs())) {
            return true
        }
        int decimals = Math.max(0, Math.min(left.scale(), right.scale()))
        return left.setScale(decimals, RoundingMode.HALF_UP) == right.setScale(decimals, RoundingMode.HALF_UP)
    }

    private static String show(List<List<String>> rows, int from) {
        List<String> lines = []
        for (int i = from; i < Math.min(rows.size(), from + ROWS_SHOWN); i++) {
            lines << String.format('%5d | %s', i + 1, OutFormat.formatRow(rows[i]))
        }
        return lines.empty ? '      (no rows)' : lines.join('\n')
    }
}
