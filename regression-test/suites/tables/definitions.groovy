suite('definitions') {
    createTable 'hives', '''(hive INT NOT NULL COMMENT 'painted on the lid', meadow VARCHAR(12) DEFAULT 'home',
            frames INT NOT NULL DEFAULT '10') UNIQUE KEY(hive) COMMENT 'it''s buzzing'
            PARTITION BY RANGE (hive) (PARTITION low VALUES LESS THAN ('50'), PARTITION high VALUES LESS THAN MAXVALUE)
            DISTRIBUTED BY HASH(hive) BUCKETS 3 PROPERTIES ('replication_num' = '1')'''
    qt_columns """SELECT COLUMN_NAME, DATA_TYPE, IS_NULLABLE, COLUMN_DEFAULT FROM information_schema.columns
            WHERE TABLE_SCHEMA = '${context.dbName}' AND TABLE_NAME = 'hives' ORDER BY ORDINAL_POSITION"""

    // What SHOW CREATE TABLE prints makes the same table again.
    String definition = sql('SHOW CREATE TABLE hives')[0][1]
    sql 'INSERT INTO hives (hive) VALUES (1)'
    sql 'DROP TABLE hives'
    refused 'SELECT * FROM hives', 'hives'
    sql definition
    assert sql('SHOW CREATE TABLE hives')[0][1] == definition
    qt_empty 'SELECT * FROM hives'

    refused 'CREATE TABLE hives (a INT)', 'already exists'
    sql 'CREATE TABLE IF NOT EXISTS hives (a INT)'
    assert sql('DESC hives')*.first() == ['hive', 'meadow', 'frames']

    String bad = 'CREATE TABLE misshapen (a INT, b INT)'
    refused "${bad} UNIQUE KEY(b) DISTRIBUTED BY HASH(b)", 'ordered prefix'
    refused "${bad} UNIQUE KEY(a) DISTRIBUTED BY HASH(b)", 'is not key column'
    refused "${bad} UNIQUE KEY(a) DISTRIBUTED BY RANDOM", 'distributed by random'
    refused "${bad} PROPERTIES ('replicaton_num' = '1')", 'Unknown properties'
    refused "${bad} PROPERTIES ('binlog.enable' = 'true', 'binlog.format' = 'ROW')", 'changelog.enable'
    refused 'CREATE TABLE misshapen (a INT, A INT)', 'Duplicate column'
    refused 'DROP TABLE misshapen', 'misshapen'
}
