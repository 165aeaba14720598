// Defaults for regression-test/run. Flags override them, and -cf names another file.
// Relative paths start at regression-test/.

defaultDb = 'regression_test'

jdbcUrl = 'jdbc:mysql://127.0.0.1:9030/?useLocalSessionState=true&allowLoadLocalInfile=true'
jdbcUser = 'root'
jdbcPassword = ''

feHttpAddress = '127.0.0.1:8030'

suitePath = 'suites'
dataPath = 'data'
realDataPath = 'target/actual'
pluginPath = 'plugins'

// Comma-separated. Empty selects everything, or excludes nothing.
testGroups = ''
testSuites = ''
testDirectories = ''
excludeGroups = ''
excludeSuites = ''
excludeDirectories = ''
