// Adds a backend that never answers, which suites that count backends must not see.
suite('absent_backend', 'nonConcurrent') {
    ServerSocket silent = new ServerSocket(0, 1, InetAddress.loopbackAddress)
    String address = "127.0.0.1:${silent.localPort}"
    sql "ALTER SYSTEM ADD BACKEND '${address}' PROPERTIES ('tag.location' = 'absent')"
    onFinish {
        sql "ALTER SYSTEM DROPP BACKEND '${address}'"
        silent.close()
    }

    Map<Boolean, List<Map>> backends = sql_return_maparray('SHOW BACKENDS')
            .groupBy { parseJson(it.Tag).location == 'absent' }
    assert backends[true]*.Alive == ['false']
    assert backends[true][0].ErrMsg
    assert backends[false].every { it.Alive == 'true' }

    refused """CREATE TABLE nowhere (id INT) DISTRIBUTED BY HASH(id) BUCKETS 1
               PROPERTIES ('replication_allocation' = 'tag.location.absent: 1')""", address
}
