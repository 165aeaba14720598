suite('mounted_tables') {
    String remote = "PROPERTIES ('storage_type' = 'remote_snapshot')"
    Closure finish = { String kind ->
        Awaitility.await().atMost(java.time.Duration.ofMinutes(1)).until {
            sql_return_maparray("SHOW ${kind}").last().State in ['FINISHED', 'CANCELLED']
        }
        assert sql_return_maparray("SHOW ${kind}").last().State == 'FINISHED'
    }
    Closure placed = { String table ->
        sql("""SELECT POOL, STATUS, COUNT(*) FROM information_schema.replicas
               WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = '${table}' GROUP BY POOL, STATUS""")
    }
    ['old', 'older', 'spring'].each { sql "DROP TABLE IF EXISTS ${it}" }
    sql 'DROP VIEW IF EXISTS tonnage'
    createTable 'catches', """(month INT NOT NULL, boat INT NOT NULL, kilos INT) UNIQUE KEY(month, boat)
            PARTITION BY RANGE (month) (PARTITION early VALUES LESS THAN ('7'), PARTITION late VALUES LESS THAN ('13'))
            DISTRIBUTED BY HASH(boat) BUCKETS 2 PROPERTIES ('replication_num' = '1', 'changelog.enable' = 'true')"""
    createTable 'boats', '(boat INT, name VARCHAR(10)) DISTRIBUTED BY HASH(boat) BUCKETS 2'
    sql "INSERT INTO boats VALUES (1, 'gaivota'), (2, 'sereia')"
    sql 'INSERT INTO catches VALUES (3, 1, 40), (4, 2, 10), (8, 1, 5), (9, 2, 70), (10, 2, 1)'
    sql 'UPDATE catches SET kilos = 15 WHERE month = 4'
    sql 'DELETE FROM catches WHERE month = 10'
    sql "CREATE REPOSITORY harbour WITH LOCAL ON LOCATION 'harbour'"
    sql 'BACKUP SNAPSHOT season TO harbour ON (catches)'
    finish 'BACKUP'
    sql "RESTORE SNAPSHOT season FROM harbour ON (catches AS old) ${remote}"
    finish 'RESTORE'
    sql 'TRUNCATE TABLE catches'

    // It can be read as soon as the job has finished: alone, in a join, in a view, and into a local table.
    assert placed('old') == [['REMOTE', 'OK', 4]]
    order_qt_rows 'SELECT * FROM old'
    sql 'CREATE VIEW tonnage AS SELECT name, SUM(kilos) AS kilos FROM old JOIN boats USING (boat) GROUP BY name'
    order_qt_joined 'SELECT * FROM tonnage'
    sql 'INSERT INTO catches SELECT * FROM old WHERE month > 6'
    order_qt_copied 'SELECT * FROM catches'
    explain {
        sql 'SELECT kilos FROM old WHERE month = 3'
        contains 'mounted from snapshot season'
        contains 'partitions=1/2'
    }

    assert sql('SHOW CREATE TABLE old')[0][1].contains('"snapshot" = "season"')
    assert sql_return_maparray('SHOW TABLETS FROM old')*.LocalDataSize.sum() == 0
    assert sql_return_maparray('SHOW TABLETS FROM old')*.RemoteDataSize.sum() > 0
    assert sql('SELECT SUM(FETCHED_BYTES) FROM information_schema.file_cache')[0][0] > 0

    [
        'INSERT INTO old VALUES (1, 1, 1)',
        'INSERT OVERWRITE TABLE old SELECT * FROM catches',
        'UPDATE old SET kilos = 0 WHERE boat = 1',
        'DELETE FROM old WHERE boat = 1',
        "LOAD DATA LOCAL INFILE 'absent.csv' INTO TABLE old",
        'TRUNCATE TABLE old',
        'ALTER TABLE old ADD COLUMN crew INT',
        'ALTER TABLE old DROP PARTITION early',
        "ALTER TABLE old ADD PARTITION beyond VALUES LESS THAN ('20')",
        "ALTER TABLE old MODIFY COMMENT 'x'",
        "ALTER TABLE old SET ('colocate_with' = 'fleet')",
        "ALTER TABLE old SET ('changelog.enable' = 'true')",
        'ALTER TABLE catches REPLACE WITH TABLE old',
        'CREATE STREAM landings ON TABLE old',
        "SELECT * FROM changelog('table' = 'old')",
    ].each { refused it, 'read-only' }
    refused "RESTORE SNAPSHOT season FROM harbour ON (catches) ${remote}", 'already exists'

    // Its name and its allocation can change.
    sql 'ALTER TABLE old RENAME older'
    sql "ALTER TABLE older MODIFY PARTITION (*) SET ('replication_num' = '2')"
    Awaitility.await().atMost(java.time.Duration.ofMinutes(1)).until { placed('older') == [['REMOTE', 'OK', 8]] }
    order_qt_rows 'SELECT * FROM older'

    createUser 'mounts_visitor', 'group_a', 'SELECT_PRIV'
    connect('mounts_visitor', '') { refused 'SELECT * FROM older', 'no queryable replicas' }

    sql "RESTORE SNAPSHOT season FROM harbour ON (catches PARTITION (early) AS spring) ${remote}"
    finish 'RESTORE'
    order_qt_partition 'SELECT * FROM spring'

    // The snapshot and its repository stay until the last mount has gone.
    sql 'DROP TABLE older'
    refused 'DROP SNAPSHOT season ON harbour', 'spring'
    refused 'DROP REPOSITORY harbour', 'spring'
    sql 'DROP TABLE spring'
    sql 'DROP SNAPSHOT season ON harbour'
    sql 'DROP REPOSITORY harbour'
}
