suite('grouping') {
    qt_whole_table '''SELECT COUNT(*), COUNT(days), COUNT(DISTINCT days), SUM(days), AVG(days), MIN(lent), MAX(reader)
            FROM loans'''
    qt_no_rows 'SELECT COUNT(*), SUM(days), AVG(days), MAX(days) FROM loans WHERE days > 99'
    qt_null_group 'SELECT shelf, COUNT(*), SUM(price), AVG(price) FROM books GROUP BY shelf ORDER BY shelf'
    qt_aliases '''SELECT MONTH(lent) AS m, SUM(days) AS total FROM loans GROUP BY m HAVING total > 10
            ORDER BY total DESC, m DESC'''
    qt_distinct 'SELECT DISTINCT days FROM loans ORDER BY days DESC LIMIT 3 OFFSET 2'
    qt_rollup '''SELECT shelf, GROUPING(shelf) AS whole, COUNT(*) FROM books GROUP BY ROLLUP (shelf)
            ORDER BY whole, shelf'''
    order_qt_grouping_sets '''SELECT reader, shelf, SUM(days) FROM loans JOIN books USING (book)
            GROUP BY GROUPING SETS ((reader), (shelf))'''

    refused 'SELECT reader, days FROM loans GROUP BY reader', 'days'
}
