package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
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
            throw unknown(name, clause);
        }
        return term;
    }

    static TagusException unknown(List<String> name, String clause) {
        return ErrorCode.UNKNOWN_COLUMN.error("Unknown column '%s' in '%s'", String.join(".", name), clause);
    }

    static TagusException ambiguous(List<String> name, String clause) {
        return ErrorCode.AMBIGUOUS_COLUMN.error("Column '%s' in %s is ambiguous", String.join(".", name), clause);
    }
}
