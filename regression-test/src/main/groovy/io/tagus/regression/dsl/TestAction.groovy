package io.tagus.regression.dsl

import static org.junit.jupiter.api.Assertions.assertEquals
import static org.junit.jupiter.api.Assertions.assertNotNull
import static org.junit.jupiter.api.Assertions.assertTrue

import groovy.transform.CompileStatic
import io.tagus.regression.jdbc.Answer
import io.tagus.regression.out.Cells
import io.tagus.regression.out.Comparison
import io.tagus.regression.out.OutFormat
import java.sql.SQLException

/** The words of a {@code test { ... }} block: one statement, and what must come of it. */
@CompileStatic
class TestAction {
    Closure customCheck
    private final File dataFolder
    private String testedStatement
    private String expectedException
    private List expectedObjects
    private List<List<String>> expectedTexts
    private Integer expectedCount
    private long allowedMillis
    private boolean sortFirst

    TestAction(File dataFolder) {
        this.dataFolder = dataFolder
    }

    void sql(String statement) {
        testedStatement = statement
    }

    /** The statement must fail with an exception whose toString() contains this, in the same letter case. */
    void exception(String fragment) {
        expectedException = fragment
    }

    /** The rows as Java objects: the Integer 1 is not the Long 1. */
    void result(List rows) {
        expectedObjects = rows
    }

    /** The rows as a file of the data folder, written like the rows of a .out block. */
    void resultFile(String path) {
        File file = dataFolder.toPath().resolve(path).toFile()
        expectedTexts = file.readLines('UTF-8').collect { OutFormat.parseRow(it) }
    }

    void resultIterator(Iterator rows) {
        expectedTexts = Cells.texts(rows.collect { Object row -> row instanceof List ? (List) row : [row] })
    }

    void rowNum(int count) {
        expectedCount = count
    }

    void time(long millis) {
        allowedMillis = millis
    }

    void order(boolean sorted) {
        sortFirst = sorted
    }

    /** Gets the rows, the exception, and the start and end in epoch milliseconds. Replaces every other check. */
    void check(Closure check) {
        customCheck = check
    }

    void run(Closure<Answer> server, Closure check) {
        assertNotNull(testedStatement, 'A test block needs sql')
        Answer answer = null
        SQLException failure = null
        long start = System.currentTimeMillis()
        try {
            answer = server.call(testedStatement)
        } catch (SQLException e) {
            failure = e
        }
        long end = System.currentTimeMillis()
        List<List> rows = answer != null && sortFirst ? Cells.sorted(answer.rows) : answer?.rows

        if (check != null) {
            check.call(rows, failure, start, end)
            return
        }
        String statement = testedStatement.trim()
        if (expectedException != null) {
            assertTrue(failure != null && failure.toString().contains(expectedException),
                    "Expected an exception with '${expectedException}', got ${failure ?: 'none'}, for ${statement}")
        } else if (failure != null) {
            throw failure
        } else {
            checkRows(statement, rows, answer.types)
        }
        assertTrue(allowedMillis <= 0 || end - start <= allowedMillis,
                "${statement} took ${end - start} ms, over the limit of ${allowedMillis}")
    }

    private void checkRows(String statement, List<List> rows, List<String> types) {
        if (expectedCount != null) {
            assertEquals(expectedCount.intValue(), rows.size(), "The number of rows of ${statement}")
        }
        if (expectedObjects != null) {
            assertEquals((Object) expectedObjects, (Object) rows, "The rows of ${statement}, Java types included")
        }
        if (expectedTexts != null) {
            Comparison.check(statement, expectedTexts, Cells.texts(rows), types)
        }
    }
}
