suite('concurrent_writes') {
    createTable 'tallies', '(id INT NOT NULL, n INT) UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 2'
    sql 'INSERT INTO tallies VALUES (1, 0), (2, 0), (3, 0), (4, 0)'

    // No increment is lost, and no reader sees some rows of an UPDATE without the others.
    List writers = (1..3).collect {
        thread { 5.times { sql 'UPDATE tallies SET n = n + 1' } }
    }
    lazyCheckThread {
        while (!writers.every { it.done }) {
            assert sql('SELECT COUNT(*), COUNT(DISTINCT n) FROM tallies') == [[4, 1]]
        }
    }
    combineFutures(writers).get()
    assert sql('SELECT n FROM tallies') == [[15]] * 4
}
