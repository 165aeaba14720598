package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import io.tagus.fe.planner.function.Subqueries;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Collects what one subquery reads of an enclosing query, as its parameters. See {@link Subqueries}. */
final class Correlation {
    private final Analysis analysis;
    private final Clause place;
    private final Scope enclosing;
    private final List<SqlNode> arguments = new ArrayList<>();
    private final List<RexDynamicParam> parameters = new ArrayList<>();

    /** @param place where the subquery stands */
    Correlation(Analysis analysis, Clause place) {
        this.analysis = analysis;
        this.place = place;
        this.enclosing = place.scope();
    }

    Scope enclosing() {
        return enclosing;
    }

    /** Whether a query around the subquery has such a column. */
    boolean hasColumn(List<String> name) {
        Correlation outer = enclosing.environment().outer();
        return !enclosing.from().find(name).isEmpty() || (outer != null && outer.hasColumn(name));
    }

    /** The term by which the subquery reads an outer column or alias; null if there is none of that name. */
    @Nullable
    SqlNode capture(List<String> name, String clause) {
        Field field = enclosing.local(name, clause);
        if (field != null) {
            return parameter(Terms.column(field.index()), enclosing.from().typeOf(field));
        }
        SqlNode item = place.aliases().apply(name);
        return item == null ? enclosing.find(name, clause) : capture(item);
    }

    /** The term by which the subquery reads an aggregate that the enclosing query computes. */
    SqlNode captureAggregate(SqlCall written) {
        return capture(new CallAnalyzer(analysis, place).analyze(written));
    }

    List<RexDynamicParam> parameters() {
        return List.copyOf(parameters);
    }

    /** The value of each parameter, as a term of the enclosing query. */
    List<SqlNode> arguments() {
        return List.copyOf(arguments);
    }

    private SqlNode capture(SqlNode term) {
        if (Terms.hasWindow(term)) {
            throw ErrorCode.UNSUPPORTED.error("A subquery that reads a window function by its alias is not supported");
        }
        return Terms.valueOf(term) != null
                ? term
                : parameter(term, new BlockConverter(analysis.cluster(), enclosing.from()).typeOf(term));
    }

    private SqlNode parameter(SqlNode term, RelDataType type) {
        int index = Terms.indexAdding(arguments, term);
        if (index == parameters.size()) {
            // Grouping sets may still make a NOT NULL column NULL.
            RelDataType nullable = analysis.cluster().getTypeFactory().createTypeWithNullability(type, true);
            parameters.add(new RexDynamicParam(nullable, analysis.nextId()));
        }
        return analysis.terms().constant(parameters.get(index));
    }
}
