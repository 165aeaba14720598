package io.tagus.regression.out

import groovy.transform.CompileStatic
import java.util.regex.Matcher
import java.util.regex.Pattern

/**
 * Reads and writes .out files. Rows are in the MYSQL format of Commons CSV. That library is not used because it reads
 * NULL and the two-character string that spells NULL as the same value, and tasks() returns that string.
 */
@CompileStatic
class OutFormat {
    private static final String COMMENT = '-- '
    private static final String NULL_CELL = '\\N'
    private static final Pattern TAG = ~/-- !(.*) --\s*/
    private static final Pattern CELL = Pattern.compile('\\G((?:[^\\\\\\t]++|\\\\.?)*+)(\\t|\\z)', Pattern.DOTALL)
    private static final Pattern ESCAPE = Pattern.compile('\\\\(.)', Pattern.DOTALL)
    private static final Map<String, String> UNESCAPED =
            ['n': '\n', 'r': '\r', 't': '\t', 'b': '\b', 'f': '\f', '\t': '\t', '\\': '\\', '-': '-'].asImmutable()

    static List<Block> parse(String text) {
        List<Block> blocks = []
        for (String line : text.readLines()) {
            Matcher tag = TAG.matcher(line)
            if (tag.matches()) {
                blocks << new Block(tag.group(1), new ArrayList<List<String>>())
            } else if (!blocks.empty && !line.startsWith(COMMENT)) {
                blocks.last().rows.add(parseRow(line))
            }
        }
        // Only the last blank line ends a block. Earlier ones are rows that hold an empty string.
        blocks.findAll { !it.rows.empty && it.rows.last() == [''] }.each { it.rows.remove(it.rows.size() - 1) }
        return blocks
    }

    static String format(List<Block> blocks) {
        StringBuilder text = new StringBuilder()
        for (Block block : blocks) {
            text << "-- !${block.tag} --\n"
            block.rows.each { text << formatRow(it) << '\n' }
            text << '\n'
        }
        return text.toString()
    }

    static List<String> parseRow(String line) {
        List<String> cells = []
        Matcher cell = CELL.matcher(line)
        while (cell.find()) {
            cells.add(cell.group(1) == NULL_CELL ? null : unescape(cell.group(1)))
            if (cell.group(2).empty) {
                break
            }
        }
        return cells
    }

    static String formatRow(List<String> row) {
        String line = row.collect { it == null ? NULL_CELL : escape(it) }.join('\t')
        return line.startsWith(COMMENT) ? '\\' + line : line
    }

    private static String escape(String cell) {
        return cell.replace('\\', '\\\\').replace('\t', '\\\t').replace('\n', '\\n').replace('\r', '\\r')
    }

    private static String unescape(String cell) {
        return cell.replaceAll(ESCAPE) { List<String> match -> UNESCAPED.getOrDefault(match[1], match[0]) }
    }
}
