package io.tagus.regression.run

import groovy.transform.CompileStatic
import io.tagus.regression.config.Config
import io.tagus.regression.dsl.Suite
import io.tagus.regression.jdbc.Login
import io.tagus.regression.out.OutFile
import java.sql.Connection
import java.sql.SQLException
import java.sql.Statement
import java.util.concurrent.Callable
import java.util.concurrent.CopyOnWriteArrayList
import java.util.concurrent.ExecutorService
import java.util.concurrent.Executors
import java.util.concurrent.TimeUnit
import java.util.function.Consumer
import org.awaitility.Awaitility

/**
 * One run: plugins, then load files, then the other scripts. In each of the last two phases the nonConcurrent suites
 * come last, one at a time. The suites of one script never overlap, because they share a .out file.
 */
@CompileStatic
class Runner {
    private final Config config
    private final PrintWriter console
    private final List<Outcome> outcomes = new CopyOnWriteArrayList<>()
    /** The suites of the scripts that were compiled, selected or not. */
    private final List<SuiteDefinition> declared = new CopyOnWriteArrayList<>()

    Runner(Config config, PrintWriter console) {
        this.config = config
        this.console = console
    }

    /** Throws IllegalArgumentException if the configuration selects nothing or names no server. */
    List<Outcome> run() {
        // A connection belongs to its thread. On another, a condition would lose its session and its connect {} user.
        Awaitility.pollInSameThread()
        Scripts.pluginsIn(new File(config.pluginPath)).each { File plugin ->
            unlessBroken(plugin.path) { Scripts.runPlugin(plugin) }
        }
        List<SuiteDefinition> suites = selectedSuites()
        if (suites.empty && outcomes.empty) {
            throw new IllegalArgumentException("No suite under ${config.suitePath} matches the selection")
        }
        if (config.flags.dryRun) {
            suites.sort(false) { it.script.load ? 0 : 1 }.each {
                console.println("${it.name} (${it.script.path}): ${it.groups.join(', ')}")
            }
            return outcomes
        }
        if (createDatabases(suites)) {
            Random random = config.flags.randomOrder ? seededRandom() : null
            config.flags.times.times { runRound(suites, random) }
        }
        List<Outcome> failed = outcomes.findAll { it.failed }
        console.println("${outcomes.size() - failed.size()} passed, ${failed.size()} failed")
        failed.each { console.println("  ${it.title}") }
        return outcomes
    }

    private List<SuiteDefinition> selectedSuites() {
        Selection selection = new Selection(config)
        List<ScriptFile> scripts = ScriptFile.findAll(config).findAll { selection.admits(it) }
        inParallel(config.flags.parallel, scripts) { ScriptFile script ->
            unlessBroken(script.path) { declared.addAll(Scripts.suitesOf(script)) }
        }
        return selection.choose(declared.toSorted { SuiteDefinition suite -> suite.script.path })
    }

    private boolean createDatabases(List<SuiteDefinition> suites) {
        if (config.jdbcUrl == null) {
            throw new IllegalArgumentException('No server is named. Pass -c, or assign jdbcUrl in the configuration.')
        }
        List<String> names = ([config.defaultDb] + suites.collect { it.script.database }).unique()
        try (Connection connection = new Login(config.jdbcUrl, config.jdbcUser, config.jdbcPassword, null).open()
                Statement statement = connection.createStatement()) {
            for (String name : names) {
                statement.execute("CREATE DATABASE IF NOT EXISTS `${name.replace('`', '``')}`".toString())
            }
            return true
        } catch (SQLException e) {
            // The rest of the URL can hold a password.
            String server = config.jdbcUrl.replaceFirst(/\?.*/, '').replaceFirst('//.*@', '//')
            String message = e.message ?: ''
            boolean quotesUrl = message.contains(config.jdbcUrl)
            SQLException shown = quotesUrl ? new SQLException(message.replace(config.jdbcUrl, server)) : e
            record(new Outcome(server, null, 0, shown))
            return false
        }
    }

    private Random seededRandom() {
        long seed = config.otherConfigs.getOrDefault('seed', new Random().nextInt()).toString().toLong()
        console.println("Shuffled with -conf seed=${seed}")
        return new Random(seed)
    }

    private void runRound(List<SuiteDefinition> suites, Random random) {
        int earlier = outcomes.size()
        Map<ScriptFile, OutFile> outFiles = [:]
        suites.each { outFiles.computeIfAbsent(it.script) { ScriptFile script -> script.openOutFile() } }
        for (boolean load : [true, false]) {
            for (boolean alone : [false, true]) {
                List<List<SuiteDefinition>> byScript = suites
                        .findAll { it.script.load == load && it.nonConcurrent == alone }
                        .groupBy { it.script }.values().toList()
                if (random != null) {
                    byScript.shuffle(random)
                }
                inParallel(alone ? 1 : config.flags.suiteParallel, byScript) { List<SuiteDefinition> ofScript ->
                    ofScript.each { runSuite(it, outFiles[it.script]) }
                }
            }
        }
        List<String> passed = outcomes.drop(earlier).findAll { !it.failed }*.path
        outFiles.each { ScriptFile script, OutFile outFile ->
            outFile.save(passed.count(script.path) == declared.count { it.script == script })
        }
    }

    private void runSuite(SuiteDefinition definition, OutFile outFile) {
        if (config.flags.stopWhenFail && outcomes.any { it.failed }) {
            return
        }
        long start = System.nanoTime()
        Throwable failure = new Suite(definition.name, definition.script.context(), outFile).runSuite(definition.body)
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start)
        record(new Outcome(definition.script.path, definition.name, millis, failure))
    }

    private void unlessBroken(String path, Closure evaluation) {
        try {
            evaluation.call()
        } catch (Exception | AssertionError e) {
            record(new Outcome(path, null, 0, e))
        }
    }

    private synchronized void record(Outcome outcome) {
        outcomes << outcome
        console.println("${outcome.failed ? 'FAIL' : 'ok  '} ${outcome.title} ${outcome.millis} ms")
        if (outcome.failed) {
            outcome.explanation.eachLine { String line -> console.println("     ${line}") }
        }
    }

    private static <T> void inParallel(int threads, List<T> items, Consumer<T> work) {
        ExecutorService pool = Executors.newFixedThreadPool(threads)
        try {
            items.collect { T item -> pool.submit({ work.accept(item) } as Callable) }*.get()
        } finally {
            pool.shutdownNow()
        }
    }
}
