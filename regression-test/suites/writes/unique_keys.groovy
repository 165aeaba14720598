suite('unique_keys') {
    createTable 'rings', '''(ring INT, bird VARCHAR(12) DEFAULT 'unknown', grams INT) UNIQUE KEY(ring)
            DISTRIBUTED BY HASH(ring) BUCKETS 3'''
    String all = 'SELECT * FROM rings ORDER BY ring'

    // The later row replaces the whole earlier one, inside a statement too. NULL is a key like any other.
    sql "INSERT INTO rings VALUES (1, 'wren', 9), (2, 'robin', 17), (2, 'robin', 18), (NULL, 'stray', 1)"
    sql 'INSERT INTO rings (ring, grams) VALUES (1, 10), (3, 30), (NULL, 2)'
    qt_upserted all
    qt_old_values_are_gone 'SELECT COUNT(*) FROM rings WHERE grams IN (1, 9, 17)'

    assert sql("UPDATE rings SET grams = grams * 2, bird = CONCAT(bird, '-', grams) WHERE ring >= 2") == [[2]]
    assert sql('UPDATE rings SET grams = 0 WHERE ring = 99') == [[0]]
    qt_updated all
    refused 'UPDATE rings SET ring = 7 WHERE ring = 1', 'Only value columns'

    assert sql('DELETE FROM rings WHERE grams > (SELECT AVG(grams) FROM rings) OR ring IS NULL') == [[3]]
    sql "INSERT INTO rings VALUES (3, 'finch', 21), (4, 'tit', 11)"
    sql 'INSERT INTO rings (ring, __DORIS_DELETE_SIGN__) VALUES (4, 1), (5, 1)'
    qt_deleted_and_back all
}
