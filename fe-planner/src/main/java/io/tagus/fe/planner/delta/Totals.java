package io.tagus.fe.planner.delta;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.planner.function.Expressions;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An aggregation that ends a view's query, and whose changes are merged into the stored state of its groups: a count of
 * rows, and then that of each {@link Total}. Only a group whose state is spoiled is computed from the tables.
 *
 * <p>Between the steps, a group is a row of its head (the keys, and the GROUPING values) and its state.
 */
final class Totals {
    private static final String NEGATIVE = "CAST(error('negative group count') AS BIGINT)";

    private final Aggregate aggregate;
    private final List<RexNode> outputs;
    private final List<RexNode> partition;
    private final int keys;
    /** With several grouping sets, the first of these tells them apart. */
    private final List<AggregateCall> groupings = new ArrayList<>();

    private final List<Total> totals = new ArrayList<>();
    /** Where each total's state starts, and last where the state ends. */
    private final List<Integer> starts = new ArrayList<>(List.of(1));

    /** @param outputs the query's columns, and {@code partition} the end of the identity, over the aggregate's */
    Totals(Aggregate aggregate, List<RexNode> outputs, List<RexNode> partition) {
        this.aggregate = aggregate;
        this.outputs = outputs;
        this.partition = partition;
        this.keys = aggregate.getGroupCount();
        if (hasSets()) {
            groupings.add(setNumber(aggregate));
        }
        for (AggregateCall call : aggregate.getAggCallList()) {
            if (isGrouping(call)) {
                groupings.add(call);
            } else {
                Total total = Total.of(call, aggregate.getInput()).orElseThrow();
                starts.add(state() + total.parts(whole()).size());
                totals.add(total);
            }
        }
    }

    static boolean fits(Aggregate aggregate, List<RexNode> partition) {
        return Exprs.columns(partition).nextSetBit(aggregate.getGroupCount()) < 0
                && aggregate.getAggCallList().stream()
                        .allMatch(call -> isGrouping(call)
                                || Total.of(call, aggregate.getInput()).isPresent());
    }

    /** A number that differs between grouping sets. */
    static AggregateCall setNumber(Aggregate aggregate) {
        return call(SqlStdOperatorTable.GROUPING, aggregate.getGroupSet().asList(), aggregate.getInput(), false);
    }

    RelNode input() {
        return aggregate.getInput();
    }

    int identity() {
        return Rows.width(rows()) - outputs.size() - state();
    }

    /** All rows of the storage. */
    RelNode rows() {
        return stored(summed(whole(), List.of()), List.of());
    }

    /**
     * The stored rows of the groups that changed, each once; with weight -1 if it is empty now.
     *
     * @param all {@link #rows}, to compute spoiled groups with
     */
    Delta merge(Delta changes, RelNode storage, RelNode all, Images images) {
        List<Total> fragile = totals.stream()
                .filter(total -> changes.removes() && total.loss(changes).isPresent())
                .toList();
        RelNode merged = merged(summed(changes, fragile), storage);
        if (fragile.isEmpty()) {
            return new Delta(stored(merged, List.of(weight(merged))), true);
        }
        RelNode groups = images.share(merged);
        RelBuilder builder = Rows.over(groups);
        List<RexNode> tests = new ArrayList<>();
        for (Total total : fragile) {
            tests.add(total.isSpoiled(
                    builder, stateOf(groups, totals.indexOf(total)), builder.field(head() + state() + tests.size())));
        }
        RexNode spoiled = builder.and(builder.or(tests), builder.greaterThan(weight(groups), Rows.number(groups, 0)));
        RelNode sound = Rows.filter(groups, List.of(builder.call(SqlStdOperatorTable.IS_NOT_TRUE, spoiled)));
        Match lost = Match.of(Rows.filter(groups, List.of(spoiled)), Rows.fields(all, 0, naming()));
        return new Delta(
                Rows.union(List.of(
                        stored(sound, List.of(weight(sound))), Rows.tagged(Narrowing.withinIfAny(all, lost), 1))),
                true);
    }

    private Delta whole() {
        return new Delta(Rows.tagged(aggregate.getInput(), 1), false);
    }

    /** Each group's head and state, and then the loss of each fragile total. */
    private RelNode summed(Delta input, List<Total> fragile) {
        List<Total.Part> parts = new ArrayList<>(List.of(new Total.Part(SqlStdOperatorTable.SUM0, input.weight())));
        totals.forEach(total -> parts.addAll(total.parts(input)));
        fragile.forEach(total -> parts.add(total.loss(input).orElseThrow()));
        List<Integer> places = aggregate.getGroupSet().asList();
        RelNode terms = Rows.project(
                input.rel(),
                Rows.fields(input.rel(), places),
                parts.stream().map(Total.Part::term).toList());
        boolean mayBeEmpty = aggregate.getGroupSets().contains(ImmutableBitSet.of());
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateCall grouping : groupings) {
            calls.add(call(
                    SqlStdOperatorTable.GROUPING,
                    grouping.getArgList().stream().map(places::indexOf).toList(),
                    terms,
                    mayBeEmpty));
        }
        for (int i = 0; i < parts.size(); i++) {
            calls.add(call(parts.get(i).function(), List.of(keys + i), terms, mayBeEmpty));
        }
        List<ImmutableBitSet> sets = aggregate.getGroupSets().stream()
                .map(set -> ImmutableBitSet.of(
                        set.asList().stream().map(places::indexOf).toList()))
                .toList();
        return LogicalAggregate.create(terms, List.of(), ImmutableBitSet.range(keys), sets, calls);
    }

    private RelNode merged(RelNode changes, RelNode storage) {
        int width = Rows.width(changes);
        Product sides = new Product(List.of(changes, storage), List.of());
        List<RexNode> sameGroup = Exprs.range(0, naming()).stream()
                .map(place -> Rows.same(changes, sides.field(place), sides.field(width + place)))
                .toList();
        RelNode joined = Rows.join(changes, storage, JoinRelType.LEFT, sameGroup);
        RelBuilder builder = Rows.over(joined);
        int stored = Rows.width(joined) - state();
        List<RexNode> row = new ArrayList<>(Rows.fields(joined, 0, width));
        row.set(head(), LinearTotal.add(builder, builder.field(stored), row.get(head())));
        for (int i = 0; i < totals.size(); i++) {
            for (int part = starts.get(i); part < starts.get(i + 1); part++) {
                row.set(
                        head() + part,
                        totals.get(i).merge(builder, builder.field(stored + part), row.get(head() + part)));
            }
        }
        return Rows.project(joined, row);
    }

    /** Groups as the view stores them, and then more columns. */
    private RelNode stored(RelNode groups, List<RexNode> more) {
        RelBuilder builder = Rows.over(groups);
        List<RexNode> own = new ArrayList<>(Rows.fields(groups, 0, keys));
        int grouping = naming();
        int total = 0;
        for (AggregateCall call : aggregate.getAggCallList()) {
            RexNode value = isGrouping(call)
                    ? builder.field(grouping++)
                    : totals.get(total).value(builder, stateOf(groups, total++));
            own.add(Rows.typedAs(groups, value, call.getType()));
        }
        List<RexNode> identity =
                Shape.identity(groups, Rows.fields(groups, 0, naming()), Exprs.substitute(partition, own::get));
        return Rows.project(
                groups, identity, Exprs.substitute(outputs, own::get), Rows.fields(groups, head(), state()), more);
    }

    /** The grand total keeps its row when it has nothing to count. */
    private RexNode weight(RelNode groups) {
        RelBuilder builder = Rows.over(groups);
        RexNode count = builder.field(head());
        RexNode isGrandTotal = hasSets()
                ? builder.equals(builder.field(keys), Rows.number(groups, (1L << keys) - 1))
                : builder.literal(keys == 0);
        return builder.call(
                SqlStdOperatorTable.CASE,
                builder.lessThan(count, Rows.number(groups, 0)),
                new Expressions(builder.getRexBuilder()).duckDb("FAIL", NEGATIVE, ColumnType.BIGINT, count),
                builder.or(builder.greaterThan(count, Rows.number(groups, 0)), isGrandTotal),
                Rows.number(groups, 1),
                Rows.number(groups, -1));
    }

    private List<RexNode> stateOf(RelNode groups, int total) {
        return Rows.fields(groups, head() + starts.get(total), starts.get(total + 1) - starts.get(total));
    }

    private boolean hasSets() {
        return aggregate.getGroupSets().size() > 1;
    }

    /** How many of the head's columns name a group. */
    private int naming() {
        return keys + (hasSets() ? 1 : 0);
    }

    private int head() {
        return keys + groupings.size();
    }

    private int state() {
        return starts.get(starts.size() - 1);
    }

    private static boolean isGrouping(AggregateCall call) {
        return call.getAggregation().getKind() == SqlKind.GROUPING;
    }

    private static AggregateCall call(
            SqlAggFunction function, List<Integer> arguments, RelNode input, boolean mayBeEmpty) {
        return AggregateCall.create(
                function,
                false,
                false,
                false,
                List.of(),
                arguments,
                -1,
                null,
                RelCollations.EMPTY,
                mayBeEmpty,
                input,
                null,
                null);
    }
}
