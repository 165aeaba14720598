suite('pruning') {
    createTable 'fines', '''(day DATE, reader INT, cents INT) DUPLICATE KEY(day, reader)
            PARTITION BY RANGE (day) (
                PARTITION jan VALUES LESS THAN ('2031-02-01'),
                PARTITION feb VALUES LESS THAN ('2031-03-01'),
                PARTITION mar VALUES LESS THAN ('2031-04-01'))
            DISTRIBUTED BY HASH(reader) BUCKETS 4'''
    // Each row's cents are a different power of two, so a sum names the rows that were read.
    sql """INSERT INTO fines VALUES (NULL, 1, 1), ('2031-01-31', 2, 2), ('2031-02-01', 1, 4), ('2031-02-28', 3, 8),
            ('2031-03-01', 1, 16), ('2031-03-15', NULL, 32)"""
    createTable 'branches', '''(town VARCHAR(10), cents INT) DUPLICATE KEY(town)
            PARTITION BY LIST (town) (PARTITION north VALUES IN ('Braga', 'Porto'), PARTITION south VALUES IN ('Faro'))
            DISTRIBUTED BY RANDOM BUCKETS 2'''
    sql "INSERT INTO branches VALUES ('Braga', 1), ('Porto', 2), ('Faro', 4)"

    Closure reads = { String source, String plan, Integer cents ->
        String query = "SELECT SUM(cents) FROM ${source}"
        explain {
            sql query
            contains plan
        }
        assert sql(query) == [[cents]]
    }

    reads 'fines', 'partitions=3/3', 63
    reads "fines WHERE day = '2031-02-01'", 'partitions=1/3 (feb)', 4
    reads "fines WHERE day < '2031-02-01'", 'partitions=1/3 (jan)', 2
    reads "fines WHERE day <= '2031-02-01'", 'partitions=2/3', 6
    reads "fines WHERE day BETWEEN '2031-02-02' AND '2031-03-01'", 'partitions=2/3', 24
    reads "fines WHERE day IN ('2031-01-31', '2031-03-15')", 'partitions=2/3', 34
    reads "fines WHERE NOT (day < '2031-03-01')", 'partitions=1/3 (mar)', 48
    reads 'fines WHERE day IS NULL', 'partitions=1/3 (jan)', 1
    reads "fines WHERE day = '2031-02-01' OR cents = 32", 'partitions=3/3', 36
    reads "fines WHERE day > '2031-06-01'", 'partitions=0/3', null
    reads "(SELECT day AS d, cents FROM fines) t WHERE d >= '2031-03-01'", 'partitions=1/3 (mar)', 48

    reads "branches WHERE town = 'Porto'", 'partitions=1/2 (north)', 2
    reads "branches WHERE town <> 'Faro'", 'partitions=1/2 (north)', 3
    reads "branches WHERE town <> 'Braga'", 'partitions=2/2', 6

    reads 'fines WHERE reader = 1', 'tablets=3/12', 21
    reads "fines WHERE reader = 1 AND day = '2031-03-01'", 'tablets=1/4', 16
    reads 'fines WHERE reader > 1', 'tablets=12/12', 10
}
