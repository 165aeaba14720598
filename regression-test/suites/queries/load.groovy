// A small library. The two tables lie in different groups, one replica each, so every join crosses backends.
suite('load') {
    createTable 'books', '''(book INT NOT NULL, title VARCHAR(20), shelf VARCHAR(10), price DECIMAL(6, 2))
            UNIQUE KEY(book) DISTRIBUTED BY HASH(book) BUCKETS 4
            PROPERTIES ('replication_allocation' = 'tag.location.group_a: 1')'''
    sql '''INSERT INTO books VALUES (1, 'Tides', 'sea', 10.00), (2, 'Knots', 'sea', 15.50), (3, 'Moss', 'land', 8.25),
            (4, 'Cork', 'land', NULL), (5, 'Comets', NULL, 30.00)'''

    createTable 'loans', '''(loan INT NOT NULL, book INT, reader VARCHAR(10), lent DATE, days INT)
            DUPLICATE KEY(loan) DISTRIBUTED BY HASH(loan) BUCKETS 4
            PROPERTIES ('replication_allocation' = 'tag.location.group_b: 1')'''
    sql '''INSERT INTO loans VALUES
            (1, 1, 'ana', '2031-01-10', 7), (2, 1, 'rui', '2031-01-20', 14), (3, 2, 'ana', '2031-02-01', 7),
            (4, 3, 'eva', '2031-02-11', 3), (5, 9, 'rui', '2031-03-05', NULL), (6, NULL, 'ana', '2031-03-31', 21)'''
}
