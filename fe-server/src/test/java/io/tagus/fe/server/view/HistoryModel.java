package io.tagus.fe.server.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table as the plain list of its writes, from which every read of its past is worked out by definition. */
final class HistoryModel {
    /** A value column, and what the rows that are older than it read as. */
    record Value(String name, String missing) {}

    /** Values are text, and NULL is "NULL". The identity tells apart the rows that do not replace each other. */
    record Row(String key, String identity, Map<Value, String> values) {
        boolean isLow() {
            return key.equals("NULL") || Integer.parseInt(key) < 10;
        }
    }

    /** An insert has no row before it, and a delete none after it. */
    record Write(
            long tso,
            Row row,
            @Nullable Row before,
            @Nullable Row after) {}

    final List<Value> columns = new ArrayList<>(List.of(new Value("v", "NULL")));
    final List<Write> writes = new ArrayList<>();

    void put(long tso, Row row) {
        writes.add(new Write(tso, row, live(write -> true).get(row.identity()), row));
    }

    void delete(long tso, Row row) {
        writes.add(new Write(tso, row, row, null));
    }

    /** The rows that some of the writes leave, by identity. */
    Map<String, Row> live(Predicate<Write> applied) {
        Map<String, Row> rows = new TreeMap<>();
        writes.stream()
                .filter(applied)
                .forEach(write -> rows.compute(write.row().identity(), (identity, old) -> write.after()));
        return rows;
    }

    List<String> rows(Predicate<Write> applied) {
        return live(applied).values().stream().map(this::text).toList();
    }

    /** What a stream of the type makes of some writes: each row, after its change type. */
    List<String> changes(String type, Predicate<Write> read) {
        List<Write> steps = writes.stream().filter(read).toList();
        if (type.equals("min_delta")) {
            Map<String, Write> net = new TreeMap<>();
            steps.forEach(write -> net.merge(
                    write.row().identity(),
                    write,
                    (first, last) -> new Write(last.tso(), last.row(), first.before(), last.after())));
            steps = net.values().stream()
                    .filter(write -> !text(write.before()).equals(text(write.after())))
                    .toList();
        }
        return steps.stream()
                .flatMap(this::lines)
                .filter(line -> !type.equals("append_only") || line.startsWith("APPEND"))
                .toList();
    }

    private Stream<String> lines(Write write) {
        if (write.before() == null) {
            return Stream.of("APPEND|" + text(write.after()));
        }
        return write.after() == null
                ? Stream.of("DELETE|" + text(write.before()))
                : Stream.of("UPDATE_BEFORE|" + text(write.before()), "UPDATE_AFTER|" + text(write.after()));
    }

    private String text(@Nullable Row row) {
        return row == null
                ? ""
                : row.key()
                        + columns.stream()
                                .map(column -> "|" + row.values().getOrDefault(column, column.missing()))
                                .collect(Collectors.joining());
    }
}
