suite('backup_restore') {
    String source = context.dbName
    String target = "${source}_copy"
    String repo = 'backup_restore_repo'
    Closure finish = { String statement ->
        sql statement
        String show = "SHOW ${statement.split(' ')[0]} FROM ${statement.split(/[ .]/)[2]}"
        Awaitility.await().atMost(java.time.Duration.ofMinutes(1)).until {
            sql_return_maparray(show).last().State in ['FINISHED', 'CANCELLED']
        }
        assert sql_return_maparray(show).last().Status == '[OK]'
    }
    Closure kilos = { String table -> sql("SELECT kilos FROM ${target}.${table} ORDER BY kilos")*.first() }

    try_sql "DROP REPOSITORY ${repo}"
    sql "CREATE REPOSITORY ${repo} WITH LOCAL ON LOCATION 'suites/${repo}'"
    sql("SHOW SNAPSHOT ON ${repo}").each { row -> sql "DROP SNAPSHOT ${row[0]} ON ${repo}" }
    multi_sql "DROP DATABASE IF EXISTS ${target}; CREATE DATABASE ${target}"
    multi_sql 'DROP VIEW IF EXISTS heavy; DROP MATERIALIZED VIEW IF EXISTS totals'
    createTable 'harvest', '''(grove INT NOT NULL, kilos INT) DUPLICATE KEY(grove) PARTITION BY LIST (grove)
            (PARTITION north VALUES IN ('1'), PARTITION south VALUES IN ('2'), PARTITION rest)
            DISTRIBUTED BY HASH(grove) BUCKETS 2 PROPERTIES ('replication_allocation' = 'tag.location.group_a: 2')'''
    createTable 'presses', '''(grove INT NOT NULL, kilos INT) UNIQUE KEY(grove) DISTRIBUTED BY HASH(grove) BUCKETS 2
            PROPERTIES ('replication_num' = '1', 'colocate_with' = 'mills')'''
    sql 'CREATE VIEW heavy AS SELECT kilos FROM harvest WHERE kilos > 15'
    sql 'CREATE MATERIALIZED VIEW totals BUILD DEFERRED AS SELECT SUM(kilos) AS kilos FROM harvest'
    multi_sql 'INSERT INTO harvest VALUES (1, 10), (2, 20), (3, 30); INSERT INTO presses VALUES (1, 5)'

    String backup = "BACKUP SNAPSHOT ${source}.autumn TO ${repo}"
    refused "${backup} ON (totals)", 'materialized view'
    refused "${backup} ON (harvest PARTITION (west))", "'west' does not exist"
    refused "${backup} ON (harvest, harvest)", 'named twice'
    refused "${backup} PROPERTIES ('speed' = '1')", 'Unknown properties'
    refused "BACKUP SNAPSHOT `../s` TO ${repo}", 'Incorrect snapshot name'
    refused "CREATE REPOSITORY again WITH LOCAL ON LOCATION 'suites/${repo}/'", 'already'
    finish backup
    refused backup, 'already exists'
    String time = sql("SHOW SNAPSHOT ON ${repo} WHERE SNAPSHOT = 'autumn'")[0][1]
    Map shown = sql_return_maparray("SHOW SNAPSHOT ON ${repo} WHERE SNAPSHOT = 'autumn' AND TIMESTAMP = '${time}'")[0]
    assert parseJson(shown.Details).tables*.rows == [3, 1]

    // A whole database, with its allocations and colocation. The view now reads the copy.
    String restore = "RESTORE SNAPSHOT ${target}.autumn FROM ${repo}"
    refused "${restore} PROPERTIES ('backup_timestamp' = '2001-01-01-00-00-00')", time
    refused "${restore} PROPERTIES ('speed' = '1')", 'Unknown restore job properties'
    refused "${restore} ON (harvest AS x, presses AS x)", 'Duplicated alias name'
    refused "${restore} PROPERTIES ('replication_num' = '9')", 'Failed to find enough backend'
    String reserved = "'reserve_replica' = 'true', 'reserve_colocate' = 'true'"
    finish "${restore} PROPERTIES ('backup_timestamp' = '${time}', ${reserved})"
    assert sql("SHOW TABLES FROM ${target}")*.first() == ['harvest', 'heavy', 'presses']
    assert sql("SHOW CREATE TABLE ${target}.presses")[0][1] == sql('SHOW CREATE TABLE presses')[0][1]
    assert sql("SHOW CREATE TABLE ${target}.harvest")[0][1] == sql('SHOW CREATE TABLE harvest')[0][1]
    sql "INSERT INTO ${target}.harvest VALUES (1, 11), (2, 21)"
    assert kilos('heavy') == [20, 21, 30]

    // Only the named partitions are overwritten, or make up a new table.
    finish "${restore} ON (harvest PARTITION (south))"
    assert kilos('harvest') == [10, 11, 20, 30]
    finish "${restore} ON (harvest PARTITION (north) AS part)"
    assert kilos('part') == [10]
    refused "${restore} ON (harvest AS part)", 'already exists'
    refused "${restore} ON (harvest) PROPERTIES ('replication_num' = '1')", 'it has 2 replicas'

    // The saved default partition holds grove 3, which a new partition has claimed.
    sql "TRUNCATE TABLE ${target}.harvest"
    sql "ALTER TABLE ${target}.harvest ADD PARTITION east VALUES IN ('3')"
    refused "${restore} ON (harvest)", "its partition 'east'"
    finish "${restore} EXCLUDE (presses) PROPERTIES ('clean_partitions' = 'true', 'clean_tables' = 'true')"
    assert sql("SELECT kilos FROM ${target}.harvest WHERE grove = 3") == [[30]]
    assert sql("SHOW TABLES FROM ${target}")*.first() == ['harvest', 'heavy', 'presses']
    sql "ALTER TABLE ${target}.presses ADD COLUMN oil INT"
    refused "${restore} ON (presses)", 'its columns or keys differ'

    // Rights on the destination open no other database's snapshots, and a backup reads only the user's groups.
    createUser 'backup_clerk', 'group_b', 'LOAD_PRIV'
    sql "GRANT LOAD_PRIV, CREATE_PRIV ON ${target}.* TO backup_clerk"
    connect('backup_clerk', '') {
        [backup, restore].each { statement -> refused statement, 'SELECT_PRIV' }
        ['SHOW REPOSITORIES', "DROP REPOSITORY ${repo}", "DROP SNAPSHOT autumn ON ${repo}"].each { statement ->
            refused statement, 'ADMIN_PRIV'
        }
        assert sql("SHOW SNAPSHOT ON ${repo}") == []
    }
    sql "GRANT SELECT_PRIV ON ${source}.* TO backup_clerk"
    sql 'INSERT INTO harvest VALUES (1, 12)'
    connect('backup_clerk', '') {
        refused "${restore} ON (harvest)", 'DROP_PRIV'
        refused "${restore} ON (harvest AS mine)", "resource group 'default'"
        sql "BACKUP SNAPSHOT winter TO ${repo} ON (harvest)"
        Awaitility.await().atMost(java.time.Duration.ofMinutes(1)).until {
            sql_return_maparray('SHOW BACKUP').last().Status.contains('of your resource groups')
        }
    }

    sql "DROP REPOSITORY ${repo}"
    sql "CREATE READ ONLY REPOSITORY ${repo} WITH LOCAL ON LOCATION 'suites/${repo}'"
    refused "DROP SNAPSHOT autumn ON ${repo}", 'read only'
    refused "BACKUP SNAPSHOT winter TO ${repo}", 'read only'
    finish "${restore} ON (presses AS presses_again)"
    assert kilos('presses_again') == [5]
    multi_sql "DROP REPOSITORY ${repo}; DROP DATABASE ${target}"
}
