package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import io.tagus.common.Spelling;
import io.tagus.common.TagusException;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The columns that an expression can name: those of its FROM clause, and then those of the queries around it. */
record Scope(Relation from, Environment environment) {
    /** The term for a column; null if there is no such column. */
    @Nullable
    SqlNode find(List<String> name, String clause) {
        Field field = local(name, clause);
        if (field != null) {
            return Terms.column(field.index());
        }
        Correlation outer = environment.outer();
        return outer == null ? null : outer.capture(name, clause);
    }

    @Nullable
    Field local(List<String> name, String clause) {
        List<Field> found = from.find(name);
        if (found.size() > 1) {
            throw ambiguous(name, clause);
        }
        return found.isEmpty() ? null : found.get(0);
    }

    SqlNode column(List<String> name, String clause) {
        SqlNode term = find(name, clause);
        if (term == null) {
            throw ErrorCode.UNKNOWN_COLUMN.error(
                    "Unknown column '%s' in '%s'%s",
                    String.join(".", name),
                    clause,
                    Spelling.hint(name.get(name.size() - 1), namesUnder(name.subList(0, name.size() - 1))));
        }
        return term;
    }

    /** The names of the columns, here and in the queries around, that are not hidden. */
    List<String> namesUnder(List<String> qualifier) {
        if (!environment.views().isEmpty()) {
            // The reader of a view may have no right to its tables.
            return List.of();
        }
        Correlation outer = environment.outer();
        List<String> names =
                new ArrayList<>(outer == null ? List.of() : outer.enclosing().namesUnder(qualifier));
        from.fields().stream()
                .filter(field -> field.isUnder(qualifier) && field.visibility() != Field.Visibility.HIDDEN)
                .forEach(field -> names.add(field.name()));
        return names;
    }

    static TagusException unknown(List<String> name, String clause) {
        return ErrorCode.UNKNOWN_COLUMN.error("Unknown column '%s' in '%s'", String.join(".", name), clause);
    }

    static TagusException ambiguous(List<String> name, String clause) {
        return ErrorCode.AMBIGUOUS_COLUMN.error("Column '%s' in %s is ambiguous", String.join(".", name), clause);
    }
}
