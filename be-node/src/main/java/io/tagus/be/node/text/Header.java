package io.tagus.be.node.text;

import io.tagus.be.api.query.Input;
import io.tagus.common.ErrorCode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds, in the lines that a load skips, the order in which a file has the table's columns. */
final class Header {
    static final int LONGEST_BYTES = 1 << 20;

    private final List<String> names;
    private final boolean listed;
    private final String separator;
    private List<Integer> order;
    private boolean namedAll;

    Header(Input.Text text) {
        this.names = text.reading().names().stream().map(Header::plain).toList();
        this.listed = text.reading().listed();
        this.separator = text.format().columnSeparator();
        this.order = IntStream.range(0, text.fieldCount()).boxed().toList();
    }

    /** For each field that the load expects, its place in the file. */
    List<Integer> order() {
        return order;
    }

    /** A line that names no column out of its place, such as a title, changes nothing. */
    void read(String line, long number) {
        List<String> cells = cells(line);
        if (listed || cells.size() != names.size()) {
            return;
        }
        if (cells.containsAll(names)) {
            order = names.stream().map(cells::indexOf).toList();
            namedAll = true;
        }
        // A line of types may follow the names, and a type may be spelled like a column.
        if (namedAll) {
            return;
        }
        for (int i = 0; i < cells.size(); i++) {
            int place = names.indexOf(cells.get(i));
            if (place >= 0 && place != i) {
                String missing = names.stream()
                        .filter(name -> !cells.contains(name))
                        .findFirst()
                        .orElseThrow();
                throw ErrorCode.INVALID.error(
                        "The header on line %s has '%s' as field %s, but that is column %s of the table, and it lacks '%s'. "
                                + "List the columns in the file's order: in the header columns, or in parentheses in LOAD DATA.",
                        number, cells.get(i), i + 1, place + 1, missing);
            }
        }
    }

    /** With one field, a value may well be its name. */
    boolean isNamedBy(String line) {
        List<String> cells = cells(line);
        return names.size() > 1 && cells.size() == names.size() && cells.containsAll(names);
    }

    private List<String> cells(String line) {
        return Arrays.stream(line.split(Pattern.quote(separator)))
                .map(Header::plain)
                .toList();
    }

    private static String plain(String name) {
        return name.strip().replaceFirst("^([\"'`])(.*)\\1$", "$2").strip().toLowerCase(Locale.ROOT);
    }
}
