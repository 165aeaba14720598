package io.tagus.fe.planner.context;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.rights.Access;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that the frontend makes from what it knows: an {@code information_schema} table, or a table function's. */
public record SystemTable(List<OutputColumn> columns, RowSource source) {
    /** The statement that reads a system table. It gets only the rows that its user may see. */
    public record Reader(CatalogState state, long now, Access access, SessionFacts session) {}

    /** Makes the rows. */
    @FunctionalInterface
    public interface RowSource {
        List<List<@Nullable Object>> rows(Reader reader);
    }

    /** A table function, such as {@code tasks("type"="mv")}. Argument names arrive in lower case. */
    @FunctionalInterface
    public interface Function {
        SystemTable call(Map<String, String> arguments);
    }
}
