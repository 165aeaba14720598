suite('types') {
    createTable 'samples', '''(id INT NOT NULL, flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, single FLOAT,
            wide DOUBLE, exact DECIMAL(38, 4), day DATE, moment DATETIME(6), code CHAR(3), word VARCHAR(6), body STRING)
            DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 2'''
    sql '''INSERT INTO samples VALUES
            (1, false, -128, -32768, -9223372036854775808, -1.5, -2.5e-300, -9999999999999999999999999999999999.9999,
             '1600-02-29', '1969-12-31 23:59:59.999999', '', '', ''),
            (2, true, 127, 32767, 9223372036854775807, 0.25, 1e10, 9999999999999999999999999999999999.9999,
             '9999-12-31', '2031-03-04 05:06:00', 'abc', 'maçã', 'it''s a "tab":\\t\\\\')'''
    sql 'INSERT INTO samples (id) VALUES (3)'

    qt_whole_numbers 'SELECT flag, tiny, small, big FROM samples ORDER BY id'
    qt_fractions 'SELECT single, wide, CAST(exact AS STRING) FROM samples ORDER BY id'
    qt_times 'SELECT day, moment FROM samples ORDER BY id'
    qt_texts 'SELECT code, word, LENGTH(word), CHAR_LENGTH(word), body FROM samples ORDER BY id'
    assert sql('SELECT * FROM samples WHERE id = 2')[0]*.getClass()*.simpleName == [
            'Integer', 'Boolean', 'Integer', 'Integer', 'Long', 'Float', 'Double', 'BigDecimal', 'Date',
            'LocalDateTime', 'String', 'String', 'String']

    // A value that does not fit is never cut or turned into NULL, and takes its whole statement with it.
    [tiny: '128', small: "'many'", day: "'2031-02-30'", word: "'maçãs'", exact: '1e35'].each { column, value ->
        refused "INSERT INTO samples (id, ${column}) VALUES (4, NULL), (5, ${value})", column
    }
    refused 'INSERT INTO samples (id) VALUES (4), (NULL)', 'id'
    qt_unchanged 'SELECT COUNT(*) FROM samples'
}
