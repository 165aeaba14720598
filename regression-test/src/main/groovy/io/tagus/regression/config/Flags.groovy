package io.tagus.regression.config

import groovy.transform.CompileStatic
import picocli.CommandLine
import picocli.CommandLine.Command
import picocli.CommandLine.Option

/** The flags as typed. Null means that the configuration file decides. */
@CompileStatic
@Command(name = 'regression-test/run', sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100,
        separator = ' ', description = 'Runs regression suites against a running server. Lists are comma-separated.')
class Flags {
    @Option(names = '-s', paramLabel = 'NAMES', description = 'Run these suites; * and ? are wildcards.')
    String testSuites
    @Option(names = '-g', paramLabel = 'GROUPS', description = 'Run these groups.')
    String testGroups
    @Option(names = '-d', paramLabel = 'FOLDERS', description = 'Run these folders of the suite path.')
    String testDirectories
    @Option(names = '-xs', paramLabel = 'NAMES', description = 'Leave out these suites.')
    String excludeSuites
    @Option(names = '-xg', paramLabel = 'GROUPS', description = 'Leave out these groups.')
    String excludeGroups
    @Option(names = '-xd', paramLabel = 'FOLDERS', description = 'Leave out these folders.')
    String excludeDirectories
    @Option(names = '-w', description = 'Skip the files named load.')
    boolean withoutLoad

    @Option(names = '-genOut', description = 'Write the .out files that are missing.')
    boolean genOut
    @Option(names = '-forceGenOut', description = 'Write the .out files, replacing those that exist.')
    boolean forceGenOut

    @Option(names = '-parallel', paramLabel = 'N', description = 'Threads that compile scripts (default 2).')
    int parallel = 2
    @Option(names = '-suiteParallel', paramLabel = 'N', description = 'Suites at a time (default 4).')
    int suiteParallel = 4
    @Option(names = '-actionParallel', paramLabel = 'N', description = 'thread {} blocks at a time (default 10).')
    int actionParallel = 10
    @Option(names = '-times', paramLabel = 'N', description = 'Repeat the run.')
    int times = 1
    @Option(names = '-randomOrder', description = 'Shuffle the scripts of each phase; -conf seed=N replays.')
    boolean randomOrder
    @Option(names = '-stopWhenFail', description = 'Start no suite after a failure.')
    boolean stopWhenFail
    @Option(names = '-dryRun', description = 'List the selected suites and run none.')
    boolean dryRun

    @Option(names = '-c', paramLabel = 'URL', description = 'JDBC URL.')
    String jdbcUrl
    @Option(names = '-u', paramLabel = 'USER', description = 'User.')
    String jdbcUser
    @Option(names = '-p', paramLabel = 'PASSWORD', description = 'Password.')
    String jdbcPassword
    @Option(names = '-db', paramLabel = 'NAME', description = 'Prefix of the databases that suites run in.')
    String defaultDb
    @Option(names = '-ha', paramLabel = 'HOST:PORT', description = 'HTTP address, for streamLoad.')
    String feHttpAddress
    @Option(names = '-hu', paramLabel = 'USER', description = 'HTTP user, likewise.')
    String feHttpUser
    @Option(names = '-hp', paramLabel = 'PASSWORD', description = 'HTTP password, likewise.')
    String feHttpPassword

    @Option(names = '-cf', paramLabel = 'FILE', description = 'Configuration (default conf/regression-conf.groovy).')
    File configFile
    @Option(names = '-conf', paramLabel = 'KEY=VALUE', description = 'Set a key of the configuration.')
    Map<String, String> extra = [:]
    @Option(names = '-P', paramLabel = 'FOLDER', description = 'Suites.')
    File suitePath
    @Option(names = '-D', paramLabel = 'FOLDER', description = 'Expected output and input files.')
    File dataPath
    @Option(names = '-RD', paramLabel = 'FOLDER', description = 'Where actual output is written.')
    File realDataPath
    @Option(names = '-plugin', paramLabel = 'FOLDER', description = 'Scripts to run before any suite.')
    File pluginPath

    @Option(names = ['-h', '--help'], usageHelp = true, description = 'Show this text.')
    boolean help

    static Flags parse(List<String> arguments) {
        Flags flags = new Flags()
        new CommandLine(flags)
                .setSeparator('=')
                .setPosixClusteredShortOptionsAllowed(false)
                .setExpandAtFiles(false)
                .parseArgs(arguments as String[])
        if ([flags.parallel, flags.suiteParallel, flags.actionParallel, flags.times].any { it < 1 }) {
            throw new IllegalArgumentException('-parallel, -suiteParallel, -actionParallel and -times start at 1')
        }
        return flags
    }
}
