import java.time.Duration

// Changes server-wide settings, and waits for real time to pass the changelog's TTL.
suite('keep_alive', 'nonConcurrent') {
    Closure configure = { String key, Object value -> sql "ADMIN SET FRONTEND CONFIG ('${key}' = '${value}')" }
    ['enable_ivm_stream_keepalive', 'ivm_stream_keepalive_interval_second'].each { key ->
        String before = sql_return_maparray("SHOW FRONTEND CONFIG LIKE '%${key}'")[0].Value
        onFinish { configure(key, before) }
    }
    configure 'enable_ivm_stream_keepalive', true
    configure 'ivm_stream_keepalive_interval_second', 1

    int ttlSeconds = 12
    sql 'DROP MATERIALIZED VIEW IF EXISTS turns'
    createTable 'wheel', """(n INT) DISTRIBUTED BY HASH(n) BUCKETS 2
            PROPERTIES ('changelog.enable' = 'true', 'changelog.ttl_seconds' = '${ttlSeconds}')"""
    sql 'INSERT INTO wheel VALUES (1)'
    sql '''CREATE MATERIALIZED VIEW turns BUILD DEFERRED REFRESH INCREMENTAL ON MANUAL
           DISTRIBUTED BY RANDOM BUCKETS 1 AS SELECT SUM(n) AS n FROM wheel'''
    sql 'REFRESH MATERIALIZED VIEW turns COMPLETE SYNC'
    String stream = sql("""SELECT STREAM_NAME FROM information_schema.table_streams
            WHERE DB_NAME = '${context.dbName}' AND BASE_TABLE_NAME = 'wheel'""")[0][0]

    // The TSOs that EXPLAIN gives for the view's stream, 0 for none. A TSO's low 18 bits are a counter.
    Closure<Map<String, Long>> tsos = {
        String plan = sql("EXPLAIN SELECT * FROM ${stream}")*.first().join('\n')
        return ['offset', 'keepAliveTso', 'cutoff'].collectEntries { name ->
            [name, (plan.find(/${name}=(\d+)/) { it[1] } ?: 0) as long]
        }
    }
    Closure waitFor = { Closure<Boolean> condition ->
        Awaitility.await().pollInSameThread().pollInterval(Duration.ofMillis(250)).atMost(Duration.ofMinutes(2))
                .until { condition(tsos()) }
    }
    String outcome = lastTask('turns', 'Status, IvmRefreshMethod, IvmFallbackReason')

    // The offset has expired, but keep-alive is recent enough to leave the refresh most of a TTL.
    waitFor { it.cutoff > it.offset && (it.keepAliveTso - it.cutoff >> 18) > ttlSeconds * 750 }
    sql 'INSERT INTO wheel VALUES (2)'
    sql 'REFRESH MATERIALIZED VIEW turns INCREMENTAL SYNC'
    qt_kept_alive outcome
    qt_rows 'SELECT n FROM turns'

    configure 'enable_ivm_stream_keepalive', false
    sql "ALTER TABLE wheel SET ('changelog.ttl_seconds' = '1')"
    waitFor { it.cutoff > Math.max(it.offset, it.keepAliveTso) }
    sql 'INSERT INTO wheel VALUES (4)'
    refused 'REFRESH MATERIALIZED VIEW turns INCREMENTAL SYNC', 'Changelog offset has expired'
    qt_strict_fails outcome
    qt_rows 'SELECT n FROM turns'

    sql 'REFRESH MATERIALIZED VIEW turns AUTO SYNC'
    qt_auto_rebuilds outcome
    qt_rows 'SELECT n FROM turns'
}
