package io.tagus.regression.dsl

import groovy.transform.CompileStatic
import groovy.transform.TupleConstructor
import io.tagus.regression.config.Config

/** Where a script runs. Suites see it as {@code context}. */
@CompileStatic
@TupleConstructor(defaults = false)
class SuiteContext {
    final Config config
    /** The script. */
    final File file
    /** The database of the script's folder. */
    final String dbName
    /** The folder of the script's .out file and input files. */
    final File dataPath
}
