import java.time.Duration

suite('colocation') {
    String layout = 'DISTRIBUTED BY HASH(loom) BUCKETS 3'
    String inA = "'replication_allocation' = 'tag.location.group_a: 1'"
    createTable 'looms', "(loom INT, width INT) $layout PROPERTIES ($inA, 'colocate_with' = 'mill')"
    createTable 'bolts', "(loom INT, metres INT) $layout PROPERTIES ($inA)"
    sql 'INSERT INTO looms VALUES (1, 90), (2, 120), (3, 150), (4, 90)'
    sql 'INSERT INTO bolts VALUES (1, 10), (2, 20), (2, 30), (4, 40), (9, 50)'

    def backends = { String table ->
        sql """SELECT RESOURCE_GROUP, BACKEND_ID, STATUS FROM information_schema.replicas
            WHERE TABLE_SCHEMA = '${context.dbName}' AND TABLE_NAME = '$table' ORDER BY TABLET_ID, BACKEND_ID"""
    }
    def settlesIn = { String group, int replicas ->
        Awaitility.await().atMost(Duration.ofMinutes(1)).until {
            def looms = backends('looms')
            looms.size() == replicas && looms.every { it[0] == group && it[2] == 'OK' } && looms == backends('bolts') &&
                sql("SHOW PROC '/colocation_group' LIKE '${context.dbName}.mill' WHERE IsStable = 'true'").size() == 1
        }
        assert sql('SELECT SUM(width * metres) FROM looms JOIN bolts ON looms.loom = bolts.loom') == [[10500]]
    }

    sql "ALTER TABLE bolts SET ('colocate_with' = 'mill')"
    settlesIn 'group_a', 3

    String inB = "'replication_allocation' = 'tag.location.group_b: 2'"
    refused "ALTER TABLE bolts SET ($inB)", 'Cannot change replication allocation of colocate table'
    sql "ALTER COLOCATE GROUP mill SET ($inB)"
    settlesIn 'group_b', 6
}
