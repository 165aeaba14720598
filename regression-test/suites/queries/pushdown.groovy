suite('pushdown') {
    // With one replica of each bucket, no backend of the group has a whole table.
    createTable 'voyages', '''(ship INT, port VARCHAR(10), tons INT) DISTRIBUTED BY HASH(ship) BUCKETS 4
            PROPERTIES ('replication_allocation' = 'tag.location.default: 1')'''
    sql """INSERT INTO voyages VALUES (1, 'Faro', 1), (1, 'Porto', 2), (2, 'Faro', 4), (3, 'Faro', 8), (4, NULL, 16),
            (5, 'Porto', NULL), (6, 'Porto', 32), (NULL, 'Faro', 64)"""

    Closure runs = { String query, String plan, List rows ->
        explain {
            sql query
            contains plan
        }
        assert sql(query) == rows
    }

    runs 'SELECT port, SUM(tons), COUNT(DISTINCT ship) FROM voyages GROUP BY port ORDER BY port',
            'AGGREGATE (PARTIAL)', [[null, 16, 1], ['Faro', 77, 3], ['Porto', 34, 3]]
    runs 'SELECT ship, SUM(tons) FROM voyages GROUP BY ship HAVING COUNT(*) > 1', 'AGGREGATE (COLOCATE)', [[1, 3]]
    runs 'SELECT tons FROM voyages ORDER BY tons DESC LIMIT 2 OFFSET 1', 'LIMIT 3', [[32], [16]]
    runs '''SELECT SUM(tons) FROM voyages v
            WHERE NOT EXISTS (SELECT 1 FROM voyages w WHERE w.ship = v.ship AND w.port = 'Faro')''',
            'FILTER (COLOCATE)', [[112]]

    String pairs = 'SELECT COUNT(*) FROM voyages a JOIN voyages b ON a.ship = b.ship'
    runs pairs, 'JOIN (COLOCATE)', [[9]]
    sql 'SET disable_colocate_plan = true'
    runs pairs, 'INNER JOIN ON', [[9]]
}
