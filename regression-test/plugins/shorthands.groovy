// Creates a table, after dropping the one that an earlier run left.
Suite.metaClass.createTable = { String name, String definition ->
    delegate.sql "DROP TABLE IF EXISTS ${name} FORCE"
    delegate.sql "CREATE TABLE ${name} ${definition}"
}

// The statement must fail, with this text in its error.
Suite.metaClass.refused = { String statement, String fragment ->
    delegate.test {
        sql statement
        exception fragment
    }
}

// A query for these columns of a materialized view's latest refresh.
Suite.metaClass.lastTask = { String view, String columns ->
    """SELECT ${columns} FROM tasks('type' = 'mv')
       WHERE MvDatabaseName = '${delegate.context.dbName}' AND MvName = '${view}'
       ORDER BY CreateTime DESC, TaskId DESC LIMIT 1""".toString()
}
