suite('aggregate_view') {
    ['mill_totals', 'grand_total'].each { sql "DROP MATERIALIZED VIEW IF EXISTS ${it}" }
    createTable 'sacks', '''(sack INT NOT NULL, mill VARCHAR(10), kilos DECIMAL(6, 1)) UNIQUE KEY(sack)
            DISTRIBUTED BY HASH(sack) BUCKETS 3
            PROPERTIES ('changelog.enable' = 'true', 'changelog.need_historical_value' = 'true')'''
    sql "INSERT INTO sacks VALUES (1, 'wind', 10.5), (2, 'wind', 20), (3, 'tide', 7), (4, NULL, 1)"
    String options = 'BUILD DEFERRED REFRESH INCREMENTAL ON MANUAL DISTRIBUTED BY RANDOM BUCKETS 2'
    sql """CREATE MATERIALIZED VIEW mill_totals ${options}
           AS SELECT mill, COUNT(*) AS sacks, COUNT(kilos) AS weighed, SUM(kilos) AS kilos FROM sacks GROUP BY mill"""
    sql "CREATE MATERIALIZED VIEW grand_total ${options} AS SELECT COUNT(*) AS sacks, SUM(kilos) AS kilos FROM sacks"

    Closure refresh = { String tag, String method ->
        ['mill_totals', 'grand_total'].each { view ->
            sql "REFRESH MATERIALIZED VIEW ${view} INCREMENTAL SYNC"
            assert sql(lastTask(view, 'Status, IvmRefreshMethod')) == [['SUCCESS', method]]
            quickTest(tag, "SELECT * FROM ${view}", true)
        }
    }

    qt_deferred 'SELECT * FROM mill_totals'
    refresh 'built', 'COMPLETE'

    // A row moves between groups, a group starts, and a sum loses its last value but not its last row.
    sql "INSERT INTO sacks VALUES (2, NULL, 25), (3, 'tide', NULL), (5, 'steam', 4)"
    qt_stale_until_refreshed 'SELECT * FROM grand_total'
    refresh 'changed', 'INCREMENTAL'
    refresh 'idle', 'NONE'

    // An emptied group goes. An aggregate without groups keeps its one row.
    sql 'DELETE FROM sacks WHERE sack > 0'
    refresh 'emptied', 'INCREMENTAL'

    refused "INSERT INTO mill_totals VALUES ('hand', 1, 1, 1)", 'mill_totals'
}
