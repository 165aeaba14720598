-- A tour of Tagus. Start a server with `bin/tagus start`, then:
--   mysql -h127.0.0.1 -P9030 -uroot < examples/tour.sql
-- Add --table for boxed output. The tour replaces the database `tour`, and can be run again.

SET PROPERTY FOR 'root' 'resource_tags.location' = '';
DROP DATABASE IF EXISTS tour FORCE;
CREATE DATABASE tour PROPERTIES ("replication_allocation" = "tag.location.online: 1, tag.location.offline: 1");
USE tour;

SELECT '' AS `== 1. One table, with a full copy in each of two resource groups`;

CREATE TABLE orders (id INT NOT NULL, city VARCHAR(20), amount DECIMAL(8, 2))
UNIQUE KEY(id)
DISTRIBUTED BY HASH(id) BUCKETS 4
PROPERTIES ("changelog.enable" = "true", "changelog.need_historical_value" = "true");

INSERT INTO orders VALUES (1, 'Lisbon', 20.00), (2, 'Lisbon', 35.50), (3, 'Toledo', 12.00), (4, 'Abrantes', 8.00);

SELECT RESOURCE_GROUP AS resource_group, COUNT(*) AS replicas
FROM information_schema.replicas
WHERE TABLE_SCHEMA = 'tour' AND TABLE_NAME = 'orders'
GROUP BY RESOURCE_GROUP ORDER BY RESOURCE_GROUP;

SELECT '' AS `== 2. A user's queries run only on that user's groups`;

-- Each team would have its own user. Here root joins one group, then the other, then lifts the limit.
SET PROPERTY FOR 'root' 'resource_tags.location' = 'online';
SELECT amount AS order_2 FROM orders WHERE id = 2;

SET PROPERTY FOR 'root' 'resource_tags.location' = 'offline';
SELECT SUM(amount) AS revenue FROM orders;

SET PROPERTY FOR 'root' 'resource_tags.location' = '';

SELECT DISTINCT RESOURCE_GROUPS AS ran_on, SQL_TEXT AS query
FROM information_schema.query_log
WHERE SQL_TEXT LIKE 'SELECT amount AS order_2 %' OR SQL_TEXT LIKE 'SELECT SUM(amount) AS revenue %'
ORDER BY ran_on DESC;

SELECT '' AS `== 3. A materialized view, built once`;

CREATE MATERIALIZED VIEW city_sales BUILD DEFERRED REFRESH INCREMENTAL ON MANUAL
DISTRIBUTED BY RANDOM BUCKETS 1
AS SELECT city, COUNT(*) AS orders, SUM(amount) AS sales FROM orders GROUP BY city;

REFRESH MATERIALIZED VIEW city_sales COMPLETE SYNC;
SELECT * FROM city_sales ORDER BY city;

SELECT '' AS `== 4. After an insert, an update and a delete, the refresh reads only those changes`;

INSERT INTO orders VALUES (5, 'Toledo', 30.00);
UPDATE orders SET amount = 25.00 WHERE id = 1;
DELETE FROM orders WHERE id = 4;

REFRESH MATERIALIZED VIEW city_sales INCREMENTAL SYNC;
SELECT * FROM city_sales ORDER BY city;

SELECT MvName AS view_name, IvmRefreshMethod AS refresh, Status AS status
FROM tasks("type" = "mv")
WHERE MvDatabaseName = 'tour'
ORDER BY CreateTime, TaskId;
