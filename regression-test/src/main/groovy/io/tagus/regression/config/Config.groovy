package io.tagus.regression.config

import groovy.transform.CompileStatic

/** The configuration file with the flags laid over it. Suites see it as {@code context.config}. */
@CompileStatic
class Config {
    final Flags flags

    final String defaultDb
    final String jdbcUrl
    final String jdbcUser
    final String jdbcPassword
    final String feHttpAddress
    final String feHttpUser
    final String feHttpPassword

    final String suitePath
    final String dataPath
    final String realDataPath
    final String pluginPath

    final List<String> testSuites
    final List<String> testGroups
    final List<String> testDirectories
    final List<String> excludeSuites
    final List<String> excludeGroups
    final List<String> excludeDirectories

    /** The keys that the runner itself has no use for. */
    final Map<String, Object> otherConfigs

    private Config(File home, Flags flags, Map<String, Object> keys) {
        this.flags = flags
        defaultDb = take(keys, 'defaultDb', flags.defaultDb, 'regression_test')
        jdbcUrl = take(keys, 'jdbcUrl', flags.jdbcUrl, null)
        jdbcUser = take(keys, 'jdbcUser', flags.jdbcUser, 'root')
        jdbcPassword = take(keys, 'jdbcPassword', flags.jdbcPassword, '')
        feHttpAddress = take(keys, 'feHttpAddress', flags.feHttpAddress, null)
        feHttpUser = take(keys, 'feHttpUser', flags.feHttpUser, 'root')
        feHttpPassword = take(keys, 'feHttpPassword', flags.feHttpPassword, '')

        suitePath = under(home, take(keys, 'suitePath', flags.suitePath?.absolutePath, 'suites'))
        dataPath = under(home, take(keys, 'dataPath', flags.dataPath?.absolutePath, 'data'))
        realDataPath = under(home, take(keys, 'realDataPath', flags.realDataPath?.absolutePath, 'target/actual'))
        pluginPath = under(home, take(keys, 'pluginPath', flags.pluginPath?.absolutePath, 'plugins'))

        testSuites = split(take(keys, 'testSuites', flags.testSuites, ''))
        testGroups = split(take(keys, 'testGroups', flags.testGroups, ''))
        testDirectories = split(take(keys, 'testDirectories', flags.testDirectories, ''))
        excludeSuites = split(take(keys, 'excludeSuites', flags.excludeSuites, ''))
        excludeGroups = split(take(keys, 'excludeGroups', flags.excludeGroups, ''))
        excludeDirectories = split(take(keys, 'excludeDirectories', flags.excludeDirectories, ''))

        otherConfigs = keys.asImmutable()
    }

    static Config load(File home, Flags flags) {
        File file = flags.configFile ?: new File(home, 'conf/regression-conf.groovy')
        Map<String, Object> keys = [:]
        if (file.file) {
            keys.putAll(new ConfigSlurper().parse(file.getText('UTF-8')).flatten() as Map<String, Object>)
        } else if (flags.configFile != null) {
            throw new IllegalArgumentException("The configuration file ${file} does not exist")
        }
        keys.putAll(flags.extra)
        return new Config(home, flags, keys)
    }

    /** The database of a script under the suite path. A folder named sql uses its parent's. */
    String getDbNameByFile(File script) {
        List<String> folders = new File(suitePath).relativePath(script).tokenize('/').init()
        List<String> parts = !folders.empty && folders.last() == 'sql' ? folders.init() : folders
        return ([defaultDb] + parts).join('_').replaceAll('[-.]', '_')
    }

    /** The items of a comma-separated list. */
    static List<String> split(String list) {
        return list.tokenize(',')*.trim().findAll { !it.empty }
    }

    private static String take(Map<String, Object> keys, String key, String flag, String fallback) {
        Object assigned = keys.remove(key)
        if (flag != null) {
            return flag
        }
        return assigned == null ? fallback : assigned.toString()
    }

    private static String under(File home, String path) {
        return home.absoluteFile.toPath().resolve(path).normalize().toString()
    }
}
