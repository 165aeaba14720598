package io.tagus.fe.planner.analysis;

import io.tagus.fe.planner.function.Subqueries;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Collects the columns of an enclosing query that one subquery reads, as its parameters. See {@link Subqueries}. */
final class Correlation {
    private final Analysis analysis;
    private final Scope enclosing;
    private final Map<Integer, RexDynamicParam> parameters = new LinkedHashMap<>();

    Correlation(Analysis analysis, Scope enclosing) {
        this.analysis = analysis;
        this.enclosing = enclosing;
    }

    /** The term by which the subquery reads an outer column; null if there is no such column. */
    @Nullable
    SqlNode capture(List<String> name, String clause) {
        Field field = enclosing.local(name, clause);
        if (field == null) {
            return enclosing.find(name, clause);
        }
        // Grouping sets may still make a NOT NULL column NULL.
        RelDataType type = analysis.cluster()
                .getTypeFactory()
                .createTypeWithNullability(enclosing.from().typeOf(field), true);
        return analysis.terms()
                .constant(parameters.computeIfAbsent(
                        field.index(), index -> new RexDynamicParam(type, analysis.nextId())));
    }

    List<RexDynamicParam> parameters() {
        return List.copyOf(parameters.values());
    }

    /** The value of each parameter, as a term of the enclosing query. */
    List<SqlNode> arguments() {
        return parameters.keySet().stream().map(Terms::column).toList();
    }
}
