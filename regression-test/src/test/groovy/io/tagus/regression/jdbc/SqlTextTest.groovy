package io.tagus.regression.jdbc

import org.junit.jupiter.api.Test

class SqlTextTest {
    @Test
    void semicolonsInQuotesAndCommentsDoNotSplit() {
        List<String> statements = [
                "SELECT 'a;''b', 'c\\';'",
                'SELECT "d;", `e;`',
                "SELECT /* it's; */ 1 -- or; not\n+ 2",
                'SELECT 3--4']

        assert SqlText.split(statements.join(';\n')) == statements
    }

    @Test
    void piecesWithoutAStatementAreLeftOut() {
        assert SqlText.split('; -- one;\n# two;\nSELECT 1;; /* three */\n') == ['SELECT 1']
    }
}
