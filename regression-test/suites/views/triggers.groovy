import java.time.Duration

suite('triggers') {
    ['tally', 'tally_doubled'].each { sql "DROP MATERIALIZED VIEW IF EXISTS ${it}" }
    createTable 'ballots', '''(votes INT) DUPLICATE KEY(votes) DISTRIBUTED BY RANDOM BUCKETS 1
            PROPERTIES ('changelog.enable' = 'true')'''
    sql '''CREATE MATERIALIZED VIEW tally REFRESH INCREMENTAL ON COMMIT PROPERTIES ('changelog.enable' = 'true')
           AS SELECT SUM(votes) AS votes FROM ballots'''
    sql '''CREATE MATERIALIZED VIEW tally_doubled BUILD DEFERRED REFRESH INCREMENTAL ON SCHEDULE EVERY 1 SECOND
           AS SELECT votes * 2 AS votes FROM tally'''

    sql 'INSERT INTO ballots VALUES (3), (4)'
    Awaitility.await().atMost(Duration.ofMinutes(1)).until {
        sql('SELECT votes FROM tally_doubled WHERE votes = 14').size() == 1
    }

    sql 'PAUSE MATERIALIZED VIEW JOB ON tally_doubled'
    assert sql("""SELECT RecurringStrategy, Status FROM jobs('type' = 'mv')
            WHERE MvDatabaseName = '${context.dbName}'
            AND MvName = 'tally_doubled'""") == [['EVERY 1 SECOND', 'PAUSED']]
}
