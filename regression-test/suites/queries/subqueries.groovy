suite('subqueries') {
    order_qt_in 'SELECT title FROM books WHERE book IN (SELECT book FROM loans WHERE days = 7)'

    // One loan has no book, so NOT IN is never true. NOT EXISTS is.
    qt_not_in 'SELECT title FROM books WHERE book NOT IN (SELECT book FROM loans)'
    order_qt_not_exists 'SELECT title FROM books b WHERE NOT EXISTS (SELECT 1 FROM loans l WHERE l.book = b.book)'

    qt_count_of_none 'SELECT book, (SELECT COUNT(*) FROM loans l WHERE l.book = b.book) FROM books b ORDER BY book'
    qt_above_own_average '''SELECT loan FROM loans l
            WHERE days > (SELECT AVG(days) FROM loans o WHERE o.reader = l.reader)'''
    order_qt_two_levels '''SELECT title FROM books b WHERE EXISTS (
            SELECT 1 FROM loans l WHERE l.book = b.book AND EXISTS (
                SELECT 1 FROM loans o WHERE o.reader = l.reader AND o.book <> b.book))'''
    qt_inner_limit 'SELECT SUM(days) FROM (SELECT days FROM loans ORDER BY lent LIMIT 3) t WHERE days < 10'
    qt_cte_twice '''WITH totals AS (SELECT reader, SUM(days) AS days FROM loans GROUP BY reader)
            SELECT reader, days FROM totals WHERE days = (SELECT MAX(days) FROM totals)'''

    order_qt_union 'SELECT book FROM books WHERE book > 3 UNION SELECT book FROM loans'
    qt_union_all "SELECT title FROM books UNION ALL SELECT 'Ash' ORDER BY 1 LIMIT 2"
    order_qt_intersect 'SELECT book FROM loans INTERSECT SELECT book FROM books'
    order_qt_except 'SELECT book FROM loans EXCEPT SELECT book FROM books'

    refused 'SELECT (SELECT book FROM books) FROM loans', 'row'
}
