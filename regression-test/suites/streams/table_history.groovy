suite('table_history') {
    createTable 'moorings', '''(berth INT NOT NULL, boat VARCHAR(12)) UNIQUE KEY(berth)
        DISTRIBUTED BY HASH(berth) BUCKETS 2
            PROPERTIES ('changelog.enable' = 'true', 'changelog.need_historical_value' = 'true')'''
    sql "INSERT INTO moorings VALUES (1, 'Gaivota'), (2, 'Sereia')"
    String first = sql('SELECT MAX(__DORIS_COMMIT_TSO_COL__) FROM moorings')[0][0]
    sql "UPDATE moorings SET boat = 'Andorinha' WHERE berth = 1"
    sql 'DELETE FROM moorings WHERE berth = 2'

    order_qt_net 'SELECT *, __DORIS_CHANGELOG_OP__ FROM moorings@incr()'
    order_qt_detail "SELECT *, __DORIS_CHANGELOG_OP__ FROM moorings@incr('incrementType' = 'DETAIL')"
    order_qt_records "SELECT *, __DORIS_CHANGELOG_OP__ FROM changelog('table' = 'moorings')"
    order_qt_then "SELECT * FROM moorings FOR VERSION AS OF ${first}"

    sql "ALTER TABLE moorings ADD COLUMN fee INT DEFAULT '5'"
    order_qt_then_with_a_later_column "SELECT * FROM moorings FOR VERSION AS OF ${first}"
    refused 'ALTER TABLE moorings RENAME COLUMN boat vessel', 'Table With changelog'
    refused "SELECT * FROM moorings FOR TIME AS OF '2001-01-01 00:00:00'", 'Changelog offset has expired'
}
