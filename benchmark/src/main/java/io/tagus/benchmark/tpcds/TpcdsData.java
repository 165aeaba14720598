package io.tagus.benchmark.tpcds;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The generated tables of one scale, as files that both engines load. */
record TpcdsData(Path folder, double scale) {
    static final String NULL = "\\N";

    static List<Table> tables() {
        return Table.getBaseTables().stream()
                .filter(table -> table != Table.DBGEN_VERSION)
                .toList();
    }

    /** The column list of CREATE TABLE. */
    static String columns(Table table) {
        return Arrays.stream(table.getColumns())
                .map(column -> column.getName() + " " + type(column))
                .collect(Collectors.joining(", "));
    }

    Path file(Table table) {
        return folder.resolve(table.getName() + ".dat").toAbsolutePath();
    }

    /** Writes the files that are not there yet. */
    void generate() throws IOException {
        Files.createDirectories(folder);
        for (Table table : tables()) {
            if (!Files.exists(file(table))) {
                Path unfinished = folder.resolve("unfinished");
                try (BufferedWriter out = Files.newBufferedWriter(unfinished)) {
                    for (List<List<String>> rows : Results.constructResults(
                            table, Session.getDefaultSession().withScale(scale).withTable(table))) {
                        // A sale comes with its return, if it has one; each table asks for its own.
                        for (List<String> row : rows.subList(0, Math.min(1, rows.size()))) {
                            out.write(row.stream()
                                    .map(value -> Objects.requireNonNullElse(value, NULL))
                                    .collect(Collectors.joining("|", "", "\n")));
                        }
                    }
                }
                Files.move(unfinished, file(table));
            }
        }
    }

    private static String type(Column column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INTEGER";
            case DATE -> "DATE";
            case DECIMAL ->
                "DECIMAL(%s,%s)"
                        .formatted(
                                column.getType().getPrecision().orElseThrow(),
                                column.getType().getScale().orElseThrow());
            case CHAR, VARCHAR, TIME -> "VARCHAR(255)";
        };
    }
}
