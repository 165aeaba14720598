package io.tagus.fe.engine.system;

import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.SystemTable;
import io.tagus.fe.planner.context.SystemTables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Adds system tables by their column declarations and a function that writes their rows. */
record TableDeclarations(SystemTables systemTables) {
    /** Takes a table's rows, one a call. */
    @FunctionalInterface
    interface Rows {
        void add(@Nullable Object... values);
    }

    /** @param columns as {@link Columns#of} reads them */
    void add(String name, String columns, BiConsumer<SystemTable.Reader, Rows> filler) {
        List<OutputColumn> declared = Columns.of(columns);
        systemTables.addTable(name, new SystemTable(declared, reader -> {
            List<List<@Nullable Object>> rows = new ArrayList<>();
            filler.accept(reader, values -> rows.add(Columns.row(declared, values)));
            return rows;
        }));
    }

    /** For a kind of object that Tagus does not have, but that clients ask about. */
    void addEmpty(String name, String columns) {
        systemTables.addTable(name, new SystemTable(Columns.of(columns), reader -> List.of()));
    }

    Visible visibleTo(SystemTable.Reader reader) {
        return new Visible(reader.state(), reader.access(), systemTables);
    }
}
