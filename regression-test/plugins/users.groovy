// Makes a user for the rest of the suite, with no password, these resource groups, and these rights on the suite's
// database. Users are shared by the whole server, so give each suite's users names of their own.
Suite.metaClass.createUser = { String name, String groups, String privileges ->
    Suite suite = delegate
    suite.sql "DROP USER IF EXISTS '${name}'"
    suite.sql "CREATE USER '${name}'"
    suite.onFinish { suite.sql "DROP USER IF EXISTS '${name}'" }
    suite.sql "GRANT ${privileges} ON ${suite.context.dbName}.* TO '${name}'"
    suite.sql "SET PROPERTY FOR '${name}' 'resource_tags.location' = '${groups}'"
}
