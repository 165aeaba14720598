package io.tagus.regression.run

import groovy.transform.CompileStatic
import groovy.transform.TupleConstructor

/** A suite that a script declared, not yet run. */
@CompileStatic
@TupleConstructor(defaults = false)
class SuiteDefinition {
    final ScriptFile script
    final String name
    final List<String> groups
    final Closure body

    boolean isNonConcurrent() {
        return 'nonConcurrent' in groups
    }
}
