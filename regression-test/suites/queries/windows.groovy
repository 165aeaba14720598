suite('windows') {
    qt_ranks '''SELECT loan, RANK() OVER (ORDER BY days), DENSE_RANK() OVER (ORDER BY days),
            ROW_NUMBER() OVER (PARTITION BY reader ORDER BY lent DESC) FROM loans ORDER BY loan'''

    // The default frame takes in the current row's peers. ROWS does not.
    qt_frames '''SELECT loan, SUM(days) OVER (ORDER BY days),
            SUM(days) OVER (ORDER BY loan ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM loans ORDER BY loan'''
    qt_neighbours """SELECT loan, LAG(loan, 1, 0) OVER (ORDER BY lent), LEAD(lent) OVER (ORDER BY lent)
            FROM loans WHERE reader = 'ana' ORDER BY loan"""
    qt_over_groups '''SELECT reader, SUM(days), SUM(SUM(days)) OVER () FROM loans GROUP BY reader ORDER BY reader'''

    // The outer filter must not run before the window.
    qt_filtered_after '''SELECT loan, n FROM (SELECT loan, COUNT(*) OVER (PARTITION BY reader) AS n FROM loans) t
            WHERE loan >= 5 ORDER BY loan'''
}
