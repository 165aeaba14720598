package io.tagus.regression.jdbc

import groovy.transform.CompileStatic
import java.sql.PreparedStatement
import java.sql.ResultSet
import java.sql.ResultSetMetaData

/** What a statement returned. One without a result set answers with a single cell, its update count. */
@CompileStatic
class Answer {
    final List<String> names = []
    final List<String> types = []
    final List<List> rows = []

    /** Executes the statement. */
    Answer(PreparedStatement statement) {
        if (statement.execute()) {
            statement.resultSet.withCloseable { ResultSet result -> read(result) }
        } else {
            rows.add([statement.updateCount])
        }
    }

    private void read(ResultSet result) {
        ResultSetMetaData columns = result.metaData
        for (int i = 1; i <= columns.columnCount; i++) {
            names << columns.getColumnName(i)
            types << columns.getColumnTypeName(i)
        }
        while (result.next()) {
            List<Object> row = []
            for (int i = 1; i <= names.size(); i++) {
                row.add(result.getObject(i))
            }
            rows.add(row)
        }
    }
}
