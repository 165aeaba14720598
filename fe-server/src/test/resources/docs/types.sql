-- 1
CREATE DATABASE shop;
USE shop;
