suite('filter_view') {
    sql 'DROP MATERIALIZED VIEW IF EXISTS fine_flour'
    createTable 'batches', '''(batch INT NOT NULL, grain VARCHAR(10), microns INT) UNIQUE KEY(batch)
            DISTRIBUTED BY HASH(batch) BUCKETS 3
            PROPERTIES ('changelog.enable' = 'true', 'changelog.need_historical_value' = 'true')'''
    sql "INSERT INTO batches VALUES (1, 'rye', 90), (2, 'rye', 80), (3, 'oat', 300), (4, 'corn', 70)"
    sql '''CREATE MATERIALIZED VIEW fine_flour BUILD DEFERRED REFRESH INCREMENTAL ON MANUAL
           DISTRIBUTED BY RANDOM BUCKETS 2 AS SELECT UPPER(grain) AS grain FROM batches WHERE microns < 100'''
    Closure refresh = { String method ->
        sql "REFRESH MATERIALIZED VIEW fine_flour ${method} SYNC"
        return sql(lastTask('fine_flour', 'IvmRefreshMethod'))[0][0]
    }
    String all = 'SELECT * FROM fine_flour'

    assert refresh('COMPLETE') == 'COMPLETE'
    order_qt_built all

    // One of two equal rows goes, one row enters the filter, and one leaves it.
    sql 'DELETE FROM batches WHERE batch = 1'
    sql "INSERT INTO batches VALUES (3, 'oat', 60), (4, 'corn', 700)"
    assert refresh('AUTO') == 'INCREMENTAL'
    order_qt_changed all

    // TRUNCATE leaves no deletes to read, so the view is rebuilt, and is incremental again afterwards.
    sql 'TRUNCATE TABLE batches'
    sql "INSERT INTO batches VALUES (5, 'spelt', 50)"
    assert refresh('INCREMENTAL') == 'COMPLETE'
    sql "INSERT INTO batches VALUES (6, 'rice', 40)"
    assert refresh('INCREMENTAL') == 'INCREMENTAL'
    order_qt_truncated all

    String streams = """SELECT COUNT(*) FROM information_schema.table_streams
            WHERE DB_NAME = '${context.dbName}' AND BASE_TABLE_NAME = 'batches'"""
    qt_internal_stream streams
    sql 'DROP MATERIALIZED VIEW fine_flour'
    qt_dropped_with_view streams

    createTable 'unlogged', '(a INT)'
    refused 'CREATE MATERIALIZED VIEW blind REFRESH INCREMENTAL AS SELECT a FROM unlogged', 'changelog is not enabled'
    refused 'CREATE MATERIALIZED VIEW fickle REFRESH INCREMENTAL AS SELECT batch, RAND() AS r FROM batches', 'RAND'
}
