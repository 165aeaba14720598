-- What made format-1.zip: the folders catalog/ and backends/ of a stopped server that was started with
--   --backends default=1,cold=1 --search-nodes '' --set compaction_min_files=2 --set compaction_interval_second=1
--   --set ivm_stream_keepalive_interval_second=1 --set file_collection_interval_second=1
-- The archive stands for data that users have. Never make it again; add one for each new format.
CREATE DATABASE shop PROPERTIES ('replication_allocation' = 'tag.location.default: 1, tag.location.cold: 1');
USE shop;

CREATE TABLE kinds (
  b BOOLEAN, t TINYINT, s SMALLINT, i INT, l BIGINT, m DECIMAL(20, 3), d DATE, dt DATETIME(3), c CHAR(2), v VARCHAR(9),
  f FLOAT, x DOUBLE, str STRING DEFAULT 'none' COMMENT 'free text')
DUPLICATE KEY(b, t)
PARTITION BY LIST(c) (PARTITION iberia VALUES IN ('pt', 'es', NULL), PARTITION rest)
DISTRIBUTED BY HASH(b, l, m, d, dt, v) BUCKETS 7;
INSERT INTO kinds WITH LABEL first_rows VALUES
  (true, -1, 2, 3, -4, -5.125, '2030-01-02', '2030-01-02 03:04:05.678', 'pt', 'maçã', 0.5, 1e100, DEFAULT),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'fr', NULL, NULL, NULL, NULL);

CREATE TABLE stock (id INT NOT NULL, shelf VARCHAR(4), n INT) UNIQUE KEY(id)
PARTITION BY RANGE(id) (PARTITION low VALUES LESS THAN ('10'), PARTITION high VALUES LESS THAN MAXVALUE)
DISTRIBUTED BY HASH(id) BUCKETS 1
PROPERTIES ('changelog.enable' = 'true', 'changelog.need_historical_value' = 'true',
  'changelog.ttl_seconds' = '9223372036854775807');
INSERT INTO stock VALUES (1, 'a', 10), (2, 'a', 20), (11, 'b', 30);
CREATE STREAM moves ON TABLE stock PROPERTIES ('type' = 'detail');
CREATE VIEW low_stock AS SELECT id FROM stock WHERE n < 20;
CREATE MATERIALIZED VIEW shelves BUILD DEFERRED REFRESH INCREMENTAL DISTRIBUTED BY RANDOM BUCKETS 1
AS SELECT shelf, COUNT(*) AS items, SUM(n) AS total FROM stock GROUP BY shelf;
REFRESH MATERIALIZED VIEW shelves COMPLETE SYNC;
UPDATE stock SET n = 15 WHERE id = 1;

CREATE TABLE idle (id INT) DISTRIBUTED BY RANDOM BUCKETS 1
PROPERTIES ('changelog.enable' = 'true', 'changelog.ttl_seconds' = '2');
INSERT INTO idle VALUES (1);
CREATE STREAM kept ON TABLE idle;

-- Time for compaction and keep-alive. The writes after it stay as fresh files.
SELECT SLEEP(4);
ALTER TABLE stock SET ('disable_auto_compaction' = 'true');
DELETE FROM stock WHERE id = 2;
INSERT INTO stock VALUES (12, 'b', 5);

CREATE ROLE readers;
GRANT SELECT_PRIV ON shop.* TO ROLE 'readers';
CREATE USER clerk IDENTIFIED BY 'test-only' DEFAULT ROLE 'readers';
SET PROPERTY FOR 'clerk' 'resource_tags.location' = 'cold';
SELECT SLEEP(2);
