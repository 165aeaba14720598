package io.tagus.fe.planner.analysis;

import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.SystemTables;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name for a field of a tree.
 *
 * @param database empty if the table has an alias or is in no database
 * @param table its alias, or its name as written; empty if it has neither
 */
record Field(
        String database,
        String table,
        String name,
        int index,
        Visibility visibility,
        OutputColumn.@Nullable Origin origin) {

    enum Visibility {
        PLAIN,
        /** No star includes it. */
        HIDDEN,
        /** USING has merged it with another; it is still there under its table's name. */
        MERGED
    }

    static Field output(String name, int index, OutputColumn.@Nullable Origin origin) {
        return new Field("", "", name, index, Visibility.PLAIN, origin);
    }

    Field in(String newDatabase, String newTable) {
        return new Field(newDatabase, newTable, name, index, visibility, origin);
    }

    Field at(int newIndex) {
        return new Field(database, table, name, newIndex, visibility, origin);
    }

    Field merged() {
        return new Field(database, table, name, index, Visibility.MERGED, origin);
    }

    /** Whether the words before a column's name, or before a star, can mean this field. */
    boolean isUnder(List<String> qualifier) {
        return switch (qualifier.size()) {
            case 0 -> visibility != Visibility.MERGED;
            case 1 -> matches(table, qualifier.get(0));
            case 2 -> matches(database, qualifier.get(0)) && matches(table, qualifier.get(1));
            default -> false;
        };
    }

    private boolean matches(String own, String written) {
        return database.equalsIgnoreCase(SystemTables.SCHEMA) ? own.equalsIgnoreCase(written) : own.equals(written);
    }

    @Override
    public String toString() {
        return table.isEmpty() ? name : table + "." + name;
    }
}
