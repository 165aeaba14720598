suite('partitions') {
    createTable 'harvests', '''(day DATE, jars INT) DUPLICATE KEY(day)
            PARTITION BY RANGE (day) (
                PARTITION spring VALUES LESS THAN ('2031-06-01'),
                PARTITION summer VALUES [('2031-06-01'), ('2031-09-01')))
            DISTRIBUTED BY RANDOM BUCKETS 2'''
    sql "INSERT INTO harvests VALUES (NULL, 1), ('2031-05-31', 2), ('2031-06-01', 4), ('2031-08-31', 8)"
    qt_null_is_lowest 'SELECT jars FROM harvests PARTITION (spring) ORDER BY jars'
    qt_half_open 'SELECT jars FROM harvests PARTITION (summer) ORDER BY jars'

    String autumn = "INSERT INTO harvests VALUES ('2031-07-01', 16), ('2031-09-01', 32)"
    refused autumn, 'no partition for this tuple'
    refused "ALTER TABLE harvests ADD PARTITION wet VALUES [('2031-08-31'), ('2031-12-01'))", 'is intersected with'
    sql "ALTER TABLE harvests ADD PARTITION autumn VALUES LESS THAN ('2031-12-01')"
    sql autumn
    qt_added 'SELECT SUM(jars) FROM harvests'

    sql 'ALTER TABLE harvests DROP PARTITION summer FORCE'
    refused "INSERT INTO harvests VALUES ('2031-07-01', 64)", 'no partition for this tuple'
    sql 'TRUNCATE TABLE harvests PARTITION (spring)'
    qt_dropped_and_truncated 'SELECT * FROM harvests'
    assert sql_return_maparray('SHOW PARTITIONS FROM harvests')*.PartitionName.sort() == ['autumn', 'spring']

    createTable 'stalls', '''(town VARCHAR(10), jars INT) DUPLICATE KEY(town)
            PARTITION BY LIST (town) (
                PARTITION coast VALUES IN ('Sines', 'Nazaré'), PARTITION inland VALUES IN ('Beja'), PARTITION rest)
            DISTRIBUTED BY HASH(town) BUCKETS 2'''
    sql "INSERT INTO stalls VALUES ('Nazaré', 1), ('Beja', 2), ('beja', 4), ('Sines', 8), ('Tomar', 16)"
    qt_listed 'SELECT SUM(jars) FROM stalls PARTITION (coast, inland)'
    order_qt_unlisted 'SELECT town FROM stalls PARTITION (rest)'
    refused "INSERT INTO stalls PARTITION (coast) VALUES ('Beja', 32)", 'no partition for this tuple'
    refused 'SELECT * FROM stalls PARTITION (abroad)', 'abroad'
}
