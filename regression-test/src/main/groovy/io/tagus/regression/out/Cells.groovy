package io.tagus.regression.out

import groovy.transform.CompileStatic
import java.nio.charset.StandardCharsets

/** How the driver's objects become text, and how rows are ordered by that text. */
@CompileStatic
class Cells {
    static String text(Object value) {
        return value instanceof byte[] ? new String((byte[]) value, StandardCharsets.UTF_8) : value?.toString()
    }

    static List<List<String>> texts(List<? extends List> rows) {
        return rows.collect { List row -> row.collect { Object cell -> text(cell) } }
    }

    /** A sorted copy: cell by cell, as text, with NULL first. So 15 comes before 2. */
    static List<List> sorted(List<? extends List> rows) {
        List<List> copy = new ArrayList<List>(rows)
        Collections.sort(copy, { List left, List right -> compare(left, right) } as Comparator<List>)
        return copy
    }

    private static int compare(List left, List right) {
        for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
            int order = text(left[i]) <=> text(right[i])
            if (order != 0) {
                return order
            }
        }
        return left.size() <=> right.size()
    }
}
