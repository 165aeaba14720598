-- 1
CREATE DATABASE shop;
USE shop;
CREATE TABLE orders (id INT, customer INT, city VARCHAR(20), amount DECIMAL(8,2));
INSERT INTO orders VALUES (1, 1, 'Lisbon', 20);
CREATE TABLE customers (id INT, city VARCHAR(20));
CREATE REPOSITORY archive WITH LOCAL ON LOCATION "archive";
