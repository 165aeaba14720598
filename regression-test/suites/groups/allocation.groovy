suite('allocation') {
    String db = "${context.dbName}_allocation"
    String replicas = """SELECT TABLE_NAME, PARTITION_NAME, RESOURCE_GROUP, COUNT(*), COUNT(DISTINCT TABLET_ID)
            FROM information_schema.replicas WHERE TABLE_SCHEMA = '${db}' GROUP BY 1, 2, 3"""
    String shape = '(week INT NOT NULL, loaves INT) DUPLICATE KEY(week)'
    String buckets = 'DISTRIBUTED BY HASH(week) BUCKETS 3'

    sql "DROP DATABASE IF EXISTS ${db} FORCE"
    sql "CREATE DATABASE ${db} PROPERTIES ('replication_allocation' = 'tag.location.group_a: 1')"
    sql "USE ${db}"

    // A table takes its database's allocation as it is at that moment, unless it has its own.
    sql "CREATE TABLE early ${shape} ${buckets}"
    sql "ALTER DATABASE ${db} SET ('replication_allocation' = 'tag.location.group_b: 2')"
    sql "CREATE TABLE late ${shape} ${buckets}"
    sql "CREATE TABLE counted ${shape} ${buckets} PROPERTIES ('replication_num' = '1')"
    sql """CREATE TABLE summed ${shape} ${buckets}
           PROPERTIES ("replication_allocation": "tag.location.group_a:1, tag.location.group_a:1")"""

    // A partition takes its table's default as it is at that moment, unless it has its own.
    sql """CREATE TABLE weekly ${shape} PARTITION BY RANGE (week) (PARTITION w1 VALUES LESS THAN ('2')) ${buckets}
           PROPERTIES ('replication_allocation' = 'tag.location.group_a: 1, tag.location.group_b: 1')"""
    sql """ALTER TABLE weekly ADD PARTITION w2 VALUES LESS THAN ('3')
           ('replication_allocation' = 'tag.location.default: 2')"""
    sql "ALTER TABLE weekly SET ('default.replication_allocation' = 'tag.location.group_b: 1')"
    sql "ALTER TABLE weekly ADD PARTITION w3 VALUES LESS THAN ('4')"
    order_qt_placed replicas

    sql 'TRUNCATE TABLE weekly'
    order_qt_kept_by_truncate "${replicas} HAVING TABLE_NAME = 'weekly'"

    sql "ALTER TABLE weekly MODIFY PARTITION (w1, w3) SET ('replication_allocation' = 'tag.location.group_a: 2')"
    assert sql_return_maparray('SHOW PARTITIONS FROM weekly').collectEntries {
        [it.PartitionName, it.ReplicaAllocation]
    } == [w1: 'tag.location.group_a: 2', w2: 'tag.location.default: 2', w3: 'tag.location.group_a: 2']

    String create = "CREATE TABLE unplaced ${shape} ${buckets} PROPERTIES"
    refused "${create} ('replication_allocation' = 'tag.location.group_a: 3')", 'Failed to find enough'
    refused "${create} ('replication_allocation' = 'tag.location.nowhere: 1')", 'Failed to find enough'
    refused "${create} ('replication_allocation' = 'group_a')", 'Invalid replication allocation'
    refused "ALTER TABLE weekly MODIFY PARTITION w2 SET ('replication_num' = '3')", 'Failed to find enough'
    refused "ALTER TABLE weekly SET ('replication_allocation' = 'tag.location.group_a: 1')", 'MODIFY PARTITION'
    order_qt_tables 'SHOW TABLES'

    sql "DROP DATABASE ${db} FORCE"
}
