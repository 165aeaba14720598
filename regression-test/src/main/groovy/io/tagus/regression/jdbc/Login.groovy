package io.tagus.regression.jdbc

import groovy.transform.CompileStatic
import groovy.transform.TupleConstructor
import java.sql.Connection
import java.sql.DriverManager
import java.sql.SQLException

/** Who connects where. With a null database, the URL decides. */
@CompileStatic
@TupleConstructor(defaults = false)
class Login {
    final String url
    final String user
    final String password
    final String database

    Connection open() {
        Connection connection = DriverManager.getConnection(url, user, password)
        try {
            if (database != null) {
                connection.catalog = database
            }
            return connection
        } catch (SQLException e) {
            connection.close()
            throw e
        }
    }
}
