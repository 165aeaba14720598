suite('plain_views') {
    sql 'DROP VIEW IF EXISTS busy_shelves'
    sql 'DROP VIEW IF EXISTS lent_books'
    sql 'CREATE VIEW lent_books (name, shelf, days) AS SELECT title, shelf, days FROM books JOIN loans USING (book)'
    sql 'CREATE VIEW busy_shelves AS SELECT shelf, SUM(days) AS days FROM lent_books GROUP BY shelf'

    order_qt_renamed_columns 'SELECT name FROM lent_books WHERE days = 7'
    qt_view_on_view 'SELECT * FROM busy_shelves ORDER BY days'

    // A right on the view is enough to read it, but the reader's own groups must hold its tables.
    createUser 'plain_views_guest', 'group_a, group_b', 'SHOW_VIEW_PRIV'
    sql "GRANT SELECT_PRIV ON ${context.dbName}.busy_shelves TO 'plain_views_guest'"
    connect('plain_views_guest', '') {
        qt_as_guest 'SELECT COUNT(*) FROM busy_shelves'
        refused 'SELECT * FROM loans', 'denied'
        connect { sql "SET PROPERTY FOR 'plain_views_guest' 'resource_tags.location' = 'group_a'" }
        refused 'SELECT * FROM busy_shelves', 'no queryable replicas'
    }

    refused "INSERT INTO lent_books VALUES ('Ash', 'land', 1)", 'lent_books'
    refused 'CREATE VIEW unsound AS SELECT pages FROM books', 'pages'
    sql 'DROP VIEW lent_books'
    refused 'SELECT * FROM busy_shelves', 'lent_books'
}
