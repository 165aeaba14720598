suite('duplicate_keys') {
    createTable 'sightings', '''(bird VARCHAR(12), flock INT DEFAULT '1', marsh VARCHAR(12)) DUPLICATE KEY(bird)
            DISTRIBUTED BY HASH(bird) BUCKETS 3'''
    String all = 'SELECT * FROM sightings'

    assert sql("INSERT INTO sightings VALUES ('stork', 2, 'east'), ('stork', 2, 'east'), ('ibis', 12, NULL)") == [[3]]
    sql "INSERT INTO sightings (marsh, bird) VALUES (UPPER('west'), 'egret')"
    sql "INSERT INTO sightings VALUES (NULL, DEFAULT, 'east')"
    order_qt_equal_rows_stay all

    // The source of an INSERT is the table as it was before the statement.
    assert sql('INSERT INTO sightings SELECT bird, flock + 100, marsh FROM sightings WHERE flock > 1') == [[3]]
    qt_from_itself 'SELECT COUNT(*), SUM(flock) FROM sightings'

    // A DELETE removes the rows that exist, not those that match it later.
    sql "DELETE FROM sightings WHERE bird = 'stork' AND flock < 100"
    sql 'DELETE FROM sightings WHERE marsh IS NULL'
    sql "INSERT INTO sightings VALUES ('stork', 5, NULL)"
    order_qt_deleted all

    refused 'UPDATE sightings SET flock = 0', 'Only unique table could be updated'
    refused "INSERT INTO sightings VALUES ('tern', 1)", 'olumn count'
    refused 'INSERT INTO sightings (wings) VALUES (2)', 'wings'

    sql 'TRUNCATE TABLE sightings'
    qt_truncated all
}
