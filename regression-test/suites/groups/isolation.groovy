suite('isolation') {
    createTable 'bakes', """(month INT NOT NULL, oven INT NOT NULL, loaves INT) UNIQUE KEY(month, oven)
            PARTITION BY RANGE (month) (
                PARTITION archive VALUES LESS THAN ('7') ('replication_allocation' = 'tag.location.group_b: 1'),
                PARTITION recent VALUES LESS THAN ('13'))
            DISTRIBUTED BY HASH(oven) BUCKETS 4
            PROPERTIES ('replication_allocation' = 'tag.location.group_a: 1, tag.location.group_b: 1')"""
    createUser 'isolation_shop', 'group_a', 'SELECT_PRIV, LOAD_PRIV'
    createUser 'isolation_office', 'group_b', 'SELECT_PRIV, LOAD_PRIV'
    createUser 'isolation_newcomer', '', 'SELECT_PRIV'

    // The groups that the current user's latest query with this word in it ran on.
    Closure ranOn = { String word ->
        sql("""SELECT RESOURCE_GROUPS FROM information_schema.query_log
               WHERE SQL_TEXT LIKE '%${word}%' AND SQL_TEXT NOT LIKE '%query_log%'""")*.first()
    }
    String recent = 'SELECT oven, SUM(loaves) AS baked FROM bakes WHERE month >= 7 GROUP BY oven ORDER BY oven'

    // A write from either group reaches the replicas of both.
    connect('isolation_office', '') { sql 'INSERT INTO bakes VALUES (3, 1, 500), (8, 1, 10), (8, 2, 20), (9, 3, 1)' }
    connect('isolation_shop', '') { sql 'INSERT INTO bakes VALUES (9, 1, 5), (9, 3, 30), (9, 4, 40)' }

    connect('isolation_office', '') {
        qt_recent recent
        assert ranOn('baked').unique() == ['group_b']
        qt_all 'SELECT SUM(loaves) FROM bakes'
    }
    connect('isolation_shop', '') {
        qt_recent recent
        assert ranOn('baked').unique() == ['group_a']
        explain {
            sql recent
            contains 'group_a'
            notContains 'group_b'
        }

        // There is no fallback to another group, in a subquery or a write's source either.
        refused 'SELECT SUM(loaves) FROM bakes', 'no queryable replicas'
        refused 'SELECT 1 WHERE EXISTS (SELECT 1 FROM bakes WHERE month = 3)', 'no queryable replicas'
        refused 'INSERT INTO bakes SELECT 12, oven, loaves FROM bakes WHERE month = 3', 'no queryable replicas'
        refused "SET PROPERTY 'resource_tags.location' = 'group_b'", 'denied'

        // A new list counts from the next statement of an open connection.
        connect { sql "SET PROPERTY FOR 'isolation_shop' 'resource_tags.location' = 'group_a, group_b'" }
        qt_all 'SELECT SUM(loaves) FROM bakes'
    }

    // With no list, an ordinary user has the group named default.
    connect('isolation_newcomer', '') { refused recent, "not in user's resource tags" }
}
