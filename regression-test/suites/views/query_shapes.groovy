suite('query_shapes') {
    Map<String, String> shapes = [
        outer_join   : 'SELECT f.ferry, c.crossing FROM ferries f FULL JOIN crossings c ON c.ferry = f.ferry',
        anti_join    : '''SELECT ferry FROM ferries f
            WHERE NOT EXISTS (SELECT 1 FROM crossings c WHERE c.ferry = f.ferry)''',
        having_max   : '''SELECT ferry, MAX(fare) AS top, COUNT(DISTINCT day) AS days
            FROM crossings GROUP BY ferry HAVING COUNT(*) > 1''',
        rolled_up    : '''SELECT quay, day, AVG(fare) AS mean
            FROM crossings JOIN ferries USING (ferry) GROUP BY ROLLUP(quay, day)''',
        set_operation: 'SELECT ferry FROM crossings EXCEPT SELECT ferry FROM ferries',
        ranked       : 'SELECT crossing, RANK() OVER (PARTITION BY day ORDER BY fare DESC) AS place FROM crossings',
        top_two      : 'SELECT crossing, fare FROM crossings ORDER BY fare DESC, crossing LIMIT 2',
        above_mean   : 'SELECT crossing FROM crossings WHERE fare > (SELECT AVG(fare) FROM crossings)',
        listed       : 'SELECT quay, GROUP_CONCAT(ferry ORDER BY ferry) AS fleet FROM ferries GROUP BY quay',
        // The delta of these would double in size with each join.
        many_joins   : 'SELECT f0.ferry, f12.quay FROM ferries f0 '
                + (1..12).collect { "FULL JOIN ferries f${it} ON f${it}.ferry = f${it - 1}.ferry" }.join(' '),
    ]
    shapes.keySet().each { sql "DROP MATERIALIZED VIEW IF EXISTS ${it}" }
    String changelog = "PROPERTIES ('changelog.enable' = 'true', 'changelog.need_historical_value' = 'true')"
    createTable 'ferries', """(ferry INT NOT NULL, quay VARCHAR(10)) UNIQUE KEY(ferry)
        DISTRIBUTED BY HASH(ferry) BUCKETS 1 ${changelog}"""
    createTable 'crossings', """(crossing INT NOT NULL, ferry INT, day DATE, fare DECIMAL(5, 2)) UNIQUE KEY(crossing)
            DISTRIBUTED BY HASH(crossing) BUCKETS 2 ${changelog}"""
    sql "INSERT INTO ferries VALUES (1, 'north'), (2, 'north'), (3, NULL)"
    sql """INSERT INTO crossings VALUES (1, 1, '2031-03-01', 4.5), (2, 1, '2031-03-02', 9), (3, 2, '2031-03-01', 4.5),
           (4, 7, NULL, 2), (5, NULL, '2031-03-02', NULL)"""
    shapes.each { view, query ->
        sql """CREATE MATERIALIZED VIEW ${view} BUILD DEFERRED REFRESH INCREMENTAL
            DISTRIBUTED BY RANDOM BUCKETS 1 AS ${query}"""
    }

    Closure refresh = { String method ->
        shapes.each { view, query ->
            sql "REFRESH MATERIALIZED VIEW ${view} INCREMENTAL SYNC"
            assert sql(lastTask(view, 'Status, IvmRefreshMethod')) == [['SUCCESS', method]]
            assert sql("SELECT * FROM ${view}").countBy { it } == sql(query).countBy { it }
        }
    }
    refresh 'COMPLETE'

    // Both sides of the joins change, and the highest fare goes.
    sql "INSERT INTO ferries VALUES (7, 'south'), (2, NULL)"
    sql 'DELETE FROM ferries WHERE ferry = 1'
    sql "INSERT INTO crossings VALUES (6, 3, '2031-03-01', 5), (7, 1, '2031-03-01', 1.25)"
    sql 'DELETE FROM crossings WHERE crossing = 2'
    refresh 'INCREMENTAL'

    refused 'CREATE MATERIALIZED VIEW lottery REFRESH INCREMENTAL AS SELECT ferry, RAND() AS luck FROM ferries',
        'non-deterministic'
}
