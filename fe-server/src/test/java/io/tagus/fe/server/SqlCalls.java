package io.tagus.fe.server;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** SQL in one call, for tests. A statement that fails throws {@link SqlClient.Failure}. */
public interface SqlCalls {
    Connection connection();

    default void execute(String... statements) {
        for (String sql : statements) {
            update(sql);
        }
    }

    /** The number of rows affected. */
    default long update(String sql) {
        try (Statement statement = connection().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            return statement.getLargeUpdateCount();
        } catch (SQLException e) {
            throw new SqlClient.Failure(sql, e);
        }
    }

    /** Each cell as the driver's text, and NULL as null. */
    default List<List<String>> query(String sql) {
        return read(sql, rows -> {
            List<String> cells = new ArrayList<>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                cells.add(rows.getString(i));
            }
            return cells;
        });
    }

    /** Each row as one text, such as {@code 1|Evora|NULL}. */
    default List<String> rows(String sql) {
        return query(sql).stream()
                .map(row ->
                        row.stream().map(cell -> cell == null ? "NULL" : cell).collect(Collectors.joining("|")))
                .toList();
    }

    default List<String> column(String sql, String label) {
        return read(sql, rows -> rows.getString(label));
    }

    /** The first cell of the only row. */
    default String value(String sql) {
        List<List<String>> rows = query(sql);
        if (rows.size() != 1) {
            throw new AssertionError("Expected one row from " + sql + ", but got " + rows);
        }
        return rows.get(0).get(0);
    }

    /** The error of a statement that must fail. */
    default SQLException error(String sql) {
        try {
            update(sql);
        } catch (SqlClient.Failure e) {
            return e.getCause();
        }
        throw new AssertionError("Expected an error from " + sql);
    }

    private <T> List<T> read(String sql, RowReader<T> reader) {
        try (Statement statement = connection().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            List<T> values = new ArrayList<>();
            ResultSet rows = statement.getResultSet();
            while (rows.next()) {
                values.add(reader.read(rows));
            }
            return values;
        } catch (SQLException e) {
            throw new SqlClient.Failure(sql, e);
        }
    }

    /** Reads the current row. */
    interface RowReader<T> {
        T read(ResultSet rows) throws SQLException;
    }
}
