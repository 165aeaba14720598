suite('load_data') {
    createTable 'counts', '''(id INT NOT NULL, bird VARCHAR(20), seen DATE, flock INT DEFAULT '1') UNIQUE KEY(id)
            DISTRIBUTED BY HASH(id) BUCKETS 3'''
    Closure load = { String file -> "LOAD DATA LOCAL INFILE '${new File(context.dataPath, file)}' INTO TABLE counts" }
    String all = 'SELECT * FROM counts ORDER BY id'

    assert sql(load('counts.tsv')) == [[3]]
    qt_tabs_and_nulls all

    sql """${load('counts.csv')} COLUMNS TERMINATED BY ',' IGNORE 1 LINES (bird, @pairs, id)
           SET (flock = @pairs * 2) PROPERTIES ('enclose' = '"')"""
    qt_header_quotes_and_mapping all

    // One value that does not convert fails the load, and leaves none of its rows.
    refused load('counts_bad.tsv'), 'plenty'
    qt_nothing_loaded 'SELECT COUNT(*) FROM counts'
}
