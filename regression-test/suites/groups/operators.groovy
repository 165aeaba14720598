suite('operators') {
    createTable 'sluices', """(id INT) DISTRIBUTED BY HASH(id) BUCKETS 2
        PROPERTIES ('replication_allocation' = 'tag.location.group_a: 2')"""
    sql 'INSERT INTO sluices VALUES (1), (2), (3)'
    def replica = sql('SHOW REPLICA STATUS FROM sluices')[0]

    def names = { String path -> sql("SHOW PROC '$path'").flatten() }
    assert names('/') == ['backends', 'cluster_balance', 'cluster_health', 'colocation_group', 'dbs']
    assert names('/cluster_balance/') == ['history_tablets', 'pending_tablets', 'running_tablets']
    def database = sql("SHOW PROC '/dbs' LIKE '${context.dbName}'")[0][0]
    assert sql("SHOW PROC '/dbs/$database' LIKE 'sluices'")[0][1..3] == ['sluices', 1, 4]
    ['/nothing', '/cluster', 'dbs', '/dbs/0', '/dbs/99999999999999999999', '/colocation_group/x'].each {
        refused "SHOW PROC '$it'", "doesn't exist"
    }

    // The group has two backends, so neither can leave.
    def dryRun = sql "EXPLAIN ALTER SYSTEM DECOMMISSION BACKEND '${replica[2]}'"
    assert dryRun[0][0] == 'REFUSED'
    assert dryRun.findAll { it[2] == context.dbName && it[3] == 'sluices' }*.first() == ['SHORT', 'SHORT']
    assert sql("SHOW BACKENDS WHERE SystemDecommissioned = 'true'") == []

    String mark = """ADMIN SET REPLICA STATUS
        PROPERTIES ('tablet_id' = '${replica[0]}', 'backend_id' = '${replica[2]}', 'status' = 'ok')"""
    def statements = [
        "SHOW PROC '/'", 'ADMIN REPAIR TABLE sluices', 'ADMIN CANCEL REPAIR TABLE sluices', mark,
        "EXPLAIN ALTER SYSTEM DROPP BACKEND '${replica[2]}'",
    ]
    statements.each { sql it }
    createUser 'operators_keeper', 'group_a', 'ALL'
    connect('operators_keeper', '') { statements.each { refused it, 'denied' } }
}
