// Moves both backends of group_b to another group and back, so nothing else may run meanwhile.
suite('retag', 'nonConcurrent') {
    Closure backendsOf = { String group ->
        sql_return_maparray('SHOW BACKENDS')
                .findAll { parseJson(it.Tag).location == group }
                .collect { "${it.Host}:${it.HeartbeatPort}".toString() }
    }
    List<String> moved = backendsOf('group_b')
    assert moved.size() == 2
    String both = moved.join(', ')
    onFinish { sql "ALTER SYSTEM MODIFY BACKEND '${both}' SET ('tag.location' = 'group_b')" }

    sql """alter system modify backend "${both}" set ("tag.location": "nightShift")"""
    assert backendsOf('nightShift') == moved
    assert backendsOf('group_b').empty

    String shape = '(id INT) DISTRIBUTED BY HASH(id) BUCKETS 2 PROPERTIES'
    refused "CREATE TABLE homeless ${shape} ('replication_allocation' = 'tag.location.group_b: 1')", 'enough'
    refused "CREATE TABLE homeless ${shape} ('replication_allocation' = 'tag.location.nightshift: 1')", 'enough'
    createTable 'night_bakes', "${shape} ('replication_allocation' = 'tag.location.nightShift: 2')"
    sql 'INSERT INTO night_bakes VALUES (1), (2), (3)'
    createUser 'retag_owl', 'nightShift', 'SELECT_PRIV'
    connect('retag_owl', '') { assert sql('SELECT SUM(id) FROM night_bakes') == [[6]] }
    sql 'DROP TABLE night_bakes FORCE'

    refused "ALTER SYSTEM ADD BACKEND '${moved[0]}'", 'already exists'
    refused "ALTER SYSTEM MODIFY BACKEND '${moved[0]}' SET ('tag.location' = '9 to 5')", 'Invalid tag value format'
    refused "ALTER SYSTEM MODIFY BACKEND '${moved[0]}' SET ('colour' = 'red')", 'unknown properties'
    connect('retag_owl', '') {
        refused "ALTER SYSTEM MODIFY BACKEND '${moved[0]}' SET ('tag.location' = 'default')", 'denied'
    }
    assert backendsOf('nightShift') == moved
}
