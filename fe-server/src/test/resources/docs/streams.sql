-- 1
CREATE DATABASE shop;
USE shop;
-- 2
CREATE STREAM s ON TABLE orders;
CREATE TABLE copy LIKE orders;
INSERT INTO orders VALUES (1, 'porto', 12.50);
