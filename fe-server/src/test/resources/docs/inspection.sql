-- 1
CREATE DATABASE shop;
USE shop;
CREATE TABLE sales (id INT);
