package io.tagus.fe.planner.delta;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.tools.RelBuilder;

/** One aggregate function as state that changes can be merged into. */
interface Total {
    static Optional<Total> of(AggregateCall call, RelNode input) {
        if (call.isDistinct() || call.hasFilter()) {
            return Optional.empty();
        }
        return switch (call.getAggregation().getKind()) {
            case COUNT, SUM, AVG -> Optional.of(LinearTotal.of(call, input));
            case MIN, MAX -> Optional.of(new ExtremeTotal(call));
            default -> Optional.empty();
        };
    }

    /** An expression over the changed rows, and the function that sums it up for a group. */
    record Part(SqlAggFunction function, RexNode term) {}

    /** One for each column of state. */
    List<Part> parts(Delta input);

    /** What tells, for a group, whether rows that went have spoiled the state. Empty if they cannot. */
    Optional<Part> loss(Delta input);

    /** @param before NULL for a group that is new */
    RexNode merge(RelBuilder builder, RexNode before, RexNode change);

    /** Whether the group must be computed again from the tables. */
    RexNode isSpoiled(RelBuilder builder, List<RexNode> merged, RexNode loss);

    RexNode value(RelBuilder builder, List<RexNode> state);
}
