suite('merged_keys') {
    createTable 'catches', '''(day DATE NOT NULL, boat VARCHAR(12), kilos INT SUM,
            skipper VARCHAR(12) REPLACE_IF_NOT_NULL)
            AGGREGATE KEY(day, boat) AUTO PARTITION BY RANGE (date_trunc(day, 'month')) ()
            DISTRIBUTED BY HASH(boat) BUCKETS 2'''
    sql "INSERT INTO catches VALUES ('2031-05-31', 'gull', 5, 'ana'), ('2031-05-31', 'gull', 7, NULL)"
    sql "INSERT INTO catches VALUES ('2031-05-31', 'gull', 1, NULL), ('2031-06-01', 'gull', 2, 'rui')"
    assert sql('SELECT kilos, skipper FROM catches ORDER BY day') == [[13, 'ana'], [2, 'rui']]
    assert sql('SHOW PARTITIONS FROM catches').size() == 2

    sql 'DROP TABLE IF EXISTS tides'
    sql '''CREATE TABLE tides (port INT, taken INT, cm INT, id BIGINT AUTO_INCREMENT) UNIQUE KEY(port)
            DISTRIBUTED BY HASH(port) BUCKETS 2 PROPERTIES ('function_column.sequence_col' = 'taken')'''
    sql 'INSERT INTO tides (port, taken, cm) VALUES (1, 10, 100), (2, 10, 200)'
    sql 'DELETE FROM tides WHERE port = 2'
    sql 'INSERT INTO tides (port, taken, cm) VALUES (1, 9, 0), (2, 9, 0)'
    sql 'SET enable_unique_key_partial_update = true'
    sql 'INSERT INTO tides (port, cm) VALUES (1, 110)'
    assert sql('SELECT * FROM tides') == [[1, 10, 110, 1]]
}
