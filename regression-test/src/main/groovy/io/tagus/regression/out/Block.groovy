package io.tagus.regression.out

import groovy.transform.CompileStatic
import groovy.transform.TupleConstructor

/** The rows under one tag of a .out file. A cell is text, or null for NULL. */
@CompileStatic
@TupleConstructor(defaults = false)
class Block {
    final String tag
    final List<List<String>> rows
}
