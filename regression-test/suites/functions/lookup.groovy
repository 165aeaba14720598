suite('lookup') {
    createTable 'visits', '(id INT, flags INT, seen DATETIME, url VARCHAR(80)) DISTRIBUTED BY HASH(id) BUCKETS 4'
    sql '''INSERT INTO visits VALUES (1, 3, '2024-03-10 10:07:00', 'https://example.com/a'),
            (2, 6, '2024-03-10 10:14:59', 'https://example.com/b'), (3, NULL, '2024-03-10 10:15:00', 'none')'''

    order_qt_buckets '''SELECT MINUTE(DATE_FLOOR(seen, INTERVAL 15 MINUTE)), PARSE_URL(url, 'HOST'), BIT_AND(flags),
            BIT_OR(flags) FROM visits GROUP BY 1, 2'''
    qt_names "SHOW BUILTIN FUNCTIONS LIKE 'Date\\_%'"
    qt_full "SHOW FULL FUNCTIONS WHERE `Function Name` IN ('utc_time', 'sum')"
    refused 'CREATE MATERIALIZED VIEW clocked REFRESH INCREMENTAL AS SELECT UTC_TIME() AS t FROM visits', 'UTC_TIME'

    refused 'SELECT LENGHT(url) FROM visits', "Did you mean 'LENGTH'?"
    refused 'SELECT falgs FROM visits', "Did you mean 'flags'?"
    refused 'SELECT * FROM vists', "Did you mean 'visits'?"

    // A hint names nothing that its reader may not see.
    sql 'DROP VIEW IF EXISTS pages'
    sql 'CREATE VIEW pages AS SELECT id FROM visits WHERE flags > 0'
    sql 'ALTER TABLE visits RENAME COLUMN flags flags2'
    createUser 'lookup_guest', '', 'SELECT_PRIV'
    sql "GRANT SELECT_PRIV ON ${context.dbName}.pages TO lookup_guest"
    sql "REVOKE SELECT_PRIV ON ${context.dbName}.* FROM lookup_guest"
    Closure refusedWithoutHint = { String query, String cause ->
        connect('lookup_guest', '') {
            test {
                sql query
                check { rows, failure, start, end ->
                    assertTrue(failure.message.contains(cause) && !failure.message.contains('mean'), failure.message)
                }
            }
        }
    }
    refusedWithoutHint 'SELECT * FROM pages', 'flags'
    refusedWithoutHint 'SELECT * FROM vists', 'denied'
    sql 'DROP TABLE IF EXISTS visits2'
    sql 'ALTER TABLE visits RENAME visits2'
    refusedWithoutHint 'SELECT * FROM pages', 'visits'
}
