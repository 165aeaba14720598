package io.tagus.benchmark.support;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A query's whole result. A value is a BigDecimal, a Double, or else its text. */
public record Answer(List<String> columns, List<List<Object>> rows) {
    /** Sums of doubles depend on the order of the additions. */
    private static final double RELATIVE_TOLERANCE = 1e-12;

    public static Answer of(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            ResultSetMetaData shape = result.getMetaData();
            List<String> columns = new ArrayList<>();
            for (int i = 1; i <= shape.getColumnCount(); i++) {
                columns.add(shape.getColumnLabel(i));
            }
            List<List<Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= columns.size(); i++) {
                    Object value = result.getObject(i);
                    if (value instanceof Double) {
                        row.add(value);
                    } else {
                        row.add(value instanceof Number ? new BigDecimal(value.toString()) : String.valueOf(value));
                    }
                }
                rows.add(row);
            }
            return new Answer(columns, rows);
        }
    }

    /**
     * How this answer differs from DuckDB's, if it does. Rows that tie on {@code orderedBy} may come in any order. DuckDB
     * divides decimals in floating point; such a value must match to the last digit that this answer has.
     */
    public Optional<String> differenceFrom(Answer expected, List<String> orderedBy) {
        if (rows.size() != expected.rows.size() || columns.size() != expected.columns.size()) {
            return Optional.of("%s rows of %s columns, but DuckDB has %s of %s"
                    .formatted(rows.size(), columns.size(), expected.rows.size(), expected.columns.size()));
        }
        List<Integer> keys = orderedBy.stream().map(expected.columns::indexOf).toList();
        List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
        return firstDifference(rows, expected.rows, keys).or(() -> firstDifference(sorted(), expected.sorted(), all));
    }

    private static Optional<String> firstDifference(
            List<List<Object>> actual, List<List<Object>> expected, List<Integer> columns) {
        return IntStream.range(0, actual.size())
                .filter(row -> !columns.stream()
                        .allMatch(column -> same(
                                actual.get(row).get(column), expected.get(row).get(column))))
                .mapToObj(row -> actual.get(row) + " where DuckDB has " + expected.get(row))
                .findFirst();
    }

    private static boolean same(Object actual, Object expected) {
        if (actual instanceof Number number && expected instanceof Double approximate) {
            double lastDigit = number instanceof BigDecimal exact ? exact.ulp().doubleValue() : 0;
            return Math.abs(number.doubleValue() - approximate) < lastDigit + Math.abs(approximate) * RELATIVE_TOLERANCE
                    || number.doubleValue() == approximate;
        }
        if (actual instanceof BigDecimal number && expected instanceof BigDecimal exact) {
            return number.compareTo(exact) == 0;
        }
        return actual.equals(expected);
    }

    private List<List<Object>> sorted() {
        return rows.stream().sorted(Answer::compareRows).toList();
    }

    private static int compareRows(List<Object> left, List<Object> right) {
        for (int i = 0; i < left.size(); i++) {
            int order = left.get(i) instanceof Number a && right.get(i) instanceof Number b
                    ? Double.compare(a.doubleValue(), b.doubleValue())
                    : left.get(i).toString().compareTo(right.get(i).toString());
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
