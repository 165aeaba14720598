package io.tagus.regression

import static org.awaitility.Awaitility.await
import static org.junit.jupiter.api.Assertions.assertThrows

import io.tagus.regression.dsl.TestAction
import io.tagus.regression.server.ServerProcess
import java.sql.SQLException
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.extension.ExtendWith
import org.junit.jupiter.api.io.TempDir

/** Each word of the suite language passes when it should, and fails when it should. */
@ExtendWith(SharedServer)
class LanguageTest {
    private Workspace workspace

    @BeforeEach
    void open(@TempDir File home, ServerProcess server) {
        workspace = new Workspace(home, '-c', server.url(), '-db', 'runner')
    }

    @Test
    void sqlAndItsRelatives() {
        workspace.passes('''
                assert sql("SELECT 'a', NULL") == [['a', null]]
                assert sql('SET @n = 1') == [[0]]
                assert order_sql(selectUnionAll([[2, "it's"], [15, 'b']])) == [[15, 'b'], [2, "it's"]]
                assert sql_return_maparray('SELECT 1 AS n, NULL AS m') == [[n: 1, m: null]]
                assert sql_meta('SELECT CAST(1 AS DOUBLE) AS d') == [['d', 'DOUBLE']]
                assert multi_sql("SELECT ';'; SELECT 2;") == [[[';']], [[2]]]''')
        workspace.fails('sql "SELECT * FROM absent"', 'a/x.groovy:2: java.sql.SQL')
    }

    @Test
    void testChecksExceptions() {
        workspace.passes('test { sql "SELECT * FROM absent"; exception "absent" }')
        workspace.fails('test { sql "SELECT * FROM absent"; exception "ABSENT" }', "exception with 'ABSENT', got java")
        workspace.fails('test { sql "SELECT 1"; exception "absent" }', 'got none')
        workspace.fails('test { sql "SELECT * FROM absent"; rowNum 0 }', 'absent')
        workspace.fails('test { rowNum 0 }', 'needs sql')
    }

    @Test
    void testChecksRows() {
        workspace.write('data/a/rows.tsv', '15\n2\n')
        String rows = 'sql selectUnionAll([2, 15]); order true'

        workspace.passes("test { ${rows}; rowNum 2; resultFile 'rows.tsv'; time 600000 }")
        workspace.passes("test { ${rows}; resultIterator([15, 2].iterator()) }")
        workspace.passes('test { sql "SELECT COUNT(*)"; result([[1L]]) }')
        workspace.fails('test { sql "SELECT COUNT(*)"; result([[1]]) }', 'Java types included')
        workspace.fails("test { ${rows}; rowNum 3 }", 'The number of rows')
        workspace.fails('test { sql "SELECT 15"; resultFile "rows.tsv" }', 'expected 2 rows, got 1')
        workspace.fails("test { ${rows}; resultIterator([2, 15].iterator()) }", 'row 1 differs')
    }

    @Test
    void testChecksTheTime() {
        TestAction action = new TestAction(workspace.home)
        action.sql 'SELECT 1'
        action.exception 'slow'
        action.time 1
        Closure slowServer = {
            long start = System.currentTimeMillis()
            await().until { System.currentTimeMillis() - start > 1 }
            throw new SQLException('slow')
        }

        assert assertThrows(AssertionError) { action.run(slowServer, null) }.message.contains('over the limit of 1')
    }

    @Test
    void aCheckReplacesTheOtherChecks() {
        workspace.passes('''test {
                    sql 'SELECT * FROM absent'
                    rowNum 7
                    check { rows, ex, start, end -> assert rows == null && ex != null && sql('SELECT 3') == [[3]] }
                }''')
        workspace.fails('test { sql "SELECT 1"; check { rows, ex, start, end -> assertNotNull(ex) } }', 'not <null>')
    }

    @Test
    void explainChecksThePlan() {
        String plan = 'sql "SELECT 1"'

        workspace.passes("explain { ${plan}; notContains 'quince'; multiContains 'quince', 0; check { !it.empty } }")
        workspace.fails("explain { ${plan}; contains 'quince' }", "should contain 'quince'")
        workspace.fails("explain { ${plan}; notContains '' }", 'should not contain')
        workspace.fails("explain { ${plan}; multiContains 'quince', 2 }", '2 times')
        workspace.fails("explain { ${plan}; check { false } }", 'should pass its check')
    }

    @Test
    void tryAndAssertions() {
        workspace.passes('''
                assertNull(try_sql('SELECT * FROM absent'))
                assertEquals('a', try_sql("SELECT 'a'")[0][0])
                expectExceptionLike({ sql 'SELECT * FROM absent' }, 'absent')
                expectExceptionLike({ sql 'SELECT 1' }, 'absent')''')
        workspace.fails('assertEquals(1, 2)', 'expected: <1> but was: <2>')
        workspace.fails('expectExceptionLike({ sql "SELECT * FROM absent" }, "quince")', "with 'quince'")
    }

    @Test
    void whatIsLeftOutFailsByName() {
        workspace.fails('httpTest { }', 'httpTest is not supported')
        workspace.fails('try_docker { }', 'docker is not supported')
        workspace.fails('try_sqll "SELECT 1"', 'sqll')
    }

    @Test
    void connectSwapsTheConnectionAndThreadsKeepItsUser() {
        workspace.passes('''
                sql "CREATE USER IF NOT EXISTS 'runner_guest' IDENTIFIED BY 'Guest_1'"
                sql 'SET @mark = 7'
                connect { assert sql('SELECT @mark, DATABASE()') == [[null, 'runner_a']] }
                connect(user = 'runner_guest', password = 'Guest_1', url = context.config.jdbcUrl) {
                    assert thread { sql 'SELECT CURRENT_USER()' }.get()[0][0].contains('runner_guest')
                    Awaitility.await().until { sql('SELECT CURRENT_USER()')[0][0].contains('runner_guest') }
                }
                assert sql('SELECT @mark') == [[7]]
                sql "DROP USER 'runner_guest'"''')
        workspace.fails('connect("runner_nobody", "x") { }', 'Access denied')
    }

    @Test
    void threadsHaveTheirOwnConnections() {
        workspace.passes('''
                def id = { sql('SELECT CONNECTION_ID()')[0][0] }
                def ids = combineFutures(thread(id), thread('second', id), lazyCheckThread(id)).get() + id()
                assert ids.unique().size() == 4''', '-actionParallel', '1')
    }

    @Test
    void lazyFailuresSurfaceAtTheEnd() {
        workspace.fails('''
                lazyCheck { assertTrue(false, 'late news') }
                new File(context.file.parentFile, 'went_on').text = 'yes'
                ''', 'late news')
        assert workspace.file('suites/a/went_on').exists()
        workspace.fails('lazyCheckThread { sql "SELECT * FROM absent" }', 'absent')
        workspace.fails('lazyCheck(thread { sql "SELECT * FROM absent" })', 'absent')
    }

    @Test
    void hooksRunAfterTheBody() {
        String hooks = '''def log = new File(context.file.parentFile, 'log')
                onFinish { log << 'finish ' }
                onSuccess { log << 'success ' }
                onFail { log << 'fail ' }
                '''

        workspace.passes(hooks)
        workspace.fails(hooks + 'assert 1 > 2', '1 > 2')
        assert workspace.file('suites/a/log').text == 'success finish fail finish '
    }

    @Test
    void helpersAndPlugins() {
        workspace.write('plugins/words.groovy', 'Suite.metaClass.firstCell = { String s -> delegate.sql(s)[0][0] }')

        workspace.passes('''
                def (cell, millis) = timer { firstCell 'SELECT 4' }
                assert cell == 4 && millis >= 0
                assert parseJson('{"a": [1]}').a == [1]
                assert sortRows([[2], [null], [15]]) == [[null], [15], [2]]
                assert [getConf('fruit'), getConf('nut', 'none')] == ['fig', 'none']
                assert context.config.otherConfigs == [fruit: 'fig']
                logger.debug("in ${context.dbName}")
                assert log.is(logger) && context.config.getDbNameByFile(context.file) == 'runner_a'
                Awaitility.await().until { firstCell('SELECT DATABASE()') == context.dbName }''', '-conf', 'fruit=fig')
    }
}
