package io.tagus.regression

import io.tagus.regression.server.ServerProcess
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.extension.ExtendWith
import org.junit.jupiter.api.io.TempDir

/** In which database, in which order and how often suites run. */
@ExtendWith(SharedServer)
class SchedulingTest {
    private Workspace workspace

    @BeforeEach
    void open(@TempDir File home, ServerProcess server) {
        workspace = new Workspace(home, '-c', server.url(), '-db', 'runner')
    }

    @Test
    void eachFolderHasADatabase() {
        [
                'top.groovy': 'runner',
                'b-1/v2.0/x.groovy': 'runner_b_1_v2_0',
                'c/sql/x.groovy': 'runner_c'
        ].each { path, database ->
            workspace.write("suites/${path}", "suite('x') { assert sql('SELECT DATABASE()') == [['${database}']] }")
        }

        assert workspace.run() == Main.PASSED: workspace.console
        assert workspace.console.contains('3 passed, 0 failed')
    }

    @Test
    void loadsRunFirstAndNonConcurrentSuitesLastInEachPhase() {
        workspace.write('suites/a/alone.groovy', "suite('fourth', 'nonConcurrent') {}")
        workspace.write('suites/a/load.groovy', "suite('second', 'nonConcurrent') {}")
        workspace.write('suites/b/case.groovy', "suite('third') {}")
        workspace.write('suites/b/load.groovy', "suite('first') {}")

        assert ran('-times', '2') == ['first', 'second', 'third', 'fourth'] * 2
    }

    @Test
    void suitesOverlap() {
        [a: 'b', b: 'a'].each { self, other ->
            workspace.write("suites/${self}.groovy", """suite('${self}') {
                new File(context.file.parentFile, '${self}').createNewFile()
                Awaitility.await().atMost(java.time.Duration.ofMinutes(1)).until {
                    new File(context.file.parentFile, '${other}').exists()
                }
            }""")
        }

        assert ran('-suiteParallel', '2').sort() == ['a', 'b']
    }

    @Test
    void aSeedReplaysAShuffle() {
        List<String> names = ('a'..'f').toList()
        names.each { workspace.write("suites/${it}.groovy", "suite('${it}') {}") }
        String[] shuffle = ['-randomOrder', '-suiteParallel', '1', '-conf', 'seed=5']

        List<String> order = ran(shuffle)

        assert order != names && order.toSorted() == names
        assert ran(shuffle) == order
    }

    @Test
    void aFailureStopsTheRunOnlyIfAsked() {
        workspace.write('suites/a.groovy', "suite('a') { assert 1 > 2 }")
        workspace.write('suites/b.groovy', "suite('b') {}")

        assert workspace.run('-suiteParallel', '1') == Main.FAILED
        assert workspace.console.contains('1 passed, 1 failed')
        assert workspace.run('-suiteParallel', '1', '-stopWhenFail') == Main.FAILED
        assert workspace.console.contains('0 passed, 1 failed')
    }

    @Test
    void aRefusedLoginFailsTheRunOnce() {
        workspace.fails('', 'Access denied', '-u', 'runner_nobody', '-p', 'Secret_1')
        assert workspace.console.contains('0 passed, 1 failed')
        assert !workspace.console.contains('Secret_1')
    }

    private List<String> ran(String... flags) {
        assert workspace.run(flags) == Main.PASSED: workspace.console
        return workspace.console.readLines().findAll { it.startsWith('ok') }.collect { it.tokenize()[1] }
    }
}
