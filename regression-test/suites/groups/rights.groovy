suite('rights') {
    String db = context.dbName
    String shape = '(id INT NOT NULL, note VARCHAR(20)) UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1'
    Closure allocated = { group -> "${shape} PROPERTIES ('replication_allocation' = 'tag.location.${group}: 1')" }

    createTable 'recipes', allocated('group_a')
    createTable 'wages', allocated('group_a')
    sql 'DROP TABLE IF EXISTS drafts'
    sql "INSERT INTO recipes VALUES (1, 'rye')"

    sql "DROP USER IF EXISTS 'rights_baker'"
    sql 'DROP ROLE IF EXISTS rights_writers'
    sql "CREATE USER 'rights_baker' IDENTIFIED BY 'Crust_1'"
    sql "SET PROPERTY FOR 'rights_baker' 'resource_tags.location' = 'group_a'"
    sql "GRANT SELECT_PRIV ON ${db}.recipes TO 'rights_baker'"
    sql 'CREATE ROLE rights_writers'
    sql "GRANT LOAD_PRIV, CREATE_PRIV ON ${db}.* TO ROLE 'rights_writers'"

    assert sql("SHOW PROPERTY FOR 'rights_baker' LIKE 'resource_tags'")[0][1] == '{"location" : "group_a"}'
    assertThrows(java.sql.SQLException) { connect('rights_baker', 'crust_1') { sql 'SELECT 1' } }

    connect('rights_baker', 'Crust_1') {
        qt_granted 'SELECT note FROM recipes'
        qt_visible 'SHOW TABLES'
        refused 'SELECT * FROM wages', 'denied'
        refused 'SELECT * FROM recipes WHERE id IN (SELECT id FROM wages)', 'denied'
        refused "INSERT INTO recipes VALUES (2, 'spelt')", 'denied'
        refused 'DROP TABLE recipes', 'denied'
        refused "GRANT SELECT_PRIV ON ${db}.wages TO 'rights_baker'", 'denied'
        refused "CREATE USER 'rights_friend'", 'denied'

        connect { sql "GRANT 'rights_writers' TO 'rights_baker'" }
        sql "INSERT INTO recipes VALUES (2, 'spelt')"
        refused 'INSERT INTO recipes SELECT * FROM wages', 'denied'

        // CREATE_PRIV places replicas only in the user's own groups, whether it names them or inherits them.
        refused "CREATE TABLE drafts ${allocated('group_b')}", 'denied'
        refused "CREATE TABLE drafts ${shape}", 'denied'
        sql "CREATE TABLE drafts ${allocated('group_a')}"

        connect { sql 'DROP ROLE rights_writers' }
        refused 'DELETE FROM recipes WHERE id = 2', 'denied'
        qt_through_role 'SELECT note FROM recipes ORDER BY id'

        connect { sql "REVOKE SELECT_PRIV ON ${db}.recipes FROM 'rights_baker'" }
        refused 'SELECT note FROM recipes', 'denied'
    }
    sql "DROP USER 'rights_baker'"
}
