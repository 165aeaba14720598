package io.tagus.fe.planner.delta;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.types.Literals;
import io.tagus.fe.planner.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * An aggregation changes in the groups that its input's changes touch. A group's state is a list of totals: its rows,
 * then those of each {@link LinearCall}. The weighted changes are added to the stored totals.
 *
 * <p>Subtracting from a floating-point sum cannot restore the digits that a large value wiped out. So where such a sum
 * can lose rows, the touched groups are added up again from the table.
 */
final class AggregateRule {
    private final Aggregate aggregate;
    private final int keys;
    private final List<LinearCall> calls;

    private AggregateRule(Aggregate aggregate) {
        this.aggregate = aggregate;
        this.keys = aggregate.getGroupCount();
        this.calls = aggregate.getAggCallList().stream()
                .map(call -> LinearCall.of(call, aggregate.getInput()))
                .toList();
    }

    static Delta apply(Aggregate aggregate, Deltas deltas) {
        if (aggregate.getGroupType() != Aggregate.Group.SIMPLE
                || aggregate.getGroupSets().size() > 1) {
            throw Deltas.refusal("plan node: ROLLUP, CUBE or GROUPING SETS");
        }
        ScanRule.checkNoRowFacts(
                aggregate.getInput(),
                Rows.over(aggregate.getInput()).fields(List.copyOf(RelOptUtil.getAllFields(aggregate))));
        Delta input = deltas.of(aggregate.getInput());
        if (input.form() == Delta.Form.GROUPS) {
            throw ErrorCode.UNSUPPORTED.error(
                    "IVM aggregate must be the top-level operator, but another aggregation or DISTINCT reads it");
        }
        AggregateRule rule = new AggregateRule(aggregate);
        return rule.groups(rule.newTotals(input, deltas.since()));
    }

    /** The key and the totals of each touched group. */
    private RelNode newTotals(Delta input, Deltas.@Nullable Since since) {
        if (since == null) {
            return total(terms(input));
        }
        if (input.form() == Delta.Form.CHANGES && calls.stream().anyMatch(LinearCall::isInexact)) {
            return recomputed(terms(input));
        }
        return added(total(terms(input)), since.stored());
    }

    /** For each row, its group's key and what it adds to each total. */
    private RelNode terms(Delta input) {
        List<RexNode> own = input.ownFields();
        List<RexNode> terms = new ArrayList<>(List.of(input.weight()));
        calls.forEach(call -> terms.addAll(call.terms(input)));
        return Rows.project(
                input.rel(),
                List.of(aggregate.getGroupSet().asList().stream().map(own::get).toList(), terms));
    }

    private RelNode total(RelNode terms) {
        RelBuilder builder = Rows.over(terms);
        List<RelBuilder.AggCall> sums = builder.fields().stream()
                .skip(keys)
                .map(term -> builder.aggregateCall(SqlStdOperatorTable.SUM0, term))
                .toList();
        return builder.aggregate(builder.groupKey(Rows.fields(terms, 0, keys)), sums)
                .build();
    }

    private RelNode added(RelNode changes, RelNode stored) {
        RelBuilder builder = joinedOnKeys(changes, stored);
        int width = changes.getRowType().getFieldCount();
        int count = width - keys;
        int firstStored = width + stored.getRowType().getFieldCount() - count;
        List<RexNode> row = new ArrayList<>(builder.fields().subList(0, keys));
        for (int i = 0; i < count; i++) {
            RexNode change = builder.field(keys + i);
            RexNode before = builder.field(firstStored + i);
            RexNode sum = builder.getRexBuilder()
                    .makeCall(change.getType(), SqlStdOperatorTable.PLUS, List.of(before, change));
            row.add(builder.call(SqlStdOperatorTable.CASE, builder.isNull(before), change, sum));
        }
        return builder.project(row).build();
    }

    private RelNode recomputed(RelNode changedTerms) {
        RelNode allTerms = terms(Deltas.FROM_EMPTY.of(aggregate.getInput()));
        if (keys == 0) {
            return total(allTerms);
        }
        RelNode touched = Rows.over(changedTerms)
                .project(Rows.fields(changedTerms, 0, keys))
                .distinct()
                .build();
        RelNode joined = joinedOnKeys(touched, allTerms).build();
        int count = allTerms.getRowType().getFieldCount() - keys;
        return total(Rows.project(joined, List.of(Rows.fields(joined, 0, keys), Rows.fields(joined, 2 * keys, count))));
    }

    private RelBuilder joinedOnKeys(RelNode left, RelNode right) {
        RelBuilder builder = Rows.over(left).push(right);
        List<RexNode> sameKey = IntStream.range(0, keys)
                .mapToObj(i -> builder.call(
                        SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, builder.field(2, 0, i), builder.field(2, 1, i)))
                .toList();
        return builder.join(JoinRelType.LEFT, builder.and(sameKey));
    }

    private Delta groups(RelNode totals) {
        RelBuilder builder = Rows.over(totals);
        List<RexNode> key = Rows.fields(totals, 0, keys);
        List<RexNode> state = Rows.fields(totals, keys, totals.getRowType().getFieldCount() - keys);
        List<RexNode> values = new ArrayList<>();
        int next = 1;
        for (LinearCall call : calls) {
            values.add(call.value(builder, state.subList(next, next + call.totals())));
            next += call.totals();
        }
        List<RexNode> identity = new ArrayList<>(key);
        if (key.stream().allMatch(column -> Types.of(column).kind().isFloatingPoint())) {
            // Storage needs a key column to hash, and floating point is never hashed.
            identity.add(Literals.of(builder.getRexBuilder(), 0L, ColumnType.TINYINT));
        }
        // A scalar aggregation keeps its one row when it has nothing to count.
        RexNode weight = keys == 0
                ? Rows.number(totals, 1)
                : builder.call(
                        SqlStdOperatorTable.CASE,
                        builder.greaterThan(state.get(0), Rows.number(totals, 0)),
                        Rows.number(totals, 1),
                        Rows.number(totals, -1));
        RelNode rows = Rows.project(totals, List.of(key, values, identity, state, List.of(weight)));
        return new Delta(rows, Delta.Form.GROUPS, identity.size(), state.size());
    }
}
