package io.tagus.fe.planner.pushdown;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** A column of one input equals a column of another. Each is counted within its own input. */
record Equality(int left, int right, boolean matchesNulls) {

    /**
     * Those that the conjuncts state outright.
     *
     * @param left gives the left input's column that an operand is, or -1
     */
    static List<Equality> among(List<RexNode> conjuncts, ToIntFunction<RexNode> left, ToIntFunction<RexNode> right) {
        List<Equality> found = new ArrayList<>();
        for (RexNode conjunct : conjuncts) {
            boolean matchesNulls = conjunct.isA(SqlKind.IS_NOT_DISTINCT_FROM);
            if (matchesNulls || conjunct.isA(SqlKind.EQUALS)) {
                List<RexNode> sides = ((RexCall) conjunct).getOperands();
                for (int first = 0; first < 2; first++) {
                    found.add(new Equality(
                            left.applyAsInt(sides.get(first)), right.applyAsInt(sides.get(1 - first)), matchesNulls));
                }
            }
        }
        found.removeIf(equality -> equality.left < 0 || equality.right < 0);
        return found;
    }

    /** The column that an expression is, or -1. */
    static int column(@Nullable RexNode expression) {
        return expression instanceof RexInputRef column ? column.getIndex() : -1;
    }
}
