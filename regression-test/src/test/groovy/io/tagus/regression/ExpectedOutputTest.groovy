package io.tagus.regression

import io.tagus.regression.server.ServerProcess
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.extension.ExtendWith
import org.junit.jupiter.api.io.TempDir

/** qt_ and its relatives against .out files, and generating those files. */
@ExtendWith(SharedServer)
class ExpectedOutputTest {
    private static final String OUT = 'data/a/x.out'
    private Workspace workspace

    @BeforeEach
    void open(@TempDir File home, ServerProcess server) {
        workspace = new Workspace(home, '-c', server.url(), '-db', 'runner')
    }

    @Test
    void wrongRowsFailAndNameTheLine() {
        workspace.write(OUT, '-- !one --\n1\tfig\n\n')

        workspace.passes('''qt_one "SELECT 1, 'fig'"''')
        workspace.fails('''qt_one "SELECT 1, 'Fig'"''', "a/x.groovy:2: Block 'one' of x.out")
        assert workspace.file('target/actual/a/x.out').text == '-- !one --\n1\tFig\n\n'
        workspace.fails('qt_one "SELECT 1"', 'row 1 differs')
        workspace.fails('''qt_one "SELECT 1, 'fig' UNION ALL SELECT 1, 'fig'"''', 'expected 1 rows, got 2')
        workspace.fails('''qt_one "SELECT 1, 'fig' LIMIT 0"''', 'expected 1 rows, got 0')
    }

    @Test
    void aMissingFileOrBlockFails() {
        workspace.fails('qt_one "SELECT 1"', 'x.out does not exist')
        workspace.write(OUT, '-- !one --\n1\n\n')
        workspace.fails('qt_two "SELECT 1"', "no block 'two'")
    }

    @Test
    void blocksAreReadForwardsOnly() {
        workspace.write(OUT, '-- !n --\n1\n\n-- !unused --\n2\n\n-- !n --\n3\n\n')

        workspace.passes('qt_n "SELECT 1"; quickTest("n", "SELECT 3")')
        workspace.fails('qt_unused "SELECT 2"; qt_n "SELECT 1"', 'row 1 differs')
        workspace.fails('qt_n "SELECT 1"; qt_n "SELECT 3"; qt_unused "SELECT 2"', "no block 'unused'")
    }

    @Test
    void orderSortsAsTextWithNullFirst() {
        workspace.write(OUT, '-- !n --\n\\N\n15\n2\n\n')

        workspace.passes('order_qt_n selectUnionAll([2, null, 15])')
        workspace.fails('qt_n selectUnionAll([2, null, 15]) + " ORDER BY 1"', 'row 2 differs')
    }

    @Test
    void theColumnTypePicksTheComparison() {
        workspace.write(OUT, '-- !n --\n0.333\t2031-05-06 07:08\n\n')

        workspace.passes('''qt_n "SELECT 1e0 / 3, CAST('2031-05-06 07:08:00' AS DATETIME)"''')
        workspace.fails('''qt_n "SELECT '0.3333', CAST('2031-05-06 07:08:00' AS DATETIME)"''', 'row 1 differs')
    }

    @Test
    void aPreparedStatementRunsAgainWithNewValues() {
        workspace.write(OUT, '-- !n --\n5\n\n-- !n --\n6\n\n')

        workspace.passes('''def next = prepareStatement('SELECT ? + 1')
                [4, 5].each { next.setInt(1, it); qe_n next }''')
    }

    @Test
    void generatedOutputRoundTrips() {
        String body = $/order_qt_odd selectUnionAll([null, '', '\\N', 'a\tb', 'c\nd', '-- !odd --', 'Évora'])
                qt_none 'SELECT 1 LIMIT 0'
                qt_blank "SELECT ''"/$

        workspace.passes(body, '-genOut')

        assert workspace.file(OUT).getText('UTF-8') ==
                '-- !odd --\n\\N\n\n\\-- !odd --\n\\\\N\na\\\tb\nc\\nd\nÉvora\n\n-- !none --\n\n-- !blank --\n\n\n'
        workspace.passes(body)
        workspace.fails(body.replace('null, ', "'null', "), 'row 1 differs')
    }

    @Test
    void onlyForceReplacesAFile() {
        workspace.write(OUT, '-- !n --\n1\n\n')

        workspace.fails('qt_n "SELECT 2"', 'row 1 differs', '-genOut')
        workspace.passes('qt_n "SELECT 2"', '-forceGenOut')
        assert workspace.file(OUT).text == '-- !n --\n2\n\n'
    }

    @Test
    void aUrlWithNoDriverIsShownWithoutItsPassword() {
        Workspace mistyped = new Workspace(workspace.home, '-c', 'jdbc:none:x?password=Secret_2')

        mistyped.fails('qt_n "SELECT 1"', 'No suitable driver')
        assert !mistyped.console.contains('Secret_2')
    }

    @Test
    void aFailedSuiteGeneratesNothing() {
        workspace.fails('qt_n "SELECT 1"; sql "SELECT * FROM absent"', 'absent', '-genOut')
        assert !workspace.file(OUT).exists()
    }

    @Test
    void onlyAWholeScriptReplacesItsFile() {
        String both = '-- !a --\n1\n\n-- !b --\n2\n\n'
        workspace.write(OUT, both)
        workspace.write('suites/a/x.groovy', "suite('first') { qt_a 'SELECT 1' }\nsuite('second') { qt_b 'SELECT 2' }")

        assert workspace.run('-s', 'first', '-forceGenOut') == Main.PASSED
        assert workspace.file(OUT).text == both
    }

    @Test
    void aSqlFileIsASuite() {
        workspace.write('suites/a/sql/two_order.sql', "SELECT 'a;b'; -- no; more\nSELECT 2 UNION ALL SELECT 15;\n")

        assert workspace.run('-genOut') == Main.PASSED
        assert workspace.file('data/a/sql/two_order.out').text ==
                '-- !two_order --\na;b\n\n-- !two_order_2 --\n15\n2\n\n'
    }
}
