package io.tagus.regression.run

import groovy.transform.CompileStatic
import io.tagus.regression.config.Config
import java.util.regex.Pattern

/** Applies the lists that select and exclude. A suite must pass all of them. */
@CompileStatic
class Selection {
    private final Config config

    Selection(Config config) {
        this.config = config
    }

    /** Whether a script is worth compiling. */
    boolean admits(ScriptFile script) {
        if (inFolders(script, config.excludeDirectories)) {
            return false
        }
        if (script.load) {
            return !config.flags.withoutLoad
        }
        return config.testDirectories.empty || inFolders(script, config.testDirectories)
    }

    /** The suites asked for, with the load files of their folders and of the folders above. */
    List<SuiteDefinition> choose(List<SuiteDefinition> suites) {
        List<SuiteDefinition> allowed = suites.findAll {
            !named(it, config.excludeSuites) && it.groups.disjoint(config.excludeGroups)
        }
        List<SuiteDefinition> asked = allowed.findAll { askedFor(it) }
        return allowed.findAll { SuiteDefinition suite ->
            suite in asked || (suite.script.load && asked.any { it.script.isUnder(suite.script.folders) })
        }
    }

    private boolean askedFor(SuiteDefinition suite) {
        return (config.testSuites.empty || named(suite, config.testSuites))
                && (config.testGroups.empty || !suite.groups.disjoint(config.testGroups))
                && (config.testDirectories.empty || inFolders(suite.script, config.testDirectories))
    }

    private static boolean inFolders(ScriptFile script, List<String> folders) {
        return folders.any { script.isUnder(it.tokenize('/')) }
    }

    private static boolean named(SuiteDefinition suite, List<String> wildcards) {
        return wildcards.any { suite.name.matches(Pattern.quote(it).replace('*', '\\E.*\\Q').replace('?', '\\E.\\Q')) }
    }
}
