package io.tagus.regression

import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.io.TempDir
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.CsvSource

/** Layout, groups, flags and configuration, seen through -dryRun, which needs no server. */
class SelectionTest {
    private Workspace workspace

    @BeforeEach
    void layOut(@TempDir File home) {
        workspace = new Workspace(home, '-dryRun')
        workspace.write('suites/shop_p1/load.groovy', "suite('load') {}")
        workspace.write('suites/shop_p1/deep/cart.groovy', "suite('cart') {}\nsuite('cart_alone', 'nonConcurrent') {}")
        workspace.write('suites/shop_p1/sql/till.sql', 'SELECT 1')
        workspace.write('suites/shop_p1/ddl/tables.sql', 'SELECT 1')
        workspace.write('suites/shop/bank.groovy', "suite('bank', 'money, p2') {}")
    }

    @Test
    void groupsComeFromTheDeclarationOrTheFolder() {
        assert workspace.run() == Main.PASSED
        assert workspace.console.readLines() == [
                'load (shop_p1/load.groovy): default, p1',
                'bank (shop/bank.groovy): money, p2',
                'cart (shop_p1/deep/cart.groovy): default, p1',
                'cart_alone (shop_p1/deep/cart.groovy): nonConcurrent, p0',
                'till (shop_p1/sql/till.sql): default, p1']
    }

    @ParameterizedTest
    @CsvSource(delimiter = ('|' as char), textBlock = '''
            -s bank                | bank
            -s ca*,t?ll            | load cart cart_alone till
            -s cart -w             | cart
            -g p0,money            | load bank cart_alone
            -d shop                | bank
            -d shop_p1/deep/       | load cart cart_alone
            -d shop_p1 -g p1       | load cart till
            -xs *a*                | till
            -xg p1                 | bank cart_alone
            -xd shop_p1            | bank''')
    void selects(String flags, String names) {
        assert listed(flags.split(' ')) == names
    }

    @Test
    void flagsOverrideTheConfigurationFile() {
        workspace.write('conf/regression-conf.groovy', "testSuites = 'bank'")
        workspace.write('other.groovy', "testSuites = 'till'\nexcludeSuites = 'load'")

        assert listed() == 'bank'
        assert listed('-s', 'cart') == 'load cart'
        assert listed('-conf', 'testSuites=cart_alone') == 'load cart_alone'
        assert listed('-cf', workspace.file('other.groovy').path) == 'till'
    }

    @Test
    void aScriptThatDoesNotCompileFailsTheRun() {
        workspace.write('suites/shop/broken.groovy', "suite('broken') {")

        assert workspace.run() == Main.FAILED
        assert workspace.console.contains('FAIL shop/broken.groovy')
    }

    @ParameterizedTest
    @CsvSource(delimiter = ('|' as char), textBlock = '''
            -s bnak            | matches the selection
            -genout            | Unknown option
            -times 0           | start at 1
            -cf absent.groovy  | does not exist
            -P absent          | is not a folder''')
    void aMistakenFlagIsNoSilentPass(String flags, String message) {
        assert workspace.run(flags.split(' ')) == Main.MISUSED
        assert workspace.console.contains(message)
    }

    @Test
    void helpListsTheFlags() {
        assert workspace.run('--help') == Main.PASSED
        assert workspace.console.contains('-forceGenOut')
    }

    private String listed(String... flags) {
        assert workspace.run(flags) == Main.PASSED: workspace.console
        return workspace.console.readLines().collect { it.tokenize().first() }.join(' ')
    }
}
