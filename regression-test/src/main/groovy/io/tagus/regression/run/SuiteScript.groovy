package io.tagus.regression.run

import groovy.transform.CompileStatic

/** The base class of suite scripts. Running one only declares its suites. */
@CompileStatic
abstract class SuiteScript extends Script {
    ScriptFile scriptFile
    final List<SuiteDefinition> declaredSuites = []

    void suite(String name, String groups = null, Closure body) {
        declaredSuites << new SuiteDefinition(scriptFile, name, scriptFile.groups(groups), body)
    }
}
