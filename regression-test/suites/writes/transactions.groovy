suite('transactions') {
    createTable 'nests', '(nest INT NOT NULL, eggs INT) UNIQUE KEY(nest) DISTRIBUTED BY HASH(nest) BUCKETS 2'
    createTable 'visits', '(nest INT NOT NULL) DISTRIBUTED BY HASH(nest) BUCKETS 2'
    Closure seenByOthers = { connect { sql 'SELECT (SELECT SUM(eggs) FROM nests), (SELECT COUNT(*) FROM visits)' }[0] }

    sql 'BEGIN'
    sql 'INSERT INTO nests VALUES (1, 3), (2, 4)'
    sql 'INSERT INTO visits VALUES (1)'
    refused 'INSERT INTO visits VALUES (2), (NULL)', 'nest'
    assert seenByOthers() == [null, 0]
    sql 'COMMIT'
    assert seenByOthers() == [7, 1]

    multi_sql 'BEGIN; DELETE FROM nests WHERE nest = 1; INSERT INTO visits VALUES (2); ROLLBACK'
    assert seenByOthers() == [7, 1]

    // A client that leaves rolls back.
    connect { multi_sql 'SET autocommit = 0; UPDATE nests SET eggs = 0' }
    sql 'UPDATE nests SET eggs = eggs + 1'
    assert seenByOthers() == [9, 1]

    String labelled = "INSERT INTO visits WITH LABEL visit_${System.currentTimeMillis()} VALUES (3)"
    sql labelled
    refused labelled, 'has already been used'
    assert seenByOthers() == [9, 2]
}
