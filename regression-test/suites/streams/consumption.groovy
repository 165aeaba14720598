suite('consumption') {
    sql 'DROP STREAM IF EXISTS new_pickings FORCE'
    createTable 'pickings', '''(slope INT NOT NULL, kilos INT) DUPLICATE KEY(slope)
            PARTITION BY LIST (slope) (PARTITION sunny VALUES IN ('1'), PARTITION shady VALUES IN ('2'))
            DISTRIBUTED BY RANDOM BUCKETS 2 PROPERTIES ('changelog.enable' = 'true')'''
    createTable 'pressed', '(slope INT NOT NULL, kilos INT NOT NULL) DISTRIBUTED BY HASH(slope) BUCKETS 2'
    sql 'INSERT INTO pickings VALUES (1, 10)'
    sql "CREATE STREAM new_pickings ON TABLE pickings PROPERTIES ('show_initial_rows' = 'true')"
    sql 'INSERT INTO pickings VALUES (1, 10), (2, 20)'

    String consume = 'INSERT INTO pressed SELECT slope, kilos FROM new_pickings'
    Closure pending = { sql('SELECT kilos FROM new_pickings ORDER BY kilos')*.first() }

    // Reading moves nothing. Nor does a statement that fails, or a transaction that rolls back.
    assert pending() == [10, 10, 20]
    refused 'INSERT INTO pressed SELECT slope, NULLIF(kilos, 20) FROM new_pickings', 'kilos'
    multi_sql "BEGIN; ${consume}; ROLLBACK"
    assert pending() == [10, 10, 20]

    // Each partition has its own offset.
    assert sql("${consume} PARTITION (sunny)") == [[2]]
    assert pending() == [20]
    assert sql(consume) == [[1]]
    assert sql(consume) == [[0]]

    // Rows that WHERE drops are consumed all the same.
    sql 'INSERT INTO pickings VALUES (1, 1), (2, 30)'
    sql "${consume} WHERE kilos > 5"
    assert pending() == []

    // Of two consumers of the same changes, the later commit fails.
    sql 'INSERT INTO pickings VALUES (2, 40)'
    multi_sql "BEGIN; ${consume}"
    connect { sql consume }
    refused 'COMMIT', 'already consumed'
    order_qt_each_change_once 'SELECT * FROM pressed'

    order_qt_caught_up """SELECT `UNIT`, `LAG` FROM information_schema.table_stream_consumption
            WHERE DB_NAME = '${context.dbName}' AND STREAM_NAME = 'new_pickings'"""

    sql 'DROP TABLE pickings FORCE'
    qt_stale """SELECT IS_STALE, STALE_REASON FROM information_schema.table_streams
            WHERE DB_NAME = '${context.dbName}' AND STREAM_NAME = 'new_pickings'"""
}
