package io.tagus.fe.planner.function;

import static io.tagus.fe.planner.function.Parameter.ANY;
import static io.tagus.fe.planner.function.Parameter.COMMON;
import static io.tagus.fe.planner.function.Parameter.DOUBLE;
import static io.tagus.fe.planner.function.Parameter.FRACTION;
import static io.tagus.fe.planner.function.Parameter.INTEGER;
import static io.tagus.fe.planner.function.Parameter.NUMBER;
import static io.tagus.fe.planner.function.Parameter.PRINTABLE;
import static io.tagus.fe.planner.function.Parameter.SEPARATOR;
import static io.tagus.fe.planner.function.Parameter.TRUE_OR_NULL;
import static io.tagus.fe.planner.function.Signature.takes;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.function.AggregateDefinition.Use;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeTransforms;

/** The aggregate and window functions. */
final class AggregateFunctions {
    private static final SqlReturnTypeInference LIKE_FIRST = ReturnTypes.ARG0_FORCE_NULLABLE;
    private static final SqlReturnTypeInference REAL = nullable(ColumnType.DOUBLE);
    private static final SqlReturnTypeInference COUNT = ReturnTypes.BIGINT;

    private final List<AggregateDefinition> rows = new ArrayList<>();

    private AggregateFunctions() {}

    static List<AggregateDefinition> all() {
        AggregateFunctions table = new AggregateFunctions();
        table.aggregates();
        table.windows();
        return table.rows;
    }

    private void aggregates() {
        standard("COUNT", SqlStdOperatorTable.COUNT, COUNT, Signature.repeating(1, ANY));
        standard("COUNT_IF", SqlStdOperatorTable.COUNT, COUNT, takes(TRUE_OR_NULL));
        standard("SUM", SqlStdOperatorTable.SUM, forceNullable(ReturnTypes.AGG_SUM), takes(NUMBER));
        standard("AVG", SqlStdOperatorTable.AVG, forceNullable(ReturnTypes.AVG_AGG_FUNCTION), takes(NUMBER));
        standard("MIN", SqlStdOperatorTable.MIN, LIKE_FIRST, takes(ANY));
        standard("MAX", SqlStdOperatorTable.MAX, LIKE_FIRST, takes(ANY));
        aggregate("ANY_VALUE", "any_value", LIKE_FIRST, takes(ANY));
        aggregate("MIN_BY", "arg_min_null", LIKE_FIRST, takes(ANY, ANY));
        aggregate("MAX_BY", "arg_max_null", LIKE_FIRST, takes(ANY, ANY));
        aggregate("APPROX_COUNT_DISTINCT NDV", "approx_count_distinct", COUNT, takes(ANY));
        aggregate(
                "GROUP_CONCAT",
                "string_agg",
                nullable(ColumnType.STRING),
                takes(PRINTABLE, SEPARATOR).needing(1));
        aggregate("STDDEV STDDEV_POP STD", "stddev_pop", REAL, takes(DOUBLE));
        aggregate("STDDEV_SAMP", "stddev_samp", REAL, takes(DOUBLE));
        aggregate("VARIANCE VAR_POP VARIANCE_POP", "var_pop", REAL, takes(DOUBLE));
        aggregate("VAR_SAMP VARIANCE_SAMP", "var_samp", REAL, takes(DOUBLE));
        aggregate("COVAR COVAR_POP", "covar_pop", REAL, takes(DOUBLE, DOUBLE));
        aggregate("COVAR_SAMP", "covar_samp", REAL, takes(DOUBLE, DOUBLE));
        aggregate("MEDIAN", "median", REAL, takes(DOUBLE));
        aggregate("PERCENTILE", "quantile_cont", REAL, takes(DOUBLE, FRACTION));
        aggregate("GROUP_BIT_AND", "bit_and", nullable(ColumnType.BIGINT), takes(INTEGER));
        aggregate("GROUP_BIT_OR", "bit_or", nullable(ColumnType.BIGINT), takes(INTEGER));
        aggregate("GROUP_BIT_XOR", "bit_xor", nullable(ColumnType.BIGINT), takes(INTEGER));
    }

    private void windows() {
        window("ROW_NUMBER RANK DENSE_RANK", Use.UNFRAMED_WINDOW, COUNT, takes());
        window("PERCENT_RANK CUME_DIST", Use.UNFRAMED_WINDOW, REAL, takes());
        window("NTILE", Use.UNFRAMED_WINDOW, nullable(ColumnType.BIGINT), takes(INTEGER));
        window(
                "LAG LEAD",
                Use.UNFRAMED_WINDOW,
                LIKE_FIRST,
                takes(COMMON, INTEGER, COMMON).needing(1));
        window("FIRST_VALUE LAST_VALUE", Use.FRAMED_WINDOW, LIKE_FIRST, takes(ANY));
        window("NTH_VALUE", Use.FRAMED_WINDOW, LIKE_FIRST, takes(ANY, INTEGER));
    }

    private void standard(String name, SqlAggFunction operator, SqlReturnTypeInference returns, Signature signature) {
        String duckDbName = operator.getName().toLowerCase(Locale.ROOT);
        rows.add(new AggregateDefinition(name, duckDbName, Use.AGGREGATE, signature, returns, operator));
    }

    private void aggregate(String names, String duckDbName, SqlReturnTypeInference returns, Signature signature) {
        for (String name : FunctionTable.split(names)) {
            rows.add(new AggregateDefinition(name, duckDbName, Use.AGGREGATE, signature, returns, null));
        }
    }

    private void window(String names, Use use, SqlReturnTypeInference returns, Signature signature) {
        for (String name : FunctionTable.split(names)) {
            rows.add(new AggregateDefinition(name, name.toLowerCase(Locale.ROOT), use, signature, returns, null));
        }
    }

    private static SqlReturnTypeInference nullable(ColumnType type) {
        return call -> Types.toRel(call.getTypeFactory(), type, true);
    }

    private static SqlReturnTypeInference forceNullable(SqlReturnTypeInference inference) {
        return inference.andThen(SqlTypeTransforms.FORCE_NULLABLE);
    }
}
