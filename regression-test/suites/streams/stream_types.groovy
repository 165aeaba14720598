suite('stream_types') {
    List<String> types = ['append_only', 'detail', 'min_delta']
    types.each { sql "DROP STREAM IF EXISTS casks_${it} FORCE" }
    createTable 'casks', '''(cask INT NOT NULL, litres INT) UNIQUE KEY(cask) DISTRIBUTED BY HASH(cask) BUCKETS 2
            PROPERTIES ('changelog.enable' = 'true', 'changelog.need_historical_value' = 'true')'''
    sql 'INSERT INTO casks VALUES (1, 100), (2, 200), (3, 300)'
    types.each { sql "CREATE STREAM casks_${it} ON TABLE casks PROPERTIES ('type' = '${it}')" }
    qt_starts_empty 'SELECT * FROM casks_detail'

    // Cask 1 changes twice, 2 changes and changes back, 3 goes, 4 comes and goes, and 5 comes.
    sql 'INSERT INTO casks VALUES (1, 110), (2, 210), (4, 400)'
    sql 'INSERT INTO casks VALUES (1, 120), (2, 200), (5, 500)'
    sql 'DELETE FROM casks WHERE cask IN (3, 4)'

    String changes = 'SELECT cask, litres, __DORIS_STREAM_CHANGE_TYPE_COL__ FROM'
    types.each { quickTest(it, "${changes} casks_${it}", true) }
    order_qt_filtered_after_folding "${changes} casks_min_delta WHERE litres IN (110, 120, 400)"
    qt_star_omits_hidden_columns 'SELECT * FROM casks_append_only WHERE cask = 5'

    sql 'DROP TABLE IF EXISTS corks'
    sql 'CREATE TABLE corks (cork INT)'
    refused 'CREATE STREAM corks_stream ON TABLE corks', 'need to enable changelog'
    refused "CREATE STREAM casks_odd ON TABLE casks PROPERTIES ('type' = 'sparkling')", 'not supported type: sparkling'
    refused 'INSERT INTO casks_detail VALUES (9, 9)', 'casks_detail'
}
