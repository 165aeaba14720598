package io.tagus.fe.server.console;

import io.tagus.common.type.ValueText;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table on the page. */
record Grid(List<String> headings, List<List<Cell>> rows) {
    /** How a cell is set off. */
    enum Look {
        PLAIN,
        NUMBER,
        GOOD,
        BAD
    }

    record Cell(String text, Look look) {}

    private static final Set<String> GOOD_WORDS = Set.of("SUCCESS");
    private static final Set<String> BAD_WORDS = Set.of("FAILED", "CANCELED", "CANCELLED", "expired", "no table");

    /** A result as it is. Its column named State is coloured. */
    static Grid of(List<String> headings, List<List<@Nullable Object>> rows) {
        return new Grid(
                headings,
                rows.stream()
                        .map(row -> IntStream.range(0, row.size())
                                .mapToObj(i -> cell(row.get(i), headings.get(i).equals("State")))
                                .toList())
                        .toList());
    }

    /** Only those columns, under new headings. Each is given as its name, a colon and its heading, or as just its name. */
    Grid pick(String... columns) {
        List<Integer> places = Arrays.stream(columns)
                .map(column -> headings.indexOf(column.replaceFirst(":.*", "")))
                .toList();
        return new Grid(
                Arrays.stream(columns)
                        .map(column -> column.replaceFirst(".*:", ""))
                        .toList(),
                rows.stream().map(row -> places.stream().map(row::get).toList()).toList());
    }

    private static Cell cell(@Nullable Object value, boolean isState) {
        String text = value == null ? "" : ValueText.of(value);
        if (isState && (GOOD_WORDS.contains(text) || BAD_WORDS.contains(text))) {
            return new Cell(text, GOOD_WORDS.contains(text) ? Look.GOOD : Look.BAD);
        }
        return new Cell(text, value instanceof Number ? Look.NUMBER : Look.PLAIN);
    }
}
