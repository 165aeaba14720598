package io.tagus.fe.planner.delta;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/** MIN or MAX. Rows that come can only improve it. It is spoiled if a row that goes had a value as good. */
record ExtremeTotal(AggregateCall call) implements Total {
    @Override
    public List<Part> parts(Delta input) {
        RexNode value = Rows.field(input.rel(), call.getArgList().get(0));
        return List.of(input.removes() ? ofRowsWeighing(input, 1) : new Part(function(), value));
    }

    @Override
    public Optional<Part> loss(Delta input) {
        return Optional.of(ofRowsWeighing(input, -1));
    }

    @Override
    public RexNode merge(RelBuilder builder, RexNode before, RexNode change) {
        RexNode improves = builder.or(builder.isNull(before), isAsGood(builder, change, before));
        return builder.call(SqlStdOperatorTable.CASE, improves, change, before);
    }

    @Override
    public RexNode isSpoiled(RelBuilder builder, List<RexNode> merged, RexNode loss) {
        return isAsGood(builder, loss, merged.get(0));
    }

    @Override
    public RexNode value(RelBuilder builder, List<RexNode> state) {
        return state.get(0);
    }

    private Part ofRowsWeighing(Delta input, int weight) {
        RelBuilder builder = Rows.over(input.rel());
        RexNode value = builder.field(call.getArgList().get(0));
        RexNode counts = builder.equals(input.weight(), Rows.number(input.rel(), weight));
        return new Part(
                function(),
                builder.call(SqlStdOperatorTable.CASE, counts, value, Rows.nothing(input.rel(), value.getType())));
    }

    private RexNode isAsGood(RelBuilder builder, RexNode value, RexNode extreme) {
        return isMin() ? builder.lessThanOrEqual(value, extreme) : builder.greaterThanOrEqual(value, extreme);
    }

    private SqlAggFunction function() {
        return isMin() ? SqlStdOperatorTable.MIN : SqlStdOperatorTable.MAX;
    }

    private boolean isMin() {
        return call.getAggregation().getKind() == SqlKind.MIN;
    }
}
