package io.tagus.fe.engine.system;

import io.tagus.fe.catalog.model.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of SHOW INDEX and {@code information_schema.statistics}, which differ only in their first columns. */
public final class IndexEntries {
    static final String PRIMARY = "PRIMARY";

    private IndexEntries() {}

    /** A row for each column of the primary key: the leading values, then those from the index's name on. */
    public static List<List<@Nullable Object>> of(Described table, List<Object> leading) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Column key : table.primaryKey()) {
            String nullable = key.nullable() ? "YES" : "";
            List<@Nullable Object> row = new ArrayList<>(leading);
            row.addAll(Arrays.asList(PRIMARY, rows.size() + 1, key.name(), "A", null, null, null, nullable));
            row.addAll(List.of("", "", ""));
            rows.add(row);
        }
        return rows;
    }
}
