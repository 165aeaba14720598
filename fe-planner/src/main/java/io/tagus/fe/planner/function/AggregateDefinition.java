package io.tagus.fe.planner.function;

import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.jspecify.annotations.Nullable;

/**
 * A row of the table of aggregate and window functions.
 *
 * @param result SQL that makes the dialect's answer of DuckDB's, which is {@code $1}
 * @param standard Calcite's own operator, if it means the same; the planner can split those over several backends
 */
public record AggregateDefinition(
        String name,
        String duckDbName,
        String result,
        Use use,
        Signature signature,
        SqlReturnTypeInference returns,
        @Nullable SqlAggFunction standard) {

    /** Where a function may stand. An aggregate may also have an OVER clause. */
    public enum Use {
        AGGREGATE,
        FRAMED_WINDOW,
        UNFRAMED_WINDOW
    }

    SqlKind kind() {
        return standard == null ? SqlKind.OTHER_FUNCTION : standard.getKind();
    }

    /** Whether the argument at this position is a constant that belongs to the operator. */
    public boolean isSetting(int position) {
        return signature.parameter(position) == Parameter.SEPARATOR
                || signature.parameter(position) == Parameter.FRACTION;
    }

    public SqlAggFunction operator(@Nullable RexLiteral setting, boolean overWindow) {
        // Over a window, Calcite would rewrite its own SUM and AVG into several calls.
        return standard == null || overWindow ? new DuckDbAggregate(this, setting) : standard;
    }
}
