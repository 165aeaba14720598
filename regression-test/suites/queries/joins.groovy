suite('joins') {
    order_qt_inner 'SELECT loan, title FROM loans JOIN books USING (book)'
    order_qt_left 'SELECT loan, title FROM loans l LEFT JOIN books b ON b.book = l.book'
    order_qt_full '''SELECT loan, title FROM loans l FULL OUTER JOIN books b ON b.book = l.book
            WHERE l.loan IS NULL OR b.book IS NULL'''

    // A condition in ON keeps the unmatched rows. The same one in WHERE drops them.
    order_qt_in_on 'SELECT title, loan FROM loans l RIGHT JOIN books b ON b.book = l.book AND days > 7'
    order_qt_in_where 'SELECT title, loan FROM loans l RIGHT JOIN books b ON b.book = l.book WHERE days > 7'

    order_qt_semi 'SELECT title FROM books b LEFT SEMI JOIN loans l ON l.book = b.book'
    order_qt_anti 'SELECT title FROM books b LEFT ANTI JOIN loans l ON l.book = b.book'
    qt_self_unequal 'SELECT a.title, b.title FROM books a, books b WHERE a.shelf = b.shelf AND a.price < b.price'
    qt_null_safe 'SELECT COUNT(*) FROM books a JOIN books b ON a.shelf <=> b.shelf'
    qt_cross 'SELECT COUNT(*) FROM books CROSS JOIN loans'

    refused 'SELECT book FROM books, loans', 'ambiguous'
}
