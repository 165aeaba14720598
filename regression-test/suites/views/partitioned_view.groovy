suite('partitioned_view') {
    sql 'DROP MATERIALIZED VIEW IF EXISTS rainfall'
    createTable 'gauges', '''(day DATE NOT NULL, mm INT) DUPLICATE KEY(day)
            PARTITION BY RANGE(day) (
                PARTITION early_may VALUES [('2025-05-01'), ('2025-05-16')),
                PARTITION late_may VALUES [('2025-05-16'), ('2025-06-01')),
                PARTITION june VALUES [('2025-06-01'), ('2025-07-01')))
            DISTRIBUTED BY RANDOM BUCKETS 1 PROPERTIES ('changelog.enable' = 'true')'''
    sql "INSERT INTO gauges VALUES ('2025-05-03', 4), ('2025-05-20', 7), ('2025-06-02', 1)"
    sql '''CREATE MATERIALIZED VIEW rainfall BUILD DEFERRED REFRESH INCREMENTAL PARTITION BY (month)
           AS SELECT date_trunc(day, 'month') AS month, SUM(mm) AS mm FROM gauges GROUP BY 1'''
    Closure refresh = {
        sql 'REFRESH MATERIALIZED VIEW rainfall INCREMENTAL SYNC'
        return sql(lastTask('rainfall', 'IvmRefreshMethod, CompletedPartitions'))[0]
    }
    Closure rows = { sql('SELECT CAST(month AS CHAR), mm FROM rainfall ORDER BY 1').collect { it.join(' ') } }

    assert refresh()[0] == 'COMPLETE'
    assert rows() == ['2025-05-01 11', '2025-06-01 1']

    // May has lost rows and is rebuilt; June takes a delta in the same commit.
    sql 'TRUNCATE TABLE gauges PARTITION (late_may)'
    sql "INSERT INTO gauges VALUES ('2025-06-09', 2)"
    assert refresh() == ['MIXED', '["p_20250501_20250601"]']
    assert rows() == ['2025-05-01 4', '2025-06-01 3']

    sql 'ALTER TABLE gauges DROP PARTITION june'
    assert refresh()[0] == 'NONE'
    assert rows() == ['2025-05-01 4']

    refused 'CREATE MATERIALIZED VIEW wettest PARTITION BY (day) AS SELECT MAX(day) AS day FROM gauges', 'not a key'
}
