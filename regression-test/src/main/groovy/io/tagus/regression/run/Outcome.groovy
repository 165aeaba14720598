package io.tagus.regression.run

import groovy.transform.CompileStatic
import groovy.transform.TupleConstructor

/** How a suite ended, or why a script could not run. */
@CompileStatic
@TupleConstructor(defaults = false)
class Outcome {
    final String path
    /** Null for a script that could not run. */
    final String suite
    final long millis
    /** Null for a suite that passed. */
    final Throwable failure

    boolean isFailed() {
        return failure != null
    }

    String getTitle() {
        return suite == null ? path : "${suite} (${path})"
    }

    /** The failure, after the script's line that it came from. */
    String getExplanation() {
        String fileName = new File(path).name
        StackTraceElement frame = failure.stackTrace.find { it.fileName == fileName && it.lineNumber > 0 }
        String cause = failure instanceof AssertionError && failure.message ? failure.message : failure.toString()
        return "${path}${frame == null ? '' : ':' + frame.lineNumber}: ${cause}"
    }
}
