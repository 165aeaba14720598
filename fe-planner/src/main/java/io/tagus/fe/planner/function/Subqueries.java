package io.tagus.fe.planner.function;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * How a subquery sees the row around it: as a function sees its arguments.
 *
 * <p>Inside, an outer column is a {@link RexDynamicParam}. The subquery's last operand, {@code BIND(?0, $3, ?1, $7)},
 * gives each its value. Those values are ordinary expressions of the enclosing operator, so a rewrite that moves a
 * filter or renumbers fields keeps them right. Calcite's correlation variables would silently go stale.
 */
public final class Subqueries {
    private static final SqlOperator BIND = new SqlSpecialOperator("BIND", SqlKind.OTHER);

    private Subqueries() {}

    /** Whether the subquery reads columns of the operator that holds it. One nested in it may read those too. */
    public static boolean isCorrelated(RexSubQuery subquery) {
        List<RexNode> operands = subquery.getOperands();
        return !operands.isEmpty()
                && operands.get(operands.size() - 1) instanceof RexCall call
                && call.getOperator().equals(BIND);
    }

    /** What IN or SOME compares with the subquery's rows. A correlated EXISTS is an IN that compares nothing. */
    public static List<RexNode> comparedValues(RexSubQuery subquery) {
        List<RexNode> operands = subquery.getOperands();
        return isCorrelated(subquery) ? operands.subList(0, operands.size() - 1) : operands;
    }

    /** The value of each parameter that this subquery binds. */
    public static Map<RexDynamicParam, RexNode> bindings(RexSubQuery subquery) {
        Map<RexDynamicParam, RexNode> bindings = new LinkedHashMap<>();
        if (isCorrelated(subquery)) {
            List<RexNode> operands = subquery.getOperands();
            List<RexNode> pairs = ((RexCall) operands.get(operands.size() - 1)).getOperands();
            for (int i = 0; i < pairs.size(); i += 2) {
                bindings.put((RexDynamicParam) pairs.get(i), pairs.get(i + 1));
            }
        }
        return bindings;
    }

    /** Gives each of the parameters the value in the same position. */
    public static RexSubQuery bind(
            RexBuilder builder, RexSubQuery subquery, List<RexDynamicParam> parameters, List<RexNode> values) {
        if (parameters.isEmpty()) {
            return subquery;
        }
        List<RexNode> pairs = new ArrayList<>();
        for (int i = 0; i < parameters.size(); i++) {
            pairs.add(parameters.get(i));
            pairs.add(values.get(i));
        }
        RexNode binding = builder.makeCall(builder.getTypeFactory().createSqlType(SqlTypeName.BOOLEAN), BIND, pairs);
        // Calcite lets EXISTS have no operand. An IN that compares no values means the same.
        RexSubQuery carrier = subquery.isA(SqlKind.EXISTS)
                ? RexSubQuery.in(
                        subquery.rel, ImmutableList.copyOf(builder.identityProjects(subquery.rel.getRowType())))
                : subquery;
        return carrier.clone(
                subquery.getType(),
                ImmutableList.<RexNode>builder()
                        .addAll(subquery.getOperands())
                        .add(binding)
                        .build());
    }
}
