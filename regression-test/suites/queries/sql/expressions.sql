-- Where the dialect and DuckDB disagree. The blocks of expressions.out are numbered like these statements.
SELECT days / 2, days DIV 2, days % 4, days / 0, days % 0 FROM loans WHERE loan = 1;
SELECT CAST(price AS INT), CAST(title AS INT), price * 2 FROM books WHERE book = 2;
SELECT CONCAT(title, shelf), GREATEST(price, NULL), COALESCE(shelf, "loose") FROM books WHERE book = 5;
SELECT title = 'tides', title LIKE 'T_d%', SUBSTRING(title, 0, 2), SUBSTRING(title, -2) FROM books WHERE book = 1;
SELECT lent + INTERVAL 1 MONTH, DATEDIFF(lent, '2031-03-01'), DATE_FORMAT(lent, '%d %M') FROM loans WHERE loan = 6;
SELECT CASE WHEN days > 10 THEN 'long' WHEN days > 0 THEN 'short' END, IF(days, 'y', 'n') FROM loans
WHERE loan >= 4 ORDER BY loan;
