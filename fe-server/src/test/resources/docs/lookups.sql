-- 1
CREATE DATABASE shop;
USE shop;
CREATE TABLE accounts (region VARCHAR(8), id INT, name STRING, balance INT) UNIQUE KEY(region, id) DISTRIBUTED BY HASH(id);
