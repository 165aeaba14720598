-- 2
CREATE DATABASE depot PROPERTIES ("replication_allocation" = "tag.location.online: 1");
USE depot;
CREATE TABLE order_lines (id BIGINT) DISTRIBUTED BY HASH(id) BUCKETS 8;
