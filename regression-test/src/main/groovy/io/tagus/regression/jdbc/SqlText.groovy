package io.tagus.regression.jdbc

import groovy.transform.CompileStatic
import java.util.regex.Matcher
import java.util.regex.Pattern

/** Splits a script into statements. */
@CompileStatic
class SqlText {
    private static final Pattern TOKEN = Pattern.compile('''(?sx)
            (?<comment> --(?=\\s|\\z)[^\\n]* | \\#[^\\n]* | /\\*(?!!).*?\\*/ | \\s+ )
          | '(?:[^'\\\\]++|\\\\.)*+' | "(?:[^"\\\\]++|\\\\.)*+" | `[^`]*` | .''')

    /** Splits at semicolons outside quotes and comments, and leaves out the pieces that hold only comments. */
    static List<String> split(String script) {
        List<String> statements = []
        Matcher token = TOKEN.matcher(script)
        int start = -1
        int end = 0
        while (token.find()) {
            if (token.group() == ';') {
                if (start >= 0) {
                    statements << script.substring(start, end)
                }
                start = -1
            } else if (token.group('comment') == null) {
                start = start < 0 ? token.start() : start
                end = token.end()
            }
        }
        if (start >= 0) {
            statements << script.substring(start, end)
        }
        return statements
    }
}
