import java.time.Duration

suite('repair') {
    createTable 'kilns', """(id INT NOT NULL, heat INT) UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 3
        PROPERTIES ('replication_allocation' = 'tag.location.group_a: 1')"""
    sql 'INSERT INTO kilns VALUES (1, 900), (2, 950), (3, 1200)'
    createUser 'repair_potter', 'group_b', 'SELECT_PRIV'
    connect('repair_potter', '') { refused 'SELECT SUM(heat) FROM kilns', 'no queryable replica' }

    sql "ALTER TABLE kilns SET ('replication_allocation' = 'tag.location.group_b: 2')"
    sql 'UPDATE kilns SET heat = heat + 50 WHERE id = 1'

    String placement = """SELECT RESOURCE_GROUP, STATUS, COUNT(*) FROM information_schema.replicas
        WHERE TABLE_SCHEMA = '${context.dbName}' AND TABLE_NAME = 'kilns' GROUP BY 1, 2"""
    Awaitility.await().atMost(Duration.ofMinutes(1)).until { sql(placement) == [['group_b', 'OK', 6]] }
    connect('repair_potter', '') { assert sql('SELECT SUM(heat) FROM kilns') == [[3100]] }

    // A bad replica is mended from its twin, and takes the write that it missed.
    def (tablet, backend) = sql("""SELECT TABLET_ID, BACKEND_ID FROM information_schema.replicas
        WHERE TABLE_SCHEMA = '${context.dbName}' AND TABLE_NAME = 'kilns'""")[0]
    sql "ADMIN SET REPLICA STATUS PROPERTIES ('tablet_id' = '${tablet}', 'backend_id' = '${backend}', 'status' = 'bad')"
    sql 'UPDATE kilns SET heat = heat + 100'
    Awaitility.await().atMost(Duration.ofMinutes(1)).until { sql(placement) == [['group_b', 'OK', 6]] }
    connect('repair_potter', '') { assert sql('SELECT SUM(heat) FROM kilns') == [[3400]] }
}
